/** Checks the operand types of operators (GLSL 4.60, section 5.9), and picks a recipe for each. */

import { mustGet } from '../../../ir/collections.js';
import { Op } from '../../../ir/op.js';
import { resultType } from '../../../ir/opcodes/table.js';
import type { ScalarOrVector } from '../../../ir/type-kinds.js';
import { isHandle, isInteger, isScalarOrVector, scalarOf } from '../../../ir/type-queries.js';
import { BOOL, F32, type ScalarType, type Type } from '../../../ir/types.js';
import { filledWith } from '../../../ir/values.js';
import type { Span } from '../../../source/files.js';
import { componentwise, direct, identity, type Recipe, scaleMatrix } from '../../shared/recipes.js';
import { arithmeticGate } from '../builtins/overload.js';
import { FULL_INTEGERS } from '../language/gates.js';
import { spell } from '../language/type-names.js';
import { apply } from '../tree/folding.js';
import { columnwise, equality, shift } from '../tree/recipes.js';
import { constant, type Expr, type ExprOf, Kind, node } from '../tree/tree.js';
import type { Checker } from './checker.js';
import { coerce, commonScalar, conversionHint, convert, converts, whyNoConversion } from './conversions.js';
import { Holds, holds, isNumeric, type NumericType, withElement } from './types.js';
import { checkCopyable, markWritten, noteNotRead } from './uses.js';

/** Checks a binary operator. Returns undefined if the operand types do not fit. */
type Rule = (c: Checker, op: Op, left: Expr, right: Expr, span: Span) => Expr | undefined;

function checkArithmetic(c: Checker, scalar: ScalarType, span: Span): void {
  if (scalar.bits < 32) c.require(arithmeticGate(scalar), span, `arithmetic on '${scalar.name}' values`);
}

/** Wraps a rule so that both its operands are first converted to a common scalar type. */
function numeric(rule: Rule): Rule {
  return (c, op, left, right, span) => {
    if (!isNumeric(left.type) || !isNumeric(right.type)) return undefined;
    const scalar = commonScalar(c, left.type.scalar, right.type.scalar);
    if (!scalar || scalar === BOOL) return undefined;
    checkArithmetic(c, scalar, span);
    const a = left.type.scalar === scalar ? left : convert(left, withElement(left.type, scalar));
    const b = right.type.scalar === scalar ? right : convert(right, withElement(right.type, scalar));
    return rule(c, op, a, b, span);
  };
}

function productFits(a: NumericType, b: NumericType): boolean {
  return a.length === (b.kind === 'matrix' ? b.column.length : b.length);
}

const componentwiseOperator: Rule = (_, op, left, right, span) => {
  const a = left.type as NumericType;
  const b = right.type as NumericType;
  const args = [left, right];
  const scaled = a.kind === 'scalar' || b.kind === 'scalar';
  if (op === Op.mul && !scaled && (a.kind === 'matrix' || b.kind === 'matrix')) {
    return productFits(a, b) ? apply(direct(Op.matMul), resultType(Op.matMul, args), span, args) : undefined;
  }
  if (!scaled && a !== b) return undefined;
  const type = a.kind === 'scalar' ? b : a;
  let recipe: Recipe;
  if (type.kind !== 'matrix') recipe = a === b ? direct(op) : componentwise(op);
  else if (op === Op.mul) recipe = scaleMatrix;
  else recipe = scaled || op === Op.div ? columnwise(op) : direct(op === Op.add ? Op.matAdd : Op.matSub);
  return apply(recipe, type, span, args);
};

const isIntegral = (type: Type): type is ScalarOrVector => isScalarOrVector(type) && isInteger(type.scalar);
const arithmetic = numeric(componentwiseOperator);

const integral: Rule = (c, op, left, right, span) => {
  if (!isIntegral(left.type) || !isIntegral(right.type)) return undefined;
  c.require(FULL_INTEGERS, span, op === Op.rem ? "'%'" : 'a bitwise operator');
  if (op !== Op.shl && op !== Op.shr) return arithmetic(c, op, left, right, span);
  const fits = right.type.kind === 'scalar' || left.type.length === right.type.length;
  return fits ? apply(shift(op), left.type, span, [left, right]) : undefined;
};

const ordering = numeric((_, op, left, right, span) =>
  left.type.kind === 'scalar' && left.type === right.type ? apply(direct(op), BOOL, span, [left, right]) : undefined,
);

function commonType(c: Checker, a: Type, b: Type): Type | undefined {
  if (a === b) return a;
  if (!isNumeric(a) || !isNumeric(b)) return undefined;
  const scalar = commonScalar(c, a.scalar, b.scalar);
  const type = scalar && withElement(a, scalar);
  return type && converts(c, b, type) ? type : undefined;
}

const comparison: Rule = (c, op, left, right, span) => {
  const type = commonType(c, left.type, right.type);
  if (!type || holds(type, Holds.reference | Holds.cooperativeMatrix)) return undefined;
  checkCopyable(c, left, 'compared');
  if (holds(type, Holds.openLength))
    c.fail(span, 'an array whose length is a specialization constant cannot be compared');
  if (!isNumeric(type) && left.kind === Kind.constant && right.kind === Kind.constant) c.countConstant(type, span);
  return apply(equality(op), BOOL, span, [convert(left, type), convert(right, type)]);
};

const logical: Rule = (_, op, left, right, span) => {
  if (left.type !== BOOL || right.type !== BOOL) return undefined;
  if (op === Op.ne || (left.isConstant && right.isConstant)) return apply(direct(op), BOOL, span, [left, right]);
  return node(op === Op.and ? Kind.and : Kind.or, BOOL, span, [left, right], null);
};

