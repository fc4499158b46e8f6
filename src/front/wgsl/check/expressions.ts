/** Checks expressions. The result is a reference where WGSL says so, and `load` gives its value. */
import { NONE } from '../../../ir/nodes.js';
import { type Expression, Form } from '../parse/syntax.js';
import { Tok } from '../parse/words.js';
import { type Expr, Kind, node, Phase } from '../tree/expressions.js';
import { BOOL, referenceTo, VOID } from '../types/types.js';
import { addressOf, dereference, index, member } from './access.js';
import { call, operator } from './calls.js';
import type { Checker } from './checker.js';
import { convert, load } from './conversions.js';
import { literal } from './literals.js';
import { misused, resolve } from './names.js';

function named(c: Checker, syntax: Expression): Expr {
  const meaning = resolve(c, syntax);
  const { span } = syntax;
  switch (meaning.kind) {
    case 'let':
    case 'parameter':
      return node(Kind.value, meaning.type, span, NONE, meaning, Phase.runtime);
    case 'variable': {
      if (!c.function) c.fail(span, `the variable '${meaning.name}' can only be used in a function`);
      const type = referenceTo(meaning.space, meaning.type, meaning.access);
      return node(Kind.variable, type, span, NONE, meaning, Phase.runtime);
    }
    case 'override':
      return node(Kind.override, meaning.type, span, NONE, meaning, Phase.override);
    case 'constant': {
      const copy = node(Kind.constant, meaning.value.type, span, NONE, meaning.value.detail, Phase.const);
      copy.name = meaning.name;
      copy.spelling = meaning.value.spelling;
      return copy;
    }
    default:
      return misused(c, syntax, meaning, 'a value');
  }
}

function operand(c: Checker, syntax: Expression): Expr {
  return load(c, expression(c, syntax));
}

/** Checks a call, which may return nothing. */
export function callExpression(c: Checker, syntax: Expression): Expr {
  const meaning = resolve(c, syntax);
  const args = new Array<Expr>(syntax.args.length);
  for (let i = 0; i < args.length; i++) args[i] = operand(c, syntax.args[i]);
  return call(c, syntax, meaning, args);
}

function unary(c: Checker, { word, args, span }: Expression): Expr {
  const inner = expression(c, args[0]);
  if (word.text === '&') return addressOf(c, inner, span);
  if (word.text === '*') return dereference(c, inner, span);
  return operator(c, word.text, [load(c, inner)], span);
}

/** Checks `&&` or `||`. A right operand that the left is known to skip is checked for its type, and not evaluated. */
function shortCircuit(c: Checker, left: Expr, { word, args, span }: Expression): Expr {
  const isAnd = word.text === '&&';
  const what = isAnd ? "an operand of '&&'" : "an operand of '||'";
  convert(c, left, BOOL, what);
  const { evaluates } = c;
  const skips = left.kind === Kind.constant && left.detail !== isAnd;
  c.evaluates = evaluates && !skips;
  const right = convert(c, operand(c, args[1]), BOOL, what);
  c.evaluates = evaluates;
  if (left.kind === Kind.constant && right.kind === Kind.constant)
    return node(Kind.constant, BOOL, span, NONE, skips ? left.detail : right.detail, Phase.const);
  const phase = Math.max(left.phase, right.phase);
  return isAnd
    ? node(Kind.and, BOOL, span, [left, right], null, phase)
    : node(Kind.or, BOOL, span, [left, right], null, phase);
}

function combine(c: Checker, left: Expr, syntax: Expression): Expr {
  if (syntax.word.kind === Tok.logical) return shortCircuit(c, left, syntax);
  return operator(c, syntax.word.text, [left, operand(c, syntax.args[1])], syntax.span);
}

/** A chain of operators may be of any length, so its left operands are visited by a loop. */
function binary(c: Checker, syntax: Expression): Expr {
  let first = syntax.args[0];
  if (first.form !== Form.binary) return combine(c, operand(c, first), syntax);
  const chain = [syntax];
  for (; first.form === Form.binary; first = first.args[0]) chain.push(first);
  let result = operand(c, first);
  for (let i = chain.length - 1; i >= 0; i--) result = combine(c, result, chain[i]);
  return result;
}

export function expression(c: Checker, syntax: Expression): Expr {
  switch (syntax.form) {
    case Form.name:
      return named(c, syntax);
    case Form.literal:
      return literal(c, syntax);
    case Form.binary:
      return binary(c, syntax);
    case Form.member:
      return member(c, expression(c, syntax.args[0]), syntax);
    case Form.index:
      return index(c, expression(c, syntax.args[0]), expression(c, syntax.args[1]), syntax.span);
    case Form.unary:
      return unary(c, syntax);
    case Form.call: {
      const result = callExpression(c, syntax);
      return result.type === VOID ? c.fail(syntax.span, `'${syntax.word.text}' returns no value`) : result;
    }
  }
}
