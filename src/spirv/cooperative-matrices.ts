/** What the reader and the writer share of `SPV_KHR_cooperative_matrix`. */
import { Op } from '../ir/op.js';
import type { IntrinsicTable } from '../ir/opcodes/intrinsics.js';
import type { ScalarClass } from '../ir/types.js';
import { CooperativeMatrixOperands, Spv } from './enums.generated.js';

/** The operations that SPIR-V spells with the opcodes for scalars and vectors. */
export const ELEMENTWISE = {
  coopNeg: Op.neg,
  coopAdd: Op.add,
  coopSub: Op.sub,
  coopMul: Op.mul,
  coopDiv: Op.div,
} satisfies IntrinsicTable<Op>;

type NumberClass = Exclude<ScalarClass, 'bool'>;

/** Each conversion, with the classes that it gives its operand and its result. */
export const CONVERSIONS: readonly (readonly [opcode: Spv, from: NumberClass, to: NumberClass])[] = [
  [Spv.FConvert, 'float', 'float'],
  [Spv.ConvertFToS, 'float', 'int'],
  [Spv.ConvertFToU, 'float', 'uint'],
  [Spv.ConvertSToF, 'int', 'float'],
  [Spv.ConvertUToF, 'uint', 'float'],
  [Spv.SConvert, 'int', 'int'],
  [Spv.UConvert, 'uint', 'uint'],
];

/** The bits by which a product says that A, B, the accumulator and the result have signed elements. */
export const SIGNED_OPERANDS: readonly number[] = [
  CooperativeMatrixOperands.MatrixASignedComponentsKHR,
  CooperativeMatrixOperands.MatrixBSignedComponentsKHR,
  CooperativeMatrixOperands.MatrixCSignedComponentsKHR,
  CooperativeMatrixOperands.MatrixResultSignedComponentsKHR,
];
