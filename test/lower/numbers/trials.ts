/** The operations that have a lowering, at each type, as lines of IR without their operands. */
import { Op } from '../../../src/ir/op.js';
import { typeName } from '../../../src/ir/type-name.js';
import {
  BOOL,
  F16,
  F32,
  F64,
  I8,
  I16,
  I32,
  I64,
  matrixOf,
  SCALARS,
  type ScalarType,
  type Type,
  U8,
  U16,
  U32,
  U64,
  vectorOf,
} from '../../../src/ir/types.js';

export interface Trial {
  readonly name: string;
  readonly op: Op;
  /** Left out, it follows from the operands. */
  readonly result?: Type;
  readonly operands: readonly Type[];
  /** A formula that rounds at each step is only near to the opcode table's result, and is tried on tame numbers. */
  readonly tolerance?: number;
}

function trial(op: Op, operands: Type[], result?: Type, tolerance?: number): Trial {
  const name = `${Op[op]}(${operands.map((type) => typeName(type)).join(', ')})${result ? ` to ${typeName(result)}` : ''}`;
  return { name, op, operands, result, tolerance };
}

const two = (scalar: ScalarType): Type => vectorOf(scalar, 2);
const each = (ops: Op[], operands: Type[], tolerance?: number): Trial[] =>
  ops.map((op) => trial(op, operands, undefined, tolerance));

const COMPARISONS = [Op.eq, Op.ne, Op.lt, Op.le, Op.gt, Op.ge];

function integerFunctions(scalar: ScalarType): Trial[] {
  const v = two(scalar);
  return [
    ...each([Op.bitCount, Op.bitReverse, Op.findLsb, Op.findMsb], [v]),
    ...each(
      [Op.mulHigh, Op.div, Op.rem, Op.mod, ...(scalar.class === 'uint' ? [Op.addCarry, Op.subBorrow] : [])],
      [v, v],
    ),
    trial(Op.bitfieldExtract, [v, U32, U32]),
    trial(Op.bitfieldInsert, [v, v, U32, U32]),
  ];
}

function integerArithmetic(scalar: ScalarType): Trial[] {
  const v = two(scalar);
  return [
    ...integerFunctions(scalar),
    ...each([Op.neg, Op.not, Op.abs, Op.sign], [v]),
    ...each([Op.add, Op.sub, Op.mul, Op.min, Op.max, Op.and, Op.or, Op.xor, Op.dot, ...COMPARISONS], [v, v]),
    ...each([Op.shl, Op.shr], [v, two(U32)]),
    trial(Op.clamp, [v, v, v]),
    trial(Op.select, [two(BOOL), v, v]),
  ];
}

function exponents(scalar: ScalarType): Trial[] {
  const v = two(scalar);
  return [...each([Op.frexpMantissa, Op.frexpExponent], [v]), trial(Op.ldexp, [v, two(I32)])];
}

function floatArithmetic(scalar: ScalarType): Trial[] {
  const v = two(scalar);
  return [
    ...each([Op.neg, Op.abs, Op.sqrt, Op.floor, Op.ceil, Op.trunc, Op.roundEven, Op.fract, Op.isNan, Op.isInf], [v]),
    ...each([Op.add, Op.sub, Op.mul, Op.div, Op.step, ...COMPARISONS], [v, v]),
    ...exponents(scalar),
  ];
}

function doubleFunctions(): Trial[] {
  const [v, m] = [vectorOf(F64, 3), matrixOf(F64, 2, 3)];
  const near = 1e-9;
  return [
    ...each([Op.sign, Op.saturate], [v]),
    ...each([Op.min, Op.max], [v, v]),
    ...each([Op.fma, Op.clamp], [F64, F64, F64]),
    ...each([Op.inverseSqrt, Op.length, Op.normalize], [v], near),
    ...each([Op.mod, Op.dot, Op.cross, Op.distance, Op.reflect, Op.outerProduct], [v, v], near),
    ...each([Op.mix, Op.smoothstep, Op.faceForward], [v, v, v], near),
    ...each([Op.refract], [v, v, F64], near),
    ...each([Op.matAdd, Op.matSub], [m, m], near),
    ...each([Op.matScale], [m, F64], near),
    ...each([Op.transpose], [m], near),
    ...[
      [m, two(F64)],
      [v, m],
      [m, matrixOf(F64, 2, 2)],
    ].flatMap((operands) => each([Op.matMul], operands, near)),
    ...[2, 3].flatMap((size) => each([Op.determinant, Op.inverse], [matrixOf(F64, size, size)], near)),
  ];
}

const isLowered = ({ bits }: ScalarType): boolean => bits !== 32;

function conversions(): Trial[] {
  return SCALARS.flatMap((from) =>
    SCALARS.filter((to) => to !== from && [from, to].some(isLowered)).map((to) =>
      trial(Op.convert, [two(from)], two(to)),
    ),
  );
}

function bitcasts(): Trial[] {
  const pairs: [Type, Type][] = [
    [U64, two(U32)],
    [two(I64), vectorOf(I32, 4)],
    [vectorOf(F64, 3), vectorOf(I64, 3)],
    [F64, vectorOf(U16, 4)],
    [U32, vectorOf(I8, 4)],
    [I16, two(U8)],
    [two(I16), vectorOf(U8, 4)],
    [vectorOf(F16, 3), vectorOf(I16, 3)],
    [two(F16), U32],
    [two(I8), two(U8)],
  ];
  return pairs.flatMap(([x, y]) => [trial(Op.bitcast, [x], y), trial(Op.bitcast, [y], x)]);
}

export const TRIALS: Readonly<Record<string, readonly Trial[]>> = {
  words: [
    ...[I32, U32].flatMap(integerFunctions),
    ...exponents(F32),
    ...each([Op.fma], [two(F32), two(F32), two(F32)], 1e-5),
    ...each([Op.packUnorm4x8, Op.packSnorm4x8], [vectorOf(F32, 4)]),
    ...each([Op.unpackUnorm4x8, Op.unpackSnorm4x8], [U32], 2e-7),
  ],
  pairs: [
    ...each([Op.packHalf2x16, Op.packUnorm2x16, Op.packSnorm2x16], [two(F32)]),
    ...[F32, two(F32)].map((type) => trial(Op.quantizeToF16, [type], type)),
    ...each([Op.unpackHalf2x16, Op.unpackUnorm2x16, Op.unpackSnorm2x16], [U32]),
  ],
  longs: [I64, U64].flatMap(integerArithmetic),
  narrow: [I8, U8, I16, U16].flatMap(integerArithmetic),
  halves: floatArithmetic(F16),
  doubles: floatArithmetic(F64).concat(doubleFunctions()),
  conversions: [...conversions(), ...bitcasts()],
};
