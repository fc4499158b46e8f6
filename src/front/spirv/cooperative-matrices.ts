/**
 * Reads the instructions on cooperative matrices. Most share their opcodes with those for scalars and vectors, and are
 * told apart by the type of their result.
 */
import { cooperativeMatrixOf } from '../../ir/cooperative-matrices.js';
import { constantIndex, type Inst } from '../../ir/nodes.js';
import { INTEGERS } from '../../ir/opcodes/info.js';
import { MATRIX_INTRINSICS } from '../../ir/opcodes/vulkan/cooperative-matrices.js';
import { isInteger } from '../../ir/type-queries.js';
import { type CooperativeMatrixType, type ScalarClass, scalarType, U32, VOID } from '../../ir/types.js';
import { CONVERSIONS, ELEMENTWISE, SIGNED_OPERANDS } from '../../spirv/cooperative-matrices.js';
import { CooperativeMatrixLayout, CooperativeMatrixOperands, Decoration, Spv } from '../../spirv/enums.generated.js';
import { resultWords } from '../../spirv/grammar.js';
import { CORE_OPERATIONS } from '../../spirv/operations.js';
import { splatMatrix, withLayout } from '../shared/cooperative-matrices.js';
import { physicalPointer } from './addresses.js';
import { Unsupported } from './binary.js';
import { noteAccess } from './memory-access.js';
import { isWritable } from './pointers.js';
import type { Handler, Handlers, Reader } from './reader.js';

const { coopBitcast, coopConvert, coopLength, coopLoad, coopMulAdd, coopScale, coopStore } = MATRIX_INTRINSICS;

function matrixTypeAt(r: Reader, i: number): CooperativeMatrixType {
  const { ir } = r.typeAt(i);
  return ir.kind === 'cooperativeMatrix' ? ir : r.b.mismatch([ir]);
}

/** The type with the signedness that an opcode gives it. */
function withClass(r: Reader, type: Inst['type'], scalarClass: ScalarClass): CooperativeMatrixType {
  if (
    type.kind !== 'cooperativeMatrix' ||
    scalarClass === 'bool' ||
    isInteger(type.element) === (scalarClass === 'float')
  )
    return r.b.mismatch([type]);
  return cooperativeMatrixOf(scalarType(scalarClass, type.element.bits), type.shape);
}

function cast({ b }: Reader, matrix: Inst, type: Inst['type']): Inst {
  return matrix.type === type ? matrix : b.intrinsic(coopBitcast, [matrix], 0, type);
}

function operand(r: Reader, i: number, scalarClass: ScalarClass): Inst {
  const matrix = r.value(i);
  return cast(r, matrix, withClass(r, matrix.type, scalarClass));
}

function elementwise(opcode: Spv): Handler | undefined {
  const reading = CORE_OPERATIONS.fromSpirv(opcode);
  const name = (Object.keys(ELEMENTWISE) as (keyof typeof ELEMENTWISE)[]).find(
    (key) => ELEMENTWISE[key] === reading?.op,
  );
  if (!reading || !name) return undefined;
  return (r) => {
    const own = matrixTypeAt(r, 1).element.class;
    const scalarClass = reading.classes.includes(own) ? own : reading.classes[0];
    const args = r.binary.rest(3).map((_, i) => operand(r, 3 + i, scalarClass));
    const result = r.b.intrinsic(MATRIX_INTRINSICS[name], args, 0, withClass(r, r.resultType, scalarClass));
    return cast(r, result, r.resultType);
  };
}

function conversion(from: ScalarClass, to: ScalarClass): Handler {
  return (r) => {
    if (r.survey.annotationsOf(r.binary.word(2)).has(Decoration.FPRoundingMode))
      throw new Unsupported('a rounding mode on the conversion of a cooperative matrix');
    return cast(r, r.b.intrinsic(coopConvert, [operand(r, 3, from)], 0, withClass(r, r.resultType, to)), r.resultType);
  };
}

