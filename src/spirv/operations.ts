/**
 * The operations that are one instruction on both sides, with the same operands in the same order. In the IR the first
 * operand's type says whether an operation is signed, unsigned or floating-point; in SPIR-V the opcode does.
 */
import { Derivative, Op } from '../ir/op.js';
import type { ScalarClass } from '../ir/types.js';
import { Spv, Std450 } from './enums.generated.js';

/** An operation and its opcodes, or 0 for none. One opcode alone serves every class; `uint` left out is as `int`. */
type Row = readonly [op: Op, float: number, int?: number, uint?: number, bool?: number];

const CLASSES: readonly ScalarClass[] = ['float', 'int', 'uint', 'bool'];

export interface Reading {
  readonly op: Op;
  /** The classes that the opcode serves. If it has one of `int` and `uint` alone, it takes its operands for that. */
  readonly classes: readonly ScalarClass[];
}

export class OperationTable {
  private byOp: Map<Op, Row> | undefined;
  private byOpcode: Map<number, Reading> | undefined;

  /** Where an opcode stands in several rows, the first says how it is read. */
  constructor(private readonly rows: () => readonly Row[]) {}

  toSpirv(op: Op, scalarClass: ScalarClass): number | undefined {
    this.byOp ??= new Map(this.rows().map((row) => [row[0], row]));
    const row = this.byOp.get(op);
    return (row && opcodeIn(row, scalarClass)) || undefined;
  }

  fromSpirv(opcode: number): Reading | undefined {
    this.byOpcode ??= new Map(this.rows().flatMap(readingsOf).reverse());
    return this.byOpcode.get(opcode);
  }
}

function opcodeIn(row: Row, scalarClass: ScalarClass): number {
  if (row[2] === undefined || scalarClass === 'float') return row[1];
  if (scalarClass === 'bool') return row[4] ?? 0;
  return scalarClass === 'int' ? row[2] : (row[3] ?? row[2]);
}

function readingsOf([op, ...opcodes]: Row): [number, Reading][] {
  const row = [op, ...opcodes] as const;
  return opcodes
    .filter((opcode): opcode is number => Boolean(opcode))
    .map((opcode) => [opcode, { op, classes: CLASSES.filter((name) => opcodeIn(row, name) === opcode) }]);
}

export const CORE_OPERATIONS = new OperationTable(() => [
  [Op.neg, Spv.FNegate, Spv.SNegate],
  [Op.add, Spv.FAdd, Spv.IAdd],
  [Op.sub, Spv.FSub, Spv.ISub],
  [Op.mul, Spv.FMul, Spv.IMul],
  [Op.div, Spv.FDiv, Spv.SDiv, Spv.UDiv],
  [Op.rem, Spv.FRem, Spv.SRem, Spv.UMod],
  [Op.mod, Spv.FMod, Spv.SMod, Spv.UMod],
  [Op.eq, Spv.FOrdEqual, Spv.IEqual, Spv.IEqual, Spv.LogicalEqual],
  [Op.ne, Spv.FUnordNotEqual, Spv.INotEqual, Spv.INotEqual, Spv.LogicalNotEqual],
  [Op.lt, Spv.FOrdLessThan, Spv.SLessThan, Spv.ULessThan],
  [Op.le, Spv.FOrdLessThanEqual, Spv.SLessThanEqual, Spv.ULessThanEqual],
  [Op.gt, Spv.FOrdGreaterThan, Spv.SGreaterThan, Spv.UGreaterThan],
  [Op.ge, Spv.FOrdGreaterThanEqual, Spv.SGreaterThanEqual, Spv.UGreaterThanEqual],
  [Op.not, 0, Spv.Not, Spv.Not, Spv.LogicalNot],
  [Op.and, 0, Spv.BitwiseAnd, Spv.BitwiseAnd, Spv.LogicalAnd],
  [Op.or, 0, Spv.BitwiseOr, Spv.BitwiseOr, Spv.LogicalOr],
  [Op.xor, 0, Spv.BitwiseXor, Spv.BitwiseXor, Spv.LogicalNotEqual],
  [Op.any, 0, 0, 0, Spv.Any],
  [Op.all, 0, 0, 0, Spv.All],
  [Op.shl, 0, Spv.ShiftLeftLogical],
  [Op.shr, 0, Spv.ShiftRightArithmetic, Spv.ShiftRightLogical],
  [Op.bitCount, 0, Spv.BitCount],
  [Op.bitReverse, 0, Spv.BitReverse],
  [Op.bitfieldExtract, 0, Spv.BitFieldSExtract, Spv.BitFieldUExtract],
  [Op.bitfieldInsert, 0, Spv.BitFieldInsert],
  [Op.isNan, Spv.IsNan, 0],
  [Op.isInf, Spv.IsInf, 0],
  [Op.quantizeToF16, Spv.QuantizeToF16, 0],
  [Op.dot, Spv.Dot, 0],
  [Op.matScale, Spv.MatrixTimesScalar, 0],
  [Op.outerProduct, Spv.OuterProduct, 0],
  [Op.transpose, Spv.Transpose, 0],
]);

