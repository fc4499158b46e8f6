/** Spells scalar constants. */
import { F16, F32, type ScalarType, U32 } from '../../ir/types.js';
import { LARGEST_F16, LARGEST_F32, roundToHalf, type Scalar } from '../../ir/values.js';
import { type Expression, leaf, prefix, word } from './expression.js';

/** The shortest decimal that reads back as `x`, which is not negative, in the type that `round` rounds to. */
function shortestDecimal(x: number, round: (x: number) => number): string {
  if (Number.isInteger(x) && x < 1e7) return `${x}.0`;
  // Powers of ten are exact this far, and arithmetic is much quicker than text.
  for (let scale = 10; scale <= 1e22 && x < 1e7; scale *= 10) {
    const decimal = Math.round(x * scale) / scale;
    if (round(decimal) === x) return `${decimal}`;
  }
  let digits = 1;
  while (digits < 17 && round(Number(x.toPrecision(digits))) !== x) digits++;
  const text = `${Number(x.toPrecision(digits))}`;
  return /[.e]/.test(text) ? text : `${text}.0`;
}

/** A decimal past the largest number is an error, even if it would round to that. */
const asF32 = (x: number): number => (x > LARGEST_F32 ? 0 : Math.fround(x));

/** Dawn rounds an `f16` toward zero and naga to the nearest, so a decimal will do only if the two agree on it. */
const asF16 = (x: number): number => (x > LARGEST_F16 || roundToHalf(x) > x ? 0 : roundToHalf(x));

/**
 * A bare number is an `f32` or an `i32`, so those need no suffix. A minus sign is an operator, as it is in the grammar.
 */
export function literal(type: ScalarType, value: Scalar): Expression {
  const x = Number(value);
  if (x < 0 || (type.class === 'float' && Object.is(x, -0))) return prefix('-', literal(type, -x));
  if (type === F32) return leaf('float', shortestDecimal(x, asF32));
  if (type === F16) return leaf('float', `${shortestDecimal(x, asF16)}h`);
  return word(type === U32 ? `${value}u` : `${value}`);
}
