/** Writes floats with the same digits in less room. */
import type { Token } from './outline.js';

/** The constructors that take a whole number for a float. */
const OF_FLOATS = /^(vec\d|mat\d(x\d)?)[fh]?$/;

export function shortenNumbers(tokens: readonly Token[]): Token[] {
  const out: Token[] = [];
  const before = (distance: number): string => out[out.length - distance]?.text ?? '';
  const callees: string[] = [];
  for (const [i, token] of tokens.entries()) {
    const { text } = token;
    if (text === '(' || text === '[') callees.push(text === '(' ? before(1) : '');
    else if (text === ')' || text === ']') callees.pop();
    else if (/^\d+[.e]/.test(text)) {
      const isNegative = before(1) === '-';
      // The integer -0 is 0.
      const isArgument =
        /^[(,]$/.test(before(isNegative && text !== '0.0' ? 2 : 1)) && /^[),]$/.test(tokens[i + 1]?.text);
      const isWhole = isArgument && OF_FLOATS.test(callees[callees.length - 1]) && /^\d{1,3}\.0$/.test(text);
      token.text = isWhole ? text.slice(0, -2) : shortestFloat(text);
      // `a + -1.0` is `a - 1.0`.
      if (isNegative && before(2) === '+') out.splice(-2, 1);
    }
    out.push(token);
  }
  return out;
}

/** With a point or with an exponent, whichever is shorter. */
function shortestFloat(text: string): string {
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
