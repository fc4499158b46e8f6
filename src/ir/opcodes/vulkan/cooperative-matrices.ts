/**
 * The intrinsics of `SPV_KHR_cooperative_matrix`. As elsewhere in the IR, only the types say whether an integer is
 * signed. The elements that an invocation holds are reached with `extract` and `access`.
 */
import { fitProduct, haveOneShape } from '../../cooperative-matrices.js';
import { isScalarOrVector } from '../../type-queries.js';
import { BOOL, type CooperativeMatrixType, isSharedSpace, type Type, U32, VOID } from '../../types.js';
import { isIndex } from '../composites.js';
import { Effect } from '../info.js';
import { type IntrinsicInfo, intrinsicRows } from '../intrinsic-row.js';

type Matrix = CooperativeMatrixType;

const isMatrix = (type: Type | undefined): type is Matrix => type?.kind === 'cooperativeMatrix';

/** The row of an operation that gives a matrix. All invocations of the matrix's scope must run it together. */
function giving(count: number, fits: (operands: readonly Type[], result: Matrix) => boolean): IntrinsicInfo {
  return {
    accepts: (operands, result) => operands.length === count && isMatrix(result) && fits(operands, result),
    effects: Effect.convergent,
    varies: true,
  };
}

const elementwise = (count: number): IntrinsicInfo =>
  giving(count, (operands, result) => operands.every((operand) => operand === result));

/** Whether these are a pointer to the first element in memory, a layout and a stride. */
function isPlace([pointer, layout, stride]: readonly Type[]): boolean {
  if (pointer.kind !== 'pointer' || !isSharedSpace(pointer.space)) return false;
  return isScalarOrVector(pointer.pointee) && pointer.pointee.scalar !== BOOL && isIndex(layout) && isIndex(stride);
}

export const MATRIX_INTRINSICS = intrinsicRows({
  /** Gives the matrix in which every element is the operand. */
  coopSplat: giving(1, ([scalar], { element }) => scalar === element),
  coopNeg: elementwise(1),
  coopAdd: elementwise(2),
  coopSub: elementwise(2),
  coopMul: elementwise(2),
  coopDiv: elementwise(2),
  coopScale: giving(2, ([matrix, scalar], result) => matrix === result && scalar === result.element),
  coopConvert: giving(1, ([from], to) => isMatrix(from) && haveOneShape(from, to)),
  coopBitcast: giving(
    1,
    ([from], to) => isMatrix(from) && haveOneShape(from, to) && from.element.bits === to.element.bits,
  ),
  /** Gives A times B plus the third operand. If the immediate is 1, that sum of integers saturates. */
  coopMulAdd: giving(
    3,
    ([a, b, sum], result) =>
      isMatrix(a) && isMatrix(b) && isMatrix(sum) && fitProduct(a, b, sum) && haveOneShape(sum, result),
  ),
  /** Gives the number of elements that one invocation holds. Only the type of the operand matters. */
  coopLength: {
    accepts: ([matrix, extra], result) => isMatrix(matrix) && !extra && result === U32,
    effects: Effect.none,
  },
  /**
   * Operands: a pointer to an element of an array, a layout and a stride. The matrix lies in that array from there on,
   * by rows if the layout is 0 and by columns if it is 1. The stride counts elements of the array. The immediate is an
   * `AccessHint`.
   */
  coopLoad: { ...giving(3, isPlace), effects: Effect.reads | Effect.convergent },
  /** Operands: those of `coopLoad`, and the matrix. */
  coopStore: {
    accepts: (operands, result) =>
      operands.length === 4 && isPlace(operands) && isMatrix(operands[3]) && result === VOID,
    effects: Effect.writes | Effect.convergent,
  },
});
