/** Checks the statements that change memory or discard a value: assignments, increments and calls. */
import { NONE } from '../../../ir/nodes.js';
import { resolveOperator } from '../builtins/index.js';
import type * as Syntax from '../parse/syntax.js';
import { type Expr, Kind, node, Phase, rootIdentifier } from '../tree/expressions.js';
import type { Assignment, Statement } from '../tree/statements.js';
import { isConstructible, isIntegerScalar } from '../types/queries.js';
import { Trait, type Type } from '../types/types.js';
import { hintAtValue } from './access.js';
import { callOf, fitArguments } from './calls.js';
import type { Checker } from './checker.js';
import { convert, load, quoted, value } from './conversions.js';
import { callExpression, expression } from './expressions.js';

/** Checks that `target` can be written, and returns the type that it holds. */
function writableType(c: Checker, target: Expr): Type {
  const { type, span } = target;
  if (type.kind !== 'reference')
    return c.fail(span, 'only a variable, or a part of one, can be assigned to', hintAtValue(target));
  if (type.access === 'read') {
    const hint = type.space === 'storage' ? "declare it with '<storage, read_write>'" : undefined;
    c.fail(span, `'${rootIdentifier(target)?.name}' is read-only`, hint);
  }
  if (!isConstructible(type.store)) {
    const hint = type.store.traits & Trait.atomic ? "write an atomic with 'atomicStore' or 'atomicAdd'" : undefined;
    c.fail(span, `${quoted(type.store)} cannot be assigned to`, hint);
  }
  const swizzle = target.kind === Kind.index ? target.args[0] : target;
  if (swizzle.kind === Kind.swizzle && new Set(swizzle.detail).size < swizzle.detail.length)
    c.fail(swizzle.span, 'a swizzle that is assigned to cannot repeat a component');
  return type.store;
}

export function assignment(c: Checker, syntax: Syntax.Assignment): Assignment {
  const { span } = syntax;
  const { text } = syntax.operator;
  const target = expression(c, syntax.target);
  const type = writableType(c, target);
  if (!syntax.value && !isIntegerScalar(type)) {
    const hint = type.scalar ? `write '${text[0]}= 1'` : undefined;
    c.fail(span, `'${text}' needs 'i32' or 'u32', and not ${quoted(type)}`, hint);
  }
  const right = syntax.value ? value(c, syntax.value) : node(Kind.constant, type, span, NONE, 1, Phase.const);
  if (text === '=')
    return { kind: 'assign', span, target, operator: undefined, value: convert(c, right, type, 'the assigned value') };
  const args = [load(c, target), right];
  const operator = resolveOperator(text.slice(0, -1), callOf(args, span), c);
  if (operator.result !== type)
    c.fail(span, `'${text}' gives ${quoted(operator.result)}, but its target is ${quoted(type)}`);
  fitArguments(c, operator, args, span);
  return { kind: 'assign', span, target, operator, value: args[1] };
}

/** An assignment to `_`. A constant has no effect, and leaves no statement. */
export function phonyAssignment(c: Checker, syntax: Syntax.Expression): Statement | undefined {
  const discarded = value(c, syntax);
  return discarded.kind === Kind.constant ? undefined : { kind: 'evaluate', span: syntax.span, value: discarded };
}

export function callStatement(c: Checker, syntax: Syntax.Expression): Statement {
  const { word, span } = syntax;
  const call = callExpression(c, syntax);
  if ((call.kind !== Kind.call && call.kind !== Kind.apply) || call.detail.mustUse)
    c.fail(span, `the result of '${word.text}' must be used`, `to discard it, write '_ = ${word.text}(…)'`);
  return { kind: 'evaluate', span, value: call };
}