const splat: Handler = (r) => splatMatrix(r.b, [r.as(3, matrixTypeAt(r, 1).element)], r.resultType);

const BY_RESULT: Handlers = {
  ...Object.fromEntries(CONVERSIONS.map(([opcode, from, to]) => [opcode, conversion(from, to)])),
  [Spv.Bitcast]: (r) => cast(r, r.value(3), r.resultType),
  [Spv.MatrixTimesScalar]: (r) =>
    r.b.intrinsic(coopScale, [r.value(3), r.as(4, matrixTypeAt(r, 1).element)], 0, r.resultType),
  [Spv.CompositeConstruct]: splat,
  [Spv.ConstantComposite]: splat,
  [Spv.SpecConstantComposite]: splat,
  [Spv.CompositeConstructReplicateEXT]: splat,
  [Spv.ConstantCompositeReplicateEXT]: splat,
  [Spv.SpecConstantCompositeReplicateEXT]: splat,
};

/** The handler of the current instruction, if it gives a cooperative matrix and its usual handler cannot. */
export function matrixHandlerAt({ binary, types, hasCooperativeMatrices }: Reader): Handler | undefined {
  const { opcode } = binary;
  if (!hasCooperativeMatrices || resultWords(opcode) < 2 || types[binary.word(1)]?.ir.kind !== 'cooperativeMatrix')
    return undefined;
  return BY_RESULT[opcode] ?? elementwise(opcode);
}

const mulAdd: Handler = (r) => {
  const mask = r.binary.length > 6 ? r.binary.word(6) : 0;
  const classOf = ({ type }: Pick<Inst, 'type'>, i: number): ScalarClass => {
    const isFloat = type.kind === 'cooperativeMatrix' && type.element.class === 'float';
    return isFloat ? 'float' : mask & SIGNED_OPERANDS[i] ? 'int' : 'uint';
  };
  const args = [0, 1, 2].map((i) => operand(r, 3 + i, classOf(r.value(3 + i), i)));
  const type = r.resultType;
  const saturates = Number((mask & CooperativeMatrixOperands.SaturatingAccumulationKHR) !== 0);
  return cast(r, r.b.intrinsic(coopMulAdd, args, saturates, withClass(r, type, classOf({ type }, 3))), type);
};

/** Reads a load, or with a `matrix` a store, through the pointer in word `i`. Word `at` has the layout. */
function transfer(r: Reader, i: number, at: number, matrix?: Inst): Inst {
  const { b, binary } = r;
  const pointer = r.value(i).type.kind === 'address' ? physicalPointer(r, i) : r.value(i);
  if (pointer.type.kind !== 'pointer') throw new Unsupported(`a variable pointer in ${binary.name}`);
  if (matrix && !isWritable(r, pointer)) binary.invalid(`${binary.name} writes to read-only memory`);
  const known = constantIndex(r.specializable(at, U32)) ?? 0;
  if (known > CooperativeMatrixLayout.ColumnMajorKHR)
    throw new Unsupported(`the layout ${known} of a cooperative matrix`);
  const stride = r.unsigned(at + 1);
  const hints = noteAccess(r, pointer, at + 2);
  return withLayout(b, r.index(at), (layout) =>
    matrix
      ? b.intrinsic(coopStore, [pointer, layout, stride, matrix], hints, VOID)
      : b.intrinsic(coopLoad, [pointer, layout, stride], hints, r.resultType),
  );
}

export const COOPERATIVE_MATRICES: Handlers = {
  [Spv.CooperativeMatrixMulAddKHR]: mulAdd,
  [Spv.CooperativeMatrixLengthKHR]: (r) => {
    r.componentResult(INTEGERS);
    return r.b.intrinsic(coopLength, [r.module.undef(matrixTypeAt(r, 3))], 0, U32);
  },
  [Spv.CooperativeMatrixLoadKHR]: (r) => transfer(r, 3, 4),
  [Spv.CooperativeMatrixStoreKHR]: (r) => void transfer(r, 1, 3, r.value(2)),
};
