/**
 * The shapes of expressions, each defined for any operands. `T` is the type, `$` a value of it, and `$1` the first such
 * value again. The other holes are in `expressions.ts`.
 *
 * Floats are exact, so that no order of evaluation, fusing or choice of width can change them. Every float value is
 * *small*: a multiple of 1/2 from -8 to 8. A sum of four products of those still fits a half, and is made small again.
 */
import type { Scalar } from './types.js';

const forms = (text: string): string[] => text.trim().split(/\s*;\s*/);

const INTEGER = forms(`
  ($ + $); ($ - $); ($ * $); ($ & $); ($ | $); ($ ^ $); (~$); (-$); ($ + $scalar); ($scalar * $);
  ($ + $literal); ($literal - $); ($ * $literal); ($ & $literal); ($ | $literal); ($ ^ $literal);
  (($ + $literal) + $literal); (($ * $literal) * $literal); (($ * $literal) + ($1 * $literal));
  (($ + $) - $1); (($ ^ $) ^ $2); (($ * $) + ($1 * $)); (($ & $) | (~$1 & $)); (($ | $) & $1); (~$ & ~$); (-($ - $));
  ($ & $mask); (($ & $mask) + ($ & $mask)); (($ & $mask) * $divisor); (($ & $mask) | ($ << $shift));
  ($ << $shift); ($ >> $shift); (($ >> $shift) & $mask); (($ & $mask) >> $shift); (($ & $literal) << $shift);
  (($ << $shift) >> $shift); (($ >> $shift) << $shift); (($ >> $shift) >> $shift); (($ << $shift) << $shift);
  (($ << $shift) | ($1 >> $shift)); ($ / $divisor); (($ & $mask) / $divisor); (($ / $divisor) / $divisor);
  (($ * $divisor) / $divisor); ($ / (($ & T(63)) + T(1)));
  min($, $); max($, $); min($, $literal); max($, $literal); min(max($, $literal), $literal); max(min($, $), $1);
  clamp($, T(1), $divisor); mix($, $, $flags); T($flags); T($integer); T($integer); T(abs($float))`);

const UNSIGNED = forms(`
  ($ % $divisor); (($ % $divisor) % $divisor); (($ & $mask) % $divisor); ($ % ($ | T(1))); ($ / max($, T(1)));
  ($ - ($1 / $divisor) * $divisor)`);

/** Of unsigned scalars. */
export const GUARDED = forms(`
  ($ != T(0) ? $ / $1 : $2); ($ == T(0) ? $ : $2 % $1); ($ < T(8) ? $ >> $1 : $2); ($ < $divisor ? $1 % $divisor : $1 / $divisor);
  ($ > $ ? $1 - $2 : $2 - $1); ($ < $mask ? $1 & $mask : min($1, $mask))`);

const SIGNED = forms(`
  abs($ >> 1); abs($ & $mask); sign($); ($ / -$divisor); (max($, T(0)) % $divisor); (($ & $mask) % $divisor); T($float);
  (-abs($ / T(2)))`);

const WORD = forms(`
  T(bitCount($)); T(findLSB($)); T(findMSB($)); bitfieldReverse($); bitfieldExtract($, $field);
  bitfieldInsert($, $, $field); T(floatBitsToUint(abs($float32) + 1.0))`);

const FLOAT = forms(`
  (-$); abs($); sign($); floor($); ceil($); trunc($); roundEven($); fract($); min($, $); max($, $); min($, $literal);
  max($, $scalar); clamp($, T(0), T(1)); min(max($, $literal), $literal); step($, $); mix($, $, $flags); T($flags);
  T($float); (T($uint % 17u) - T(8)); T(clamp($int, -8, 8)); mod($wide, T(8)); (mod($wide, T(16)) - T(8));
  mod($wide, T(4)); clamp($wide, T(-8), T(8)); fract($wide); (($ + $) - $1); (abs($) - abs($)); (fract($) * $wholeLiteral)`);

/** Multiples of 1/4 from -256 to 256. A `$wide` is one of these, rounded to a whole number. */
export const PRODUCTS = forms(`
  ($ + $); ($ - $); ($ * $); ($ * $scalar); ($ * $ + $); fma($, $, $); ($ * $literal); ($ / T(2)); ($ * $ - $1 * $);
  (($ + $literal) + $literal); (($ + $literal) * $literal); (-$ * -$); ($ * $1); mix($, $, T(0.5)); mix($, $, step($, $));
  T(dot($, $)); ($ + $ + $ + $)`);

export const MATRIX_PRODUCTS = forms('($matrix * $); ($ * $matrix); (transpose($matrix) * $); (outerProduct($, $)[1])');

const TRUTH = forms(`
  (!$); ($ && $); ($ || $); ($ ^^ $); ($ == $); (($ && $) || $1); (!($ || $)); (($ && $) || (!$1 && $)); any($bvec); all($bvec);
  $comparison; $comparison; $comparison; $comparison; $comparison; $comparison; $comparison; $comparison; $comparison;
  $comparison; $comparison; $comparison; $equality; T($integer)`);

/** Of scalars of any number type. */
export const COMPARISONS = forms(`
  ($ $relation $); ($ $relation $literal); ($literal $relation $); ($ $relation $ && $1 $relation $2);
  ($ $relation $literal && $1 $relation $literal); ($ $relation $literal || $1 $relation $literal);
  (min($, $) $relation $1); (($ - $) $relation T(0)); (($ + $literal) $relation $literal); (-$ $relation $literal)`);

export const BIT_TESTS = forms(`
  (($ & T(1)) == T(0)); (($ & T(3)) $relation T(1)); (($ & $mask) $relation $mask); (($ >> $shift) $relation $literal);
  (($ & T(2)) != T(0)); (($ / $divisor) $relation $literal); (($ & T(7)) $relation ($ & T(7)))`);

const TRUTHS = forms(
  'not($); equal($, $); mix($, $, $); $laneComparison; $laneComparison; $laneComparison; T($integer)',
);

const BY_FAMILY = { unsigned: [...INTEGER, ...UNSIGNED], signed: [...INTEGER, ...SIGNED], float: FLOAT, bool: TRUTH };
const OF_WORDS = { ...BY_FAMILY, unsigned: [...BY_FAMILY.unsigned, ...WORD], signed: [...BY_FAMILY.signed, ...WORD] };

export function formsOf({ family, bits }: Scalar, lanes: number): readonly string[] {
  return family === 'bool' && lanes > 1 ? TRUTHS : (bits === 32 ? OF_WORDS : BY_FAMILY)[family];
}
