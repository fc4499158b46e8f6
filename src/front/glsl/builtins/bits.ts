/** The built-in functions that see numbers as bits: packing, fields, counts, carries and integer dot products. */

import { Op, opNamed } from '../../../ir/op.js';
import { scalarOf } from '../../../ir/type-queries.js';
import { F16, F32, F64, I8, I16, I32, I64, type ScalarType, scalarType, U8, U16, U32 } from '../../../ir/types.js';
import { expandIntegerDot } from '../../shared/integer-dot.js';
import { direct, operations, type Recipe } from '../../shared/recipes.js';
import { EXPLICIT_TYPES, INT8, INT16, INT64, INTEGER_FUNCTIONS } from '../language/gates.js';
import { type Family, FLOAT, family, type Group, INTEGERS, pure } from './overload.js';

function reinterpreting(name: string): Record<string, Recipe> {
  return { [name]: direct(Op.bitcast) };
}

function withCarry(op: Op, carry: Op): Recipe {
  return (b, [x, y, out]) => {
    b.store(out, b.op(carry, x, y));
    return b.op(op, x, y);
  };
}

const mulExtended: Recipe = (b, [x, y, high, low]) => {
  b.store(high, b.op(Op.mulHigh, x, y));
  return b.store(low, b.op(Op.mul, x, y));
};

function bitfield(op: Op): Recipe {
  return (b, args) => b.op(op, ...args.slice(0, -2), ...args.slice(-2).map((arg) => b.convert(arg, U32)));
}

/** The IR's bit counts have the operand's type. GLSL's are signed, so that "no bit found" (all ones) is -1. */
function counting(op: Op): Recipe {
  return (b, [x], type) => {
    const count = b.convert(b.op(op, x), scalarType('int', scalarOf(x.type).bits));
    return b.convert(count, scalarOf(type));
  };
}

function integerDots(): Family[] {
  const gate = 'EXT_integer_dot_product';
  const families: Family[] = [];
  const add = (name: string, x: string, y: string, result: string, scalar: ScalarType): void => {
    families.push(
      pure(`${result}(${x}, ${y})`, [scalar], gate, { [`${name}EXT`]: expandIntegerDot }),
      pure(`${result}(${x}, ${y}, ${result})`, [scalar], gate, { [`${name}AccSatEXT`]: expandIntegerDot }),
    );
  };
  for (const [x, y] of ['uint uint', 'int int', 'int uint', 'uint int'].map((pair) => pair.split(' '))) {
    const result = x === y ? x : 'int';
    add('dotPacked4x8', x, y, result, I32);
    for (const { bits } of [I8, I16, I32, I64]) {
      const wide = `${result}${Math.max(bits, 32)}_t`;
      add('dot', `V<${x}${bits}_t>`, `V<${y}${bits}_t>`, wide, scalarType('int', bits));
    }
  }
  return families;
}

/** The packing functions of the explicit arithmetic types, such as `pack32(u8vec4)` and `unpack8(uint)`. */
function sizedPacking(): Family[] {
  return [I8, U8, I16, U16, I32, U32].flatMap((narrow) =>
    [2, 4].flatMap((count) => {
      const bits = narrow.bits * count;
      if (bits > 64) return [];
      const vector = `${narrow.name}vec${count}`;
      const wide = `${narrow.class}${bits}_t`;
      const gate = `${EXPLICIT_TYPES} ${INT64}`;
      return [
        pure(`${wide}(${vector})`, FLOAT, gate, reinterpreting(`pack${bits}`)),
        pure(`${vector}(${wide})`, FLOAT, gate, reinterpreting(`unpack${narrow.bits}`)),
      ];
    }),
  );
}

/** `packX` from a vector to a scalar, and `unpackX` back. */
function packing(name: string, vector: string, scalar: string, gate: string): Family[] {
  const recipe = (fn: string): Recipe => direct(opNamed(fn) ?? Op.bitcast);
  return [
    pure(`${scalar}(${vector})`, FLOAT, gate, { [`pack${name}`]: recipe(`pack${name}`) }),
    pure(`${vector}(${scalar})`, FLOAT, gate, { [`unpack${name}`]: recipe(`unpack${name}`) }),
  ];
}