const BINARY = new Map<string, readonly [Rule, Op]>([
  ['+', [arithmetic, Op.add]],
  ['-', [arithmetic, Op.sub]],
  ['*', [arithmetic, Op.mul]],
  ['/', [arithmetic, Op.div]],
  ['%', [integral, Op.rem]],
  ['&', [integral, Op.and]],
  ['|', [integral, Op.or]],
  ['^', [integral, Op.xor]],
  ['<<', [integral, Op.shl]],
  ['>>', [integral, Op.shr]],
  ['<', [ordering, Op.lt]],
  ['<=', [ordering, Op.le]],
  ['>', [ordering, Op.gt]],
  ['>=', [ordering, Op.ge]],
  ['==', [comparison, Op.eq]],
  ['!=', [comparison, Op.ne]],
  ['&&', [logical, Op.and]],
  ['||', [logical, Op.or]],
  ['^^', [logical, Op.ne]],
]);

function mismatch(c: Checker, operator: string, left: Expr, right: Expr, span: Span): never {
  const [literal, other] = left.kind === Kind.constant ? [left, right] : [right, left];
  const hint =
    isNumeric(other.type) && literal.kind === Kind.constant ? conversionHint(literal, other.type.scalar) : undefined;
  const message = `'${operator}' cannot take '${spell(left.type)}' and '${spell(right.type)}'`;
  return c.fail(hint ? literal.span : span, message + whyNoConversion(c, left.type, right.type), hint);
}

export function binary(c: Checker, operator: string, left: Expr, right: Expr, span: Span): Expr {
  const entry = mustGet(BINARY, operator);
  return (
    entry[0](c, entry[1], left, right, span) ??
    c.extensions?.references.arithmetic(c, operator, left, right, span) ??
    c.extensions?.matrices.operator(c, operator, [left, right], span) ??
    mismatch(c, operator, left, right, span)
  );
}

export function unary(c: Checker, operator: string, operand: Expr, span: Span): Expr {
  const { type } = operand;
  const isNumber = isNumeric(type) && type.scalar !== BOOL;
  const fits = operator === '!' ? type === BOOL : operator === '~' ? isIntegral(type) : isNumber;
  if (!fits)
    return (
      c.extensions?.matrices.operator(c, operator, [operand], span) ??
      c.fail(span, `'${operator}' cannot take '${spell(type)}'`)
    );
  checkArithmetic(c, scalarOf(type), span);
  // Negative literals are common, so they are folded without a recipe.
  if (type === F32 && operator === '-' && operand.kind === Kind.constant) return constant(F32, -operand.detail, span);
  if (operator === '~') c.require(FULL_INTEGERS, span, 'a bitwise operator');
  let recipe = operator === '+' ? identity : direct(Op.not);
  if (operator === '-') recipe = type.kind === 'matrix' ? columnwise(Op.neg) : direct(Op.neg);
  return apply(recipe, type, span, [operand]);
}

export function assign(c: Checker, target: Expr, value: Expr, span: Span): Expr {
  markWritten(c, target);
  noteNotRead(c, target);
  checkCopyable(c, target, 'assigned');
  return node(Kind.assign, target.type, span, [target, coerce(c, value, target.type)], null);
}

/** Checks a compound assignment such as `+=`. `operator` omits the `=`. */
export function update(c: Checker, operator: string, target: Expr, value: Expr, span: Span, givesOld = false): Expr {
  markWritten(c, target);
  // glslang treats a compound assignment to `writeonly` memory as a write, and Vulkan shaders rely on that.
  if (c.language.api === 'vulkan') noteNotRead(c, target);
  const { type, args, detail } = binary(c, operator, target, value, span) as ExprOf<Kind.apply>;
  if (type !== target.type || args[0] !== target) mismatch(c, `${operator}=`, target, value, span);
  return node(givesOld ? Kind.postfix : Kind.assign, type, span, args, detail);
}

/** Checks `++` or `--`. */
export function step(c: Checker, operator: string, target: Expr, span: Span, givesOld: boolean): Expr {
  const { type } = target;
  if (!isNumeric(type) || type.scalar === BOOL) c.fail(span, `'${operator}' cannot take '${spell(type)}'`);
  return update(c, operator[0], target, constant(type.scalar, filledWith(type.scalar, 1), span), span, givesOld);
}

export function condition(c: Checker, value: Expr): Expr {
  if (value.type !== BOOL) c.fail(value.span, `a condition must be a 'bool', not '${spell(value.type)}'`);
  return value;
}

export function conditional(c: Checker, test: Expr, yes: Expr, no: Expr, span: Span): Expr {
  condition(c, test);
  const type = commonType(c, yes.type, no.type) ?? mismatch(c, '?:', yes, no, span);
  if (type.kind !== 'void') checkCopyable(c, yes, "chosen by '?:'");
  const args = [test, convert(yes, type), convert(no, type)];
  const whole = node(Kind.conditional, type, span, args, null);
  return whole.isConstant && test.kind === Kind.constant ? args[test.detail ? 1 : 2] : whole;
}

export function sequence(c: Checker, parts: readonly Expr[], span: Span): Expr {
  const last = parts[parts.length - 1];
  c.commas++;
  if (last.type.kind !== 'void' && !isHandle(last.type)) checkCopyable(c, last, "given by ','");
  const folds = parts.every((part) => part.kind === Kind.constant) && !c.has('430 es300');
  return folds ? last : node(Kind.sequence, last.type, span, parts, null);
}
