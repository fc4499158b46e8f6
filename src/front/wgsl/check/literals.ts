/** Converts literals to constants. */
import { NONE } from '../../../ir/nodes.js';
import { LARGEST_F16, LARGEST_F32, type Scalar, wrapper } from '../../../ir/values.js';
import type { Span } from '../../../source/files.js';
import type { Expression } from '../parse/syntax.js';
import { Tok } from '../parse/words.js';
import { type Expr, type ExprOf, Kind, node, Phase } from '../tree/expressions.js';
import { ABSTRACT_FLOAT, ABSTRACT_INT, BOOL, F16, F32, I32, type ScalarType, U32 } from '../types/types.js';
import type { Checker } from './checker.js';

const INTEGER = /^(0|[1-9]\d*|0[xX][\da-fA-F]+)([iu]?)$/;
const DECIMAL_FLOAT = /^((?:\d+\.\d*|\.\d+)(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+|(?:0|[1-9]\d*)(?=[fh]))([fh]?)$/;
const HEX_FLOAT = /^0[xX](?=\.?[\da-fA-F])([\da-fA-F]*)(?:\.([\da-fA-F]*))?(?:[pP]([+-]?\d+)([fh]?))?$/;

/** The most characters of an integer that are worth reading, once its leading zeros are gone. */
const LONGEST_INTEGER = 24;

function constant(type: ScalarType, value: Scalar, span: Span): ExprOf<Kind.constant> {
  return node(Kind.constant, type, span, NONE, value, Phase.const);
}

function integer(c: Checker, digits: string, suffix: string, span: Span): ExprOf<Kind.constant> {
  const type = suffix === '' ? ABSTRACT_INT : suffix === 'i' ? I32 : U32;
  const significant = digits.length > LONGEST_INTEGER ? digits.replace(/^0[xX]0+/, '0x0') : digits;
  const value = BigInt(significant.slice(0, LONGEST_INTEGER));
  const highest = type === ABSTRACT_INT ? 0x7fffffffffffffffn : type === I32 ? 0x7fffffffn : 0xffffffffn;
  if (value > highest) {
    const hint = type === I32 && value === highest + 1n ? "write the lowest 'i32' as 'i32(-2147483648)'" : undefined;
    c.fail(span, `this number does not fit in '${type.name}'`, hint);
  }
  return constant(type, type === ABSTRACT_INT ? value : Number(value), span);
}

function float(c: Checker, value: number, suffix: string | undefined, span: Span): ExprOf<Kind.constant> {
  const type = suffix === 'f' ? F32 : suffix === 'h' ? F16 : ABSTRACT_FLOAT;
  const highest = type === F32 ? LARGEST_F32 : type === F16 ? LARGEST_F16 : Number.MAX_VALUE;
  if (type === F16) c.require('f16', span, "the suffix 'h'");
  if (value > highest) c.fail(span, `this number does not fit in '${type.name}'`, `the largest is ${highest}`);
  return constant(type, wrapper(type.ir)(value), span);
}

function hexFloat(c: Checker, match: RegExpExecArray, span: Span): ExprOf<Kind.constant> {
  const [, whole, fraction = '', power = '0', suffix] = match;
  const digits = (whole + fraction).replace(/^0+/, '');
  // The specification reads 16 digits. The scale is applied in halves, since it may itself be out of range.
  const kept = digits.slice(0, 16);
  const significand = BigInt(`0x0${kept}`);
  const exponent = Number(power) + 4 * (digits.length - kept.length - fraction.length);
  const half = Math.trunc(Math.max(-2000, Math.min(exponent, 2000)) / 2);
  const value = kept === '' ? 0 : Number(significand) * 2 ** half * 2 ** (exponent - half);
  const result = float(c, value, suffix, span);
  const isExact = result.detail === value && (value > 0 || kept === '') && BigInt(Number(significand)) === significand;
  if (suffix && !isExact) c.fail(span, `'${result.type.scalar?.name}' cannot hold this number exactly`);
  return result;
}

function hintAtNumber(text: string): string | undefined {
  if (/^0\d+[iufh]?$/.test(text)) return 'an integer cannot start with 0';
  return /^[\d.]+[UFH]$/.test(text) ? 'suffixes are in lower case' : undefined;
}

function number(c: Checker, text: string, span: Span): ExprOf<Kind.constant> {
  const whole = INTEGER.exec(text);
  if (whole) return integer(c, whole[1], whole[2], span);
  const decimal = DECIMAL_FLOAT.exec(text);
  if (decimal) return float(c, Number(decimal[1]), decimal[2], span);
  return hexFloat(c, HEX_FLOAT.exec(text) ?? c.fail(span, `'${text}' is not a number`, hintAtNumber(text)), span);
}

export function literal(c: Checker, { word, span }: Expression): Expr {
  if (word.kind !== Tok.number) return constant(BOOL, word.text === 'true', span);
  const known = c.literals[word.id];
  if (known) return node(Kind.constant, known.type, span, NONE, known.detail, Phase.const);
  const parsed = number(c, word.text, span);
  c.literals[word.id] = parsed;
  return parsed;
}