function bitFunctions(): Family[] {
  const bitEncoding = '330 es300 ARB_shader_bit_encoding ARB_gpu_shader5';
  const packed2x16 = '420 es300 ARB_shading_language_packing';
  const packed4x8 = '400 es310 ARB_shading_language_packing ARB_gpu_shader5';
  const counts = { bitCount: counting(Op.bitCount), findLSB: counting(Op.findLsb), findMSB: counting(Op.findMsb) };
  return [
    ...(
      [
        [F32, 'float', 'int', bitEncoding, ''],
        [F64, 'double', 'int64_t', INT64, '64'],
        [F16, 'float16', 'int16_t', INT16, '16'],
        [F16, 'half', 'int16_t', INT16, '16'],
      ] as const
    ).flatMap(([scalar, name, int, gate, bits]) => {
      const Name = name[0].toUpperCase() + name.slice(1);
      return [
        pure(`T<${int}>(T)`, [scalar], gate, reinterpreting(`${name}BitsToInt${bits}`)),
        pure(`T<u${int}>(T)`, [scalar], gate, reinterpreting(`${name}BitsToUint${bits}`)),
        pure(`T(T<${int}>)`, [scalar], gate, reinterpreting(`int${bits}BitsTo${Name}`)),
        pure(`T(T<u${int}>)`, [scalar], gate, reinterpreting(`uint${bits}BitsTo${Name}`)),
      ];
    }),
    ...packing('Unorm2x16', 'vec2', 'uint', `${packed4x8} es300`),
    ...packing('Snorm2x16', 'vec2', 'uint', packed2x16),
    ...packing('Half2x16', 'vec2', 'uint', packed2x16),
    ...packing('Unorm4x8', 'vec4', 'uint', packed4x8),
    ...packing('Snorm4x8', 'vec4', 'uint', packed4x8),
    ...packing('Double2x32', 'uvec2', 'double', '400 ARB_gpu_shader_fp64'),
    ...packing('Int2x32', 'ivec2', 'int64_t', INT64),
    ...packing('Uint2x32', 'uvec2', 'uint64_t', INT64),
    ...packing('Int2x16', 'i16vec2', 'int', INT16),
    ...packing('Uint2x16', 'u16vec2', 'uint', INT16),
    ...packing('Int4x16', 'i16vec4', 'int64_t', INT16),
    ...packing('Uint4x16', 'u16vec4', 'uint64_t', INT16),
    ...packing('Float2x16', 'f16vec2', 'uint', `${EXPLICIT_TYPES} ${INT8}`),
    ...sizedPacking(),

    family('T(T, T, out T)', [U32], INTEGER_FUNCTIONS, {
      uaddCarry: withCarry(Op.add, Op.addCarry),
      usubBorrow: withCarry(Op.sub, Op.subBorrow),
    }),
    family('void(T, T, out T, out T)', [U32], INTEGER_FUNCTIONS, { umulExtended: mulExtended }),
    family('void(T, T, out T, out T)', [I32], INTEGER_FUNCTIONS, { imulExtended: mulExtended }),
    pure('T(T, int, int)', INTEGERS, INTEGER_FUNCTIONS, { bitfieldExtract: bitfield(Op.bitfieldExtract) }),
    pure('T(T, T, int, int)', INTEGERS, INTEGER_FUNCTIONS, { bitfieldInsert: bitfield(Op.bitfieldInsert) }),
    pure('T(T)', INTEGERS, INTEGER_FUNCTIONS, operations('bitfieldReverse=bitReverse')),
    ...INTEGERS.map((scalar) => pure(`T<int${scalar.bits}_t>(T)`, [scalar], INTEGER_FUNCTIONS, counts)),
    ...integerDots(),
  ];
}

export const BIT_FUNCTIONS: Group = {
  pattern: /^((un)?pack|bit|find[LM]|uadd|usub|[ui]mul|dot.)|BitsTo/,
  families: bitFunctions,
};
