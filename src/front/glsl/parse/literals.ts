/** Converts integer and floating-point literals to constants. */
import { F16, F32, F64, I16, I32, I64, type ScalarType, U16, U32, U64 } from '../../../ir/types.js';
import { wrapper } from '../../../ir/values.js';
import type { Span } from '../../../source/files.js';
import type { Checker } from '../check/checker.js';
import { ALWAYS, DOUBLES, FLOAT16, FULL_INTEGERS, type Gate, INT16, INT64, V120, V130 } from '../language/gates.js';
import { spell } from '../language/type-names.js';
import { integerValue } from '../preprocess/integer-expressions.js';
import { constant, type Expr } from '../tree/tree.js';

const INTEGER_SUFFIXES: Record<string, [ScalarType, Gate]> = {
  '': [I32, ALWAYS],
  u: [U32, FULL_INTEGERS],
  l: [I64, INT64],
  ul: [U64, INT64],
  s: [I16, INT16],
  us: [U16, INT16],
};

const FLOAT_SUFFIXES: Record<string, [ScalarType, Gate]> = {
  '': [F32, ALWAYS],
  f: [F32, V120],
  lf: [F64, DOUBLES],
  hf: [F16, FLOAT16],
};

export function numberLiteral(c: Checker, text: string, span: Span): Expr {
  // Most literals have no suffix, and are spelled as JavaScript's are.
  const plain = Number(text);
  if (Number.isFinite(plain)) {
    if (text.includes('.')) return constant(F32, Math.fround(plain), span);
    if (text === String(plain | 0)) return constant(I32, plain, span);
  }
  // A 32-bit unsigned literal is exact as a double, so it needs no BigInt.
  if (/^(0x[\da-f]{1,8}|[1-9]\d{0,8}|0)u$/i.test(text) && c.has(V130))
    return constant(U32, Number(text.slice(0, -1)), span);
  const float = /^((?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+)([lh]?f)?$/i.exec(text);
  const [, digits, suffix = ''] =
    float ?? /^(0x[\da-f]+|\d+)(u?[ls]?)$/i.exec(text) ?? c.fail(span, `'${text}' is not a number`);
  const [type, gate] = (float ? FLOAT_SUFFIXES : INTEGER_SUFFIXES)[suffix.toLowerCase()];
  if (suffix) c.require(gate, span, `the suffix '${suffix}'`);
  if (float) return constant(type, wrapper(type)(Number(digits)), span);
  const value = integerValue(digits) ?? c.fail(span, `'${text}' is not a number: a leading 0 makes it octal`);
  if (value >> BigInt(type.bits) && c.has(V130)) c.error(span, `${text} does not fit in '${spell(type)}'`);
  return constant(type, wrapper(type)(type.bits === 64 ? value : Number(BigInt.asUintN(32, value))), span);
}
