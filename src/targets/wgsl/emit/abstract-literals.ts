/**
 * Writes a literal as an abstract number wherever its place in the code decides its type.
 *
 *   i + 1u   =>   i + 1        x * 2.0   =>   x * 2        max(h, 0.5h)   =>   max(h, 0.5)
 *
 * Every expression of the tree but a literal has a concrete type, so one such operand is enough to type the others.
 */
import { type Expression, leaf, prefix, word } from '../../text/expression.js';
import { Precedence } from '../../text/precedence.js';

/** The functions whose numeric operands all have one scalar type. `select` has its condition besides. */
const OF_ONE_TYPE = /^(min|max|clamp|mix|pow|(smooth)?step|atan2|fma|distance|dot|cross|refract|reflect|select)$/;
/** The functions and constructors for which the callee or the first operand decides the types of the rest. */
const TYPED = /^((vec\d|mat\dx\d)[fhiu]|texture[A-Z]\w*|atomic[A-Z]\w*)$/;
const VECTOR = /^vec\d[fhiu]$/;

function isScalarLiteral({ kind, text, operands }: Expression): boolean {
  if (kind === 'prefix') return text === '-' && isScalarLiteral(operands[0]);
  return kind === 'float' || (kind === 'word' && /^\d/.test(text));
}

function asAbstract(literal: Expression): Expression {
  const { kind, text, operands } = literal;
  if (!isScalarLiteral(literal)) return literal;
  // The integer -0 is 0.
  if (kind === 'prefix') return /^0\.0h?$/.test(operands[0].text) ? literal : prefix('-', asAbstract(operands[0]));
  const bare = text.replace(/[uh]$/, '');
  // From 1000 on, an exponent may be shorter.
  const isWhole = /^(\d{1,3}|\d{0,5}[1-9]0{0,2})\.0$/.test(bare);
  return kind === 'word' || isWhole ? word(bare.replace('.0', '')) : leaf('float', bare);
}

/** Loosens the literals among an expression's operands. They may stand elsewhere too, so they are replaced, not changed. */
export function loosenOperands(expression: Expression): void {
  const { kind, text, operands, precedence } = expression;
  const [first, second] = operands;
  if (kind === 'index' || precedence === Precedence.shift) expression.operands = [first, asAbstract(second)];
  else if (kind === 'infix' && !operands.every(isScalarLiteral)) expression.operands = operands.map(asAbstract);
  else if (kind === 'call' && text === '(') expression.operands = loosenArguments(first, operands.slice(1));
}

function loosenArguments(callee: Expression, args: readonly Expression[]): Expression[] {
  const name = callee.kind === 'word' ? callee.text : '';
  const typing = name === 'select' ? args.slice(0, 2) : args;
  const isTyped =
    callee.kind === 'symbol' ||
    (callee.kind === 'template' && callee.operands[0].text === 'array') ||
    TYPED.test(name) ||
    (OF_ONE_TYPE.test(name) && !typing.every(isScalarLiteral));
  const loosened = args.map((arg, i) =>
    isTyped || (name.endsWith('tBits') && i >= args.length - 2) ? asAbstract(arg) : arg,
  );
  const isZeroVector = VECTOR.test(name) && loosened.length === 1 && loosened[0].text === '0';
  return isZeroVector ? [callee] : [callee, ...loosened];
}
