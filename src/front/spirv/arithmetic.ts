/**
 * Arithmetic, comparisons and conversions. In SPIR-V the opcode says whether an integer is signed and its type hardly
 * matters; in the IR only the type does. So operands are cast to what the opcode means, and `Reader.run` casts back.
 */

import { Flag, type Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { ANY, FLOATS, INTEGERS, NUMBERS } from '../../ir/opcodes/info.js';
import { DOT_INTRINSICS } from '../../ir/opcodes/vulkan/integer-dot.js';
import { componentCount, isInteger, isScalarOrVector, scalarOf } from '../../ir/type-queries.js';
import { scalarType, U32 } from '../../ir/types.js';
import { Spv } from '../../spirv/enums.generated.js';
import type { Reading } from '../../spirv/operations.js';
import { bitcastAddress } from './addresses.js';
import type { Handler, Handlers, Reader } from './reader.js';
import { refuseRoundingMode, roundedAsDecorated } from './rounding.js';

/** Reads the first operand with the opcode's signedness. If the opcode takes either, picks the one with fewer casts. */
function firstOperand(r: Reader, { op, classes }: Reading, i: number): Inst {
  if (classes.length === 1) return r.integer(i, classes[0] === 'int' ? 'int' : 'uint');
  const value = r.components(i, INTEGERS);
  if (op === Op.eq || op === Op.ne)
    return value.op === Op.constant ? r.as(i, r.components(i + 1, INTEGERS).type) : value;
  return op === Op.bitCount ? value : r.b.cast(value, r.resultType);
}

/** Reads an operation from the tables in `spirv/operations.ts`. Its operands start at word `i`. */
export function readOperation(r: Reader, reading: Reading, i: number): Inst {
  const { b } = r;
  const { op, classes } = reading;
  if (classes[0] === 'float' || classes[0] === 'bool') {
    const args = r.valuesFrom(i);
    const type = args[0].type;
    if (!isScalarOrVector(type) ? type.kind !== 'matrix' : type.scalar.class !== classes[0]) b.mismatch([type]);
    return b.emit(op, r.resultType, args);
  }
  const first = firstOperand(r, reading, i);
  const isShift = op === Op.shl || op === Op.shr;
  const isField = op === Op.bitfieldExtract || op === Op.bitfieldInsert;
  const countsFrom = r.binary.length - (isShift ? 1 : isField ? 2 : 0);
  const args = new Array<Inst>(r.binary.length - i);
  args[0] = first;
  for (let j = i + 1; j < r.binary.length; j++) args[j - i] = j < countsFrom ? r.as(j, first.type) : r.unsigned(j);
  // A scalar shift count on a vector is invalid SPIR-V, but drivers accept it and its meaning is clear.
  if (isShift && args[1].type === U32) args[1] = b.splat(args[1], componentCount(first.type));
  const result = b.opWith(op, 0, args);
  return op === Op.bitCount ? b.convert(result, r.componentResult(INTEGERS).scalar) : result;
}

/** Reads a float comparison that the IR lacks. The IR's comparisons are ordered (false on a NaN), except `ne`. */
function comparison(build: (r: Reader, x: Inst, y: Inst) => Inst): Handler {
  return (r) => {
    const x = r.components(3, FLOATS);
    const y = r.as(4, x.type);
    // A value that is compared with itself is being tested for NaN.
    if (x === y) r.b.flags |= Flag.precise;
    return build(r, x, y);
  };
}

function unordered(opposite: Op): Handler {
  return comparison(({ b }, x, y) => b.op(Op.not, b.op(opposite, x, y)));
}

function lessOrGreater({ b }: Reader, x: Inst, y: Inst): Inst {
  return b.op(Op.or, b.op(Op.lt, x, y), b.op(Op.gt, x, y));
}

/** Reads a conversion. `from` and `to` are the classes that the opcode gives its operand and result. */
function conversion(from: 'int' | 'uint' | 'float', to: 'int' | 'uint' | 'float'): Handler {
  return (r) => {
    refuseRoundingMode(r, to);
    const value = from === 'float' ? r.components(3, FLOATS) : r.integer(3, from);
    const { scalar } = r.componentResult(to === 'float' ? FLOATS : INTEGERS);
    return r.b.convert(value, from === 'float' ? scalarType(to, scalar.bits) : scalar);
  };
}

function bitcast(r: Reader): Inst {
  if (r.resultType.kind === 'address' || r.values[r.binary.word(3)]?.type.kind === 'address') return bitcastAddress(r);
  const value = r.components(3, NUMBERS);
  const type = r.componentResult(NUMBERS);
  const keepsComponents = componentCount(value.type) === type.length;
  return keepsComponents && isInteger(type.scalar) && isInteger(scalarOf(value.type))
    ? value
    : r.b.bitcast(value, type);
}

/** Builds the two-member struct that an instruction such as `OpIAddCarry` returns. */
export function pair(r: Reader, first: Inst, second: Inst): Inst {
  const type = r.resultType;
  if (type.kind !== 'struct' || type.members.length !== 2) return r.b.mismatch([first.type], type);
  return r.b.construct(type, [r.b.cast(first, type.members[0].type), r.b.cast(second, type.members[1].type)]);
}

function extended(signedness: 'int' | 'uint', low: Op, high: Op): Handler {
  return (r) => {
    const x = r.integer(3, signedness);
    const y = r.as(4, x.type);
    return pair(r, r.b.op(low, x, y), r.b.op(high, x, y));
  };
}

/** Reads an integer dot product. The instruction, and not the types, says which operands are signed. */
function integerDot(first: 'int' | 'uint', second: 'int' | 'uint', accumulates = false): Handler {
  return (r) => {
    const args = [r.integer(3, first), r.integer(4, second), ...(accumulates ? [r.integer(5, first)] : [])];
    const result = scalarType(first, r.componentResult(INTEGERS).scalar.bits);
    return r.b.cast(r.b.intrinsic(DOT_INTRINSICS.integerDot, args, 0, result), r.resultType);
  };
}

function product(r: Reader): Inst {
  return r.b.emit(Op.matMul, r.resultType, [numeric(r, 3), numeric(r, 4)]);
}

function numeric(r: Reader, i: number): Inst {
  const value = r.value(i);
  const { kind } = value.type;
  return kind === 'matrix' || kind === 'vector' ? value : r.b.mismatch([value.type]);
}

export const ARITHMETIC: Handlers = {
  [Spv.VectorTimesScalar]: (r) => {
    const type = r.componentResult(FLOATS);
    return r.b.op(Op.mul, r.as(3, type), r.b.splat(r.as(4, type.scalar), type.length));
  },
  [Spv.VectorTimesMatrix]: product,
  [Spv.MatrixTimesVector]: product,
  [Spv.MatrixTimesMatrix]: product,
  [Spv.FmaKHR]: (r) => r.b.emit(Op.fma, r.resultType, r.valuesFrom(3)),
  [Spv.IAddCarry]: extended('uint', Op.add, Op.addCarry),
  [Spv.ISubBorrow]: extended('uint', Op.sub, Op.subBorrow),
  [Spv.UMulExtended]: extended('uint', Op.mul, Op.mulHigh),
  [Spv.SMulExtended]: extended('int', Op.mul, Op.mulHigh),
  [Spv.SDot]: integerDot('int', 'int'),
  [Spv.UDot]: integerDot('uint', 'uint'),
  [Spv.SUDot]: integerDot('int', 'uint'),
  [Spv.SDotAccSat]: integerDot('int', 'int', true),
  [Spv.UDotAccSat]: integerDot('uint', 'uint', true),
  [Spv.SUDotAccSat]: integerDot('int', 'uint', true),

  [Spv.FOrdNotEqual]: comparison(lessOrGreater),
  [Spv.FUnordEqual]: comparison((r, x, y) => r.b.op(Op.not, lessOrGreater(r, x, y))),
  [Spv.FUnordLessThan]: unordered(Op.ge),
  [Spv.FUnordLessThanEqual]: unordered(Op.gt),
  [Spv.FUnordGreaterThan]: unordered(Op.le),
  [Spv.FUnordGreaterThanEqual]: unordered(Op.lt),

  [Spv.ConvertFToU]: conversion('float', 'uint'),
  [Spv.ConvertFToS]: conversion('float', 'int'),
  [Spv.ConvertSToF]: conversion('int', 'float'),
  [Spv.ConvertUToF]: conversion('uint', 'float'),
  [Spv.UConvert]: conversion('uint', 'uint'),
  [Spv.SConvert]: conversion('int', 'int'),
  [Spv.FConvert]: (r) => r.b.convert(roundedAsDecorated(r, r.components(3, FLOATS)), r.componentResult(FLOATS).scalar),
  [Spv.Bitcast]: bitcast,

  [Spv.ExpectKHR]: (r) => r.components(3, ANY),
  [Spv.AssumeTrueKHR]: () => {},
};
