/** Shortens floating-point literals without changing their values. */
import { type Expression, negatedFloat, prefix, word } from '../expression.js';
import { Precedence } from '../precedence.js';

/** The constructors that take an integer for a float. */
const OF_FLOATS = /^(vec\d|mat\d(x\d)?)[fh]?$/;

/**
 * Shortens the literals among the operands of an expression. The operands themselves may stand elsewhere too, so they
 * are replaced and never changed.
 *
 *   vec2(1.0, -2.0)   =>   vec2(1, -2)
 *   a + -0.5 * b      =>   a - 0.5 * b
 */
export function shortenOperands(expression: Expression): void {
  const { kind, text, operands } = expression;
  if (kind === 'call' && operands[0].kind === 'word' && OF_FLOATS.test(operands[0].text))
    expression.operands = operands.map(asInteger);
  const positive = kind === 'infix' && text === '+' ? withoutSign(operands[1]) : undefined;
  if (!positive) return;
  expression.text = '-';
  expression.operands = [operands[0], positive];
}

function asInteger(argument: Expression): Expression {
  const magnitude = negatedFloat(argument);
  const { kind, text } = magnitude ?? argument;
  // The integer -0 is 0, and from 1000 on an exponent is shorter.
  if (kind !== 'float' || !/^\d{1,3}\.0$/.test(text) || (magnitude && text === '0.0')) return argument;
  const integer = word(text.slice(0, -2));
  return magnitude ? prefix('-', integer) : integer;
}

/** The negation of a negative literal, or of a product that starts with one. */
function withoutSign(term: Expression): Expression | undefined {
  if (term.precedence !== Precedence.product) return negatedFloat(term);
  const first = withoutSign(term.operands[0]);
  return first && { ...term, operands: [first, term.operands[1]] };
}

/** The same float with a point or with an exponent, whichever is shorter. */
export function shortestFloat(text: string): string {
  const [, whole, fraction = '', exponent = '0', suffix] = /^(\d+)(?:\.(\d+))?(?:e(.\d+))?(h?)$/.exec(text) as string[];
  const padded = (whole + fraction).replace(/^0+/, '');
  const digits = padded.replace(/0+$/, '');
  if (digits === '') return `0${suffix || '.'}`;
  const power = Number(exponent) - fraction.length + padded.length - digits.length;
  const small = digits.padStart(-power, '0');
  const plain =
    power < 0
      ? `${small.slice(0, power)}.${small.slice(power)}${suffix}`
      : digits + '0'.repeat(power) + (suffix || '.');
  const scientific = `${digits}e${power}${suffix}`;
  return scientific.length < plain.length ? scientific : plain;
}
