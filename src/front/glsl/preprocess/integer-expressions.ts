/** The integer expressions of `#if` and `#line`, which are computed in 64 bits as in C. */
import { LIMITS } from '../../../source/limits.js';
import { describe, NEWLINE, Tok, type Word } from '../language/words.js';
import type { Preprocessor } from './preprocessor.js';

const truth = (holds: boolean): bigint => (holds ? 1n : 0n);

const BINARY: Record<string, (a: bigint, b: bigint) => bigint> = {
  '||': (a, b) => truth(a !== 0n || b !== 0n),
  '^^': (a, b) => truth((a !== 0n) !== (b !== 0n)),
  '&&': (a, b) => truth(a !== 0n && b !== 0n),
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '&': (a, b) => a & b,
  '==': (a, b) => truth(a === b),
  '!=': (a, b) => truth(a !== b),
  '<': (a, b) => truth(a < b),
  '>': (a, b) => truth(a > b),
  '<=': (a, b) => truth(a <= b),
  '>=': (a, b) => truth(a >= b),
  '<<': (a, b) => a << (b & 63n),
  '>>': (a, b) => a >> (b & 63n),
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => (b ? a / b : 0n),
  '%': (a, b) => (b ? a % b : 0n),
};

const UNARY = new Map<string, (a: bigint) => bigint>([
  ['+', (a) => a],
  ['-', (a) => -a],
  ['~', (a) => ~a],
  ['!', (a) => truth(a === 0n)],
]);

/** The value of decimal, octal or hexadecimal digits; undefined if they are none of those. */
export function integerValue(digits: string): bigint | undefined {
  // `BigInt` parses decimals in more than linear time. The last 64 digits decide the low 64 bits, and the leading 1
  // keeps the overflow.
  if (digits.length > 99 && /^[1-9]\d*$/.test(digits)) return BigInt(`1${digits.slice(-64)}`);
  if (/^(0|[1-9]\d*|0x[\da-f]+)$/i.test(digits)) return BigInt(digits);
  return /^0[0-7]+$/.test(digits) ? BigInt(`0o${digits}`) : undefined;
}

/** Reads expressions from the rest of a directive, with its macros expanded. */
export class ExpressionReader {
  private readonly words: readonly Word[];
  private position = 0;
  private depth = 0;

  constructor(
    private readonly p: Preprocessor,
    private readonly isCondition: boolean,
  ) {
    this.words = p.expander.expandLine(p.readLine(), p.at, isCondition);
  }

  get next(): Word {
    return this.words[this.position] ?? NEWLINE;
  }

  /** Evaluates an expression. `live` is false in a short-circuited operand, where division by zero is no error. */
  expression(live = true, minimum = 1): bigint {
    let left = this.operand(live);
    while (this.next.precedence >= minimum) {
      const { text, precedence } = this.words[this.position++];
      const skipped = (text === '&&' && left === 0n) || (text === '||' && left !== 0n);
      const right = this.expression(live && !skipped, precedence + 1);
      if (live && right === 0n && (text === '/' || text === '%')) this.p.fatal('division by zero in a directive');
      left = BigInt.asIntN(64, BINARY[text](left, right));
    }
    return left;
  }

  private operand(live: boolean): bigint {
    if (++this.depth > LIMITS.nesting) this.p.fatal(`this is nested deeper than the limit of ${LIMITS.nesting}`);
    const word = this.next;
    this.position++;
    const unary = UNARY.get(word.text);
    let value: bigint | undefined;
    if (unary) value = unary(this.operand(live));
    else if (word.kind === Tok.number) value = integerValue(word.text.replace(/u$/i, ''));
    else if (word.kind === Tok.identifier) {
      if (live && (this.p.language.es || !this.isCondition))
        this.p.error(`'${word.text}' is not a macro`, `test 'defined(${word.text})' first`);
      value = 0n;
    } else if (word.kind === Tok.leftParen) {
      value = this.expression(live);
      if (this.next.kind !== Tok.rightParen) this.p.fatal(`expected ')', found ${describe(this.next)}`);
      this.position++;
    }
    this.depth--;
    return value ?? this.p.fatal(`expected an integer, found ${describe(word)}`);
  }
}