/** The operations on floats that GLSL.std.450 has one instruction for. */
const floatFunctions = (): (readonly [Op, Std450])[] => [
  [Op.floor, Std450.Floor],
  [Op.ceil, Std450.Ceil],
  [Op.trunc, Std450.Trunc],
  [Op.roundEven, Std450.RoundEven],
  [Op.fract, Std450.Fract],
  [Op.mix, Std450.FMix],
  [Op.step, Std450.Step],
  [Op.smoothstep, Std450.SmoothStep],
  [Op.fma, Std450.Fma],
  [Op.sqrt, Std450.Sqrt],
  [Op.inverseSqrt, Std450.InverseSqrt],
  [Op.pow, Std450.Pow],
  [Op.exp, Std450.Exp],
  [Op.exp2, Std450.Exp2],
  [Op.log, Std450.Log],
  [Op.log2, Std450.Log2],
  [Op.sin, Std450.Sin],
  [Op.cos, Std450.Cos],
  [Op.tan, Std450.Tan],
  [Op.asin, Std450.Asin],
  [Op.acos, Std450.Acos],
  [Op.atan, Std450.Atan],
  [Op.atan2, Std450.Atan2],
  [Op.sinh, Std450.Sinh],
  [Op.cosh, Std450.Cosh],
  [Op.tanh, Std450.Tanh],
  [Op.asinh, Std450.Asinh],
  [Op.acosh, Std450.Acosh],
  [Op.atanh, Std450.Atanh],
  [Op.radians, Std450.Radians],
  [Op.degrees, Std450.Degrees],
  [Op.ldexp, Std450.Ldexp],
  [Op.packUnorm4x8, Std450.PackUnorm4x8],
  [Op.packSnorm4x8, Std450.PackSnorm4x8],
  [Op.packUnorm2x16, Std450.PackUnorm2x16],
  [Op.packSnorm2x16, Std450.PackSnorm2x16],
  [Op.packHalf2x16, Std450.PackHalf2x16],
  [Op.cross, Std450.Cross],
  [Op.length, Std450.Length],
  [Op.distance, Std450.Distance],
  [Op.normalize, Std450.Normalize],
  [Op.faceForward, Std450.FaceForward],
  [Op.reflect, Std450.Reflect],
  [Op.refract, Std450.Refract],
  [Op.determinant, Std450.Determinant],
  [Op.inverse, Std450.MatrixInverse],
];

export const STD450_OPERATIONS = new OperationTable(() => [
  ...floatFunctions().map(([op, instruction]): Row => [op, instruction, 0]),
  [Op.abs, Std450.FAbs, Std450.SAbs, 0],
  [Op.sign, Std450.FSign, Std450.SSign, 0],
  [Op.min, Std450.FMin, Std450.SMin, Std450.UMin],
  [Op.max, Std450.FMax, Std450.SMax, Std450.UMax],
  [Op.clamp, Std450.FClamp, Std450.SClamp, Std450.UClamp],
  [Op.findLsb, 0, Std450.FindILsb],
  [Op.findMsb, 0, Std450.FindSMsb, Std450.FindUMsb],
  [Op.unpackUnorm4x8, 0, 0, Std450.UnpackUnorm4x8],
  [Op.unpackSnorm4x8, 0, 0, Std450.UnpackSnorm4x8],
  [Op.unpackUnorm2x16, 0, 0, Std450.UnpackUnorm2x16],
  [Op.unpackSnorm2x16, 0, 0, Std450.UnpackSnorm2x16],
  [Op.unpackHalf2x16, 0, 0, Std450.UnpackHalf2x16],
]);

