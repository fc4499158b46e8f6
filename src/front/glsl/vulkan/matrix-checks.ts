/** Checks the types, constructors and operators of `GL_KHR_cooperative_matrix`. */
import { cooperativeMatrixOf, findShapeError } from '../../../ir/cooperative-matrices.js';
import type { IntrinsicRow } from '../../../ir/opcodes/intrinsic-row.js';
import { MATRIX_INTRINSICS } from '../../../ir/opcodes/vulkan/cooperative-matrices.js';
import { BOOL, type CooperativeMatrixType, I32, type MatrixParameter, type Type, U32 } from '../../../ir/types.js';
import { filledWith } from '../../../ir/values.js';
import type { Span } from '../../../source/files.js';
import { splatMatrix } from '../../shared/cooperative-matrices.js';
import { identity, intrinsic, type Recipe } from '../../shared/recipes.js';
import type { Checker, Matrices } from '../check/checker.js';
import { convert, converts } from '../check/conversions.js';
import { formulaOf } from '../check/specialization.js';
import { isIntegerScalar } from '../check/types.js';
import { spell } from '../language/type-names.js';
import { apply } from '../tree/folding.js';
import { constant, type Expr, Kind, node } from '../tree/tree.js';

const { coopAdd, coopConvert, coopDiv, coopLength, coopMul, coopNeg, coopScale, coopSub } = MATRIX_INTRINSICS;

const BINARY: Readonly<Record<string, IntrinsicRow | undefined>> = {
  '+': coopAdd,
  '-': coopSub,
  '*': coopMul,
  '/': coopDiv,
};

function parameterOf(c: Checker, value: Expr): MatrixParameter {
  if (!value.isConstant || (value.type !== I32 && value.type !== U32))
    c.fail(value.span, "a parameter of 'coopmat' must be a constant 'int' or 'uint'");
  return value.kind === Kind.constant ? Number(value.detail) : formulaOf(c, value);
}

function typeOf(c: Checker, element: Type, parameters: readonly Expr[], span: Span): Type {
  if (element.kind !== 'scalar' || element === BOOL) c.fail(span, `there is no 'coopmat' of '${spell(element)}'`);
  if (parameters.length !== 4) c.fail(span, "'coopmat' takes a type, a scope, the rows, the columns and a use");
  const shape = parameters.map((value) => parameterOf(c, value));
  const error = findShapeError(shape);
  if (error) c.fail(span, error);
  // SPIR-V has cooperative matrices only in this model.
  c.unit.modes.vulkanMemoryModel = true;
  return cooperativeMatrixOf(element, shape);
}

function construct(c: Checker, type: CooperativeMatrixType, args: readonly Expr[], span: Span): Expr {
  const from = args.length === 1 ? args[0].type : undefined;
  if (from?.kind === 'scalar') return apply(splatMatrix, type, span, [convert(args[0], type.element)]);
  if (from?.kind !== 'cooperativeMatrix' || cooperativeMatrixOf(type.element, from.shape) !== type)
    c.fail(span, `'${spell(type)}' is constructed from a scalar, or from a matrix of the same scope, size and use`);
  return node(Kind.apply, type, span, args, from === type ? identity : intrinsic(coopConvert));
}

const scale: Recipe = (b, args, type) =>
  b.intrinsic(coopScale, args[0].type === type ? args : args.toReversed(), 0, type);

function operator(c: Checker, text: string, operands: readonly Expr[], span: Span): Expr | undefined {
  const [left, right] = operands;
  const { type } = left.type.kind === 'cooperativeMatrix' ? left : (right ?? left);
  if (type.kind !== 'cooperativeMatrix') return undefined;
  const applying = (recipe: Recipe, args = operands): Expr => node(Kind.apply, type, span, args, recipe);
  if (!right) return text === '-' ? applying(intrinsic(coopNeg)) : text === '+' ? applying(identity) : undefined;
  const row = BINARY[text];
  if (left.type === right.type) return row && applying(intrinsic(row));
  if (text !== '*' || !operands.some((operand) => converts(c, operand.type, type.element))) return undefined;
  return applying(
    scale,
    operands.map((operand) => (operand.type === type ? operand : convert(operand, type.element))),
  );
}

/** The device decides how many elements an invocation holds, so no index is known to be out of range. */
function index(c: Checker, base: Expr, position: Expr, span: Span): Expr {
  if (!isIntegerScalar(position.type))
    c.fail(position.span, `an index must be an integer, not '${spell(position.type)}'`);
  return node(Kind.index, (base.type as CooperativeMatrixType).element, span, [base, convert(position, I32)], null);
}

const length: Recipe = (b, [{ type }]) => b.convert(b.intrinsic(coopLength, [b.module.undef(type)], 0, U32), I32);

function lengthOf(base: Expr, span: Span): Expr {
  const { type } = base;
  return node(Kind.apply, I32, span, [base.mutates ? base : constant(type, filledWith(type, 0), span)], length);
}

export const MATRICES: Matrices = { typeOf, construct, operator, index, lengthOf };
