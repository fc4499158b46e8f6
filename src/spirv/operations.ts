/**
 * The operations that are one instruction on both sides, with the same operands in the same order. In the IR the first
 * operand's type says whether an operation is signed, unsigned or floating-point; in SPIR-V the opcode does.
 */
import { Derivative, Op } from '../ir/op.js';
import type { ScalarClass } from '../ir/types.js';
import { Spv, Std450 } from './enums.generated.js';

/** An operation and its opcode for each class, or 0. A single opcode serves all, and `uint` defaults to `int`. */
type Row = readonly [op: Op, float: number, int?: number, uint?: number, bool?: number];

const CLASSES: readonly ScalarClass[] = ['float', 'int', 'uint', 'bool'];

export interface Reading {
  readonly op: Op;
  /** The classes that the opcode serves. If that is only `int` or only `uint`, it sets the operands' signedness. */
  readonly classes: readonly ScalarClass[];
}

export class OperationTable {
  private byOp: (Row | undefined)[] | undefined;

  /** Where an opcode stands in several rows, the first says how it is read. */
  constructor(private readonly rows: () => readonly Row[]) {}

  toSpirv(op: Op, scalarClass: ScalarClass): number | undefined {
    if (!this.byOp) {
      this.byOp = [];
      for (const row of this.rows()) this.byOp[row[0]] = row;
    }
    const row = this.byOp[op];
    return (row && opcodeIn(row, scalarClass)) || undefined;
  }

  /** `toSpirv`, for an operation that the table is known to have. */
  opcodeOf(op: Op, scalarClass: ScalarClass): number {
    const opcode = this.toSpirv(op, scalarClass);
    if (opcode === undefined) throw new Error(`SPIR-V has no ${Op[op]} of ${scalarClass}`);
    return opcode;
  }

  /** Finds the operation for an opcode. A linear search is enough, because the reader caches the result. */
  fromSpirv(opcode: number): Reading | undefined {
    const row = opcode === 0 ? undefined : this.rows().find((candidate) => candidate.includes(opcode, 1));
    return row && { op: row[0], classes: CLASSES.filter((name) => opcodeIn(row, name) === opcode) };
  }
}

function opcodeIn(row: Row, scalarClass: ScalarClass): number {
  if (row.length === 2 || scalarClass === 'float') return row[1];
  if (scalarClass === 'bool') return row[4] ?? 0;
  return (scalarClass === 'uint' && row.length > 3 ? row[3] : row[2]) ?? 0;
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

export const STD450_OPERATIONS = new OperationTable(() => [
  [Op.floor, Std450.Floor, 0],
  [Op.ceil, Std450.Ceil, 0],
  [Op.trunc, Std450.Trunc, 0],
  [Op.roundEven, Std450.RoundEven, 0],
  [Op.fract, Std450.Fract, 0],
  [Op.mix, Std450.FMix, 0],
  [Op.step, Std450.Step, 0],
  [Op.smoothstep, Std450.SmoothStep, 0],
  [Op.fma, Std450.Fma, 0],
  [Op.sqrt, Std450.Sqrt, 0],
  [Op.inverseSqrt, Std450.InverseSqrt, 0],
  [Op.pow, Std450.Pow, 0],
  [Op.exp, Std450.Exp, 0],
  [Op.exp2, Std450.Exp2, 0],
  [Op.log, Std450.Log, 0],
  [Op.log2, Std450.Log2, 0],
  [Op.sin, Std450.Sin, 0],
  [Op.cos, Std450.Cos, 0],
  [Op.tan, Std450.Tan, 0],
  [Op.asin, Std450.Asin, 0],
  [Op.acos, Std450.Acos, 0],
  [Op.atan, Std450.Atan, 0],
  [Op.atan2, Std450.Atan2, 0],
  [Op.sinh, Std450.Sinh, 0],
  [Op.cosh, Std450.Cosh, 0],
  [Op.tanh, Std450.Tanh, 0],
  [Op.asinh, Std450.Asinh, 0],
  [Op.acosh, Std450.Acosh, 0],
  [Op.atanh, Std450.Atanh, 0],
  [Op.radians, Std450.Radians, 0],
  [Op.degrees, Std450.Degrees, 0],
  [Op.ldexp, Std450.Ldexp, 0],
  [Op.packUnorm4x8, Std450.PackUnorm4x8, 0],
  [Op.packSnorm4x8, Std450.PackSnorm4x8, 0],
  [Op.packUnorm2x16, Std450.PackUnorm2x16, 0],
  [Op.packSnorm2x16, Std450.PackSnorm2x16, 0],
  [Op.packHalf2x16, Std450.PackHalf2x16, 0],
  [Op.cross, Std450.Cross, 0],
  [Op.length, Std450.Length, 0],
  [Op.distance, Std450.Distance, 0],
  [Op.normalize, Std450.Normalize, 0],
  [Op.faceForward, Std450.FaceForward, 0],
  [Op.reflect, Std450.Reflect, 0],
  [Op.refract, Std450.Refract, 0],
  [Op.determinant, Std450.Determinant, 0],
  [Op.inverse, Std450.MatrixInverse, 0],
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

/** The atomics, by the class of the pointee. The scope and the semantics follow the pointer. */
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

/** The subgroup operations. Their scope comes before the operands. */
export const SUBGROUP_OPERATIONS = new OperationTable(() => [
  [Op.subgroupAllEqual, Spv.GroupNonUniformAllEqual],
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

/** The IR operation for each value of `GroupOperation`. */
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