/** By the class of what is pointed to. The scope and the semantics follow the pointer. */
export const ATOMIC_OPERATIONS = new OperationTable(() => [
  [Op.atomicLoad, Spv.AtomicLoad],
  [Op.atomicStore, Spv.AtomicStore],
  [Op.atomicExchange, Spv.AtomicExchange],
  [Op.atomicAdd, Spv.AtomicFAddEXT, Spv.AtomicIAdd],
  [Op.atomicMin, Spv.AtomicFMinEXT, Spv.AtomicSMin, Spv.AtomicUMin],
  [Op.atomicMax, Spv.AtomicFMaxEXT, Spv.AtomicSMax, Spv.AtomicUMax],
  [Op.atomicAnd, 0, Spv.AtomicAnd],
  [Op.atomicOr, 0, Spv.AtomicOr],
  [Op.atomicXor, 0, Spv.AtomicXor],
]);

/** The scope comes before the operands. */
export const SUBGROUP_OPERATIONS = new OperationTable(() => [
  [Op.subgroupElect, Spv.GroupNonUniformElect],
  [Op.subgroupAllEqual, Spv.GroupNonUniformAllEqual],
  [Op.subgroupBallot, Spv.GroupNonUniformBallot],
  [Op.subgroupBroadcast, Spv.GroupNonUniformBroadcast],
  [Op.subgroupBroadcastFirst, Spv.GroupNonUniformBroadcastFirst],
  [Op.subgroupShuffle, Spv.GroupNonUniformShuffle],
  [Op.subgroupShuffleXor, Spv.GroupNonUniformShuffleXor],
  [Op.subgroupShuffleUp, Spv.GroupNonUniformShuffleUp],
  [Op.subgroupShuffleDown, Spv.GroupNonUniformShuffleDown],
  [Op.quadBroadcast, Spv.GroupNonUniformQuadBroadcast],
]);

/** Reductions and scans, by the operation that combines. */
export const GROUP_ARITHMETIC = new OperationTable(() => [
  [Op.add, Spv.GroupNonUniformFAdd, Spv.GroupNonUniformIAdd],
  [Op.mul, Spv.GroupNonUniformFMul, Spv.GroupNonUniformIMul],
  [Op.min, Spv.GroupNonUniformFMin, Spv.GroupNonUniformSMin, Spv.GroupNonUniformUMin],
  [Op.max, Spv.GroupNonUniformFMax, Spv.GroupNonUniformSMax, Spv.GroupNonUniformUMax],
  [Op.and, 0, Spv.GroupNonUniformBitwiseAnd, Spv.GroupNonUniformBitwiseAnd, Spv.GroupNonUniformLogicalAnd],
  [Op.or, 0, Spv.GroupNonUniformBitwiseOr, Spv.GroupNonUniformBitwiseOr, Spv.GroupNonUniformLogicalOr],
  [Op.xor, 0, Spv.GroupNonUniformBitwiseXor, Spv.GroupNonUniformBitwiseXor, Spv.GroupNonUniformLogicalXor],
]);

/** By the value of `GroupOperation`. */
export const GROUP_OPERATIONS: readonly Op[] = [
  Op.subgroupReduce,
  Op.subgroupInclusiveScan,
  Op.subgroupExclusiveScan,
  Op.subgroupClusteredReduce,
];

export const DERIVATIVES: readonly (readonly [Op, Derivative, Spv])[] = [
  [Op.ddx, Derivative.any, Spv.DPdx],
  [Op.ddx, Derivative.coarse, Spv.DPdxCoarse],
  [Op.ddx, Derivative.fine, Spv.DPdxFine],
  [Op.ddy, Derivative.any, Spv.DPdy],
  [Op.ddy, Derivative.coarse, Spv.DPdyCoarse],
  [Op.ddy, Derivative.fine, Spv.DPdyFine],
  [Op.fwidth, Derivative.any, Spv.Fwidth],
  [Op.fwidth, Derivative.coarse, Spv.FwidthCoarse],
  [Op.fwidth, Derivative.fine, Spv.FwidthFine],
];
