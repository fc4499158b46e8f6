/**
 * The expressions of the syntax tree. Types, attributes and qualifiers are expressions too: `array<f32, 4>` is a
 * template, `float[4]` an index, and `@location(0)` a call.
 *
 * There are no nodes for parentheses, which the renderer adds by `precedence.ts`. A node may stand in several places.
 */
import { NONE } from '../../ir/nodes.js';
import { NO_SPAN, type Span } from '../../source/files.js';
import { infixOperator, Precedence } from './precedence.js';

/**
 * - `word`: what must be written as it stands, such as a keyword, an integer or a name of the shader's interface.
 * - `float`: a floating-point literal, without a sign.
 * - `symbol`: a variable, function or type that nothing outside the shader knows. Every mention of it is the same node.
 * - `field`: a member of a struct that nothing outside the shader knows.
 */
export type LeafKind = 'word' | 'float' | 'symbol' | 'field';

export type OperationKind = 'prefix' | 'postfix' | 'infix' | 'conditional' | 'member' | 'index' | 'call' | 'template';

/** All kinds have this one shape, which keeps the renderer's property accesses monomorphic. */
export interface Expression {
  readonly kind: LeafKind | OperationKind;
  /** The spelling of a leaf, or the operator or opening bracket of an operation. */
  text: string;
  /** In the order in which they are written, so the callee of a call comes first. */
  operands: readonly Expression[];
  readonly precedence: Precedence;
  /** Where it was written in the source. A node without a span belongs to the node around it. */
  readonly span: Span;
}

function node(kind: OperationKind, text: string, operands: Expression[], precedence = Precedence.primary): Expression {
  return { kind, text, operands, precedence, span: NO_SPAN };
}

export function leaf(kind: LeafKind, text: string): Expression {
  return { kind, text, operands: NONE, precedence: Precedence.primary, span: NO_SPAN };
}

export function word(text: string): Expression {
  return { kind: 'word', text, operands: NONE, precedence: Precedence.primary, span: NO_SPAN };
}

/** Copies an expression and gives the copy a span. The expression must not be a symbol: its copy would be another. */
export function located({ kind, text, operands, precedence }: Expression, span: Span): Expression {
  return { kind, text, operands, precedence, span };
}

export function prefix(operator: string, operand: Expression): Expression {
  return node('prefix', operator, [operand], Precedence.unary);
}

export function postfix(operand: Expression, operator: string): Expression {
  return node('postfix', operator, [operand]);
}

/** A binary operation or an assignment. `a + -1.0` becomes `a - 1.0`. */
export function infix(left: Expression, operator: string, right: Expression): Expression {
  const magnitude = operator === '+' ? negatedFloat(right) : undefined;
  if (magnitude?.text.includes('.')) return infix(left, '-', magnitude);
  return node('infix', operator, [left, right], infixOperator(operator).precedence);
}

/** The literal after the sign, if the expression is a negative floating-point literal. */
export function negatedFloat({ kind, text, operands }: Expression): Expression | undefined {
  return kind === 'prefix' && text === '-' && operands[0].kind === 'float' ? operands[0] : undefined;
}

export function conditional(condition: Expression, ifTrue: Expression, ifFalse: Expression): Expression {
  return node('conditional', '?', [condition, ifTrue, ifFalse], Precedence.conditional);
}

/** A member of a struct, or a swizzle. */
export function member(whole: Expression, name: Expression | string): Expression {
  return node('member', '.', [whole, wordOr(name)]);
}

export function element(whole: Expression, index: Expression | number): Expression {
  return node('index', '[', [whole, wordOr(index)]);
}

export function call(callee: Expression | string, args: readonly Expression[]): Expression {
  const operands: Expression[] = new Array(args.length + 1);
  operands[0] = wordOr(callee);
  for (let i = 0; i < args.length; i++) operands[i + 1] = args[i];
  return node('call', '(', operands);
}

/** `name<a, b>` */
export function template(name: string, ...args: (Expression | string | number)[]): Expression {
  const operands = [word(name)];
  for (let i = 0; i < args.length; i++) operands.push(wordOr(args[i]));
  return node('template', '<', operands);
}

export function wordOr(value: Expression | string | number): Expression {
  return typeof value === 'object' ? value : word(typeof value === 'string' ? value : `${value}`);
}
