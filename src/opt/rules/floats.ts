/** Algebraic rules for floating-point operations. */
import { inexact, type Rule, rule, upToZeroSign } from './rule.js';

/** The condition that `b * c` is a normal number, even where `mediump` has 16 bits. */
export const MODERATE_PRODUCT = '(and (lt (abs (mul b c)) 16384) (gt (abs (mul b c)) 0.0001))';

/** For a rule that is wrong only if the variable `a` is -0: it applies if that cannot be, or if no use could tell. */
function unlessMinusZero(pattern: string, replacement: string, where?: string): Rule[] {
  return [
    inexact(pattern.replace(' a', ' a:isNotMinusZero'), replacement, where),
    upToZeroSign(pattern, replacement, where),
  ];
}

/**
 * Inexact rules change only rounding, and not all of that. Sums are never regrouped, which would break compensated sums
 * and rounding by a large constant. Products are regrouped only around a power of two, so that hash functions keep
 * their exact results.
 */
export const FLOAT_RULES: readonly Rule[] = [
  // Zeros
  rule('(add a:isFloat -0)', 'a'),
  rule('(sub -0 a:isFloat)', '(neg a)'),
  ...unlessMinusZero('(add a:isFloat 0)', 'a'),
  ...unlessMinusZero('(abs a:isFloat:isNonNegative)', 'a'),
  inexact('(mul a:isFloat:isFinite:isNonNegative:isNotMinusZero 0)', '0'),
  upToZeroSign('(mul a:isFloat:isFinite 0)', '0'),
  upToZeroSign('(sub 0 a:isFloat)', '(neg a)'),
  upToZeroSign('(neg (sub a:isFloat b))', '(sub b a)'),
  upToZeroSign('(fma a b 0)', '(mul a b)'),

  // Signs
  rule('(div a:isFloat -1)', '(neg a)'),
  rule('(mul (neg a:isFloat) #b)', '(mul a (neg b))'),
  rule('(div (neg a:isFloat) #b)', '(div a (neg b))'),
  rule('(sub (neg a:isFloat) #b)', '(sub (neg b) a)'),
  rule('(neg (mul:isUsedOnce a:isFloat #b))', '(mul a (neg b))'),
  rule('(fma (neg a) #b c)', '(fma a (neg b) c)'),
  rule('(abs (neg a:isFloat))', '(abs a)'),
  rule('(mul (abs a:isFloat) (abs a))', '(mul a a)'),

  // Constants
  inexact('(mul (mul a:isFloat #b:isScale) #c)', '(mul a (mul b c))', MODERATE_PRODUCT),
  inexact('(mul (mul a:isFloat #b) #c:isScale)', '(mul a (mul b c))', MODERATE_PRODUCT),
  ...unlessMinusZero('(sub 1 (sub 1 a:isFloat))', 'a'),
  inexact('(fma a 1 b)', '(add a b)'),
  rule('(matScale a 1)', 'a'),

  // Bounds. Given a NaN or two zeros, targets differ in which operand they pick, and `clamp` need not pick as `max`
  // does.
  inexact('(min a:isFloat #b)', 'a', '(and (le a b) (ne b 0))'),
  inexact('(max a:isFloat #b)', 'a', '(and (ge a b) (ne b 0))'),
  upToZeroSign('(min a:isFloat 0)', 'a', '(le a 0)'),
  ...unlessMinusZero('(max a:isFloat 0)', 'a', '(ge a 0)'),
  inexact('(clamp a:isFloat 0 1)', '(saturate a)'),
  ...unlessMinusZero('(min (max a:isFloat:isNumber 0) 1)', '(saturate a)'),
  ...unlessMinusZero('(max (min a:isFloat:isNumber 1) 0)', '(saturate a)'),
  inexact('(min (max a:isFloat:isNumber #b) #c)', '(clamp a b c)', '(and (le b c) (and (ne b 0) (ne c 0)))'),
  ...unlessMinusZero('(saturate a:isZeroToOne)', 'a'),
  ...unlessMinusZero('(saturate (max a:isNumber 0))', '(saturate a)'),
  rule('(saturate (saturate a))', '(saturate a)'),

  // Rounding. Some targets keep `fract` below 1 with a `min`, which turns a NaN into a number.
  rule('(floor (floor a))', '(floor a)'),
  rule('(floor (convert a:isExact))', '(convert a)'),
  inexact('(sub a:isFinite (floor a))', '(fract a)'),

  // Functions. A driver's `pow` may take the absolute value of a negative base, and make a number of a NaN.
  ...unlessMinusZero('(pow a 1)', 'a', '(ge a 0)'),
  inexact('(pow a 2)', '(mul a a)', '(ge a 0)'),
  ...unlessMinusZero('(pow a 0.5)', '(sqrt a)', '(ge a 0)'),
  inexact('(pow 2 a)', '(exp2 a)'),
  inexact('(div 1 (sqrt a))', '(inverseSqrt a)', '(not (le a 0))'),
  // `mix` multiplies the operand that it leaves out by zero, which makes a NaN of an infinity.
  upToZeroSign('(mix a:isFinite b:isFinite 0)', 'a'),
  upToZeroSign('(mix a:isFinite b:isFinite 1)', 'b'),
  upToZeroSign('(mix a:isFinite a t:isFinite)', 'a'),
  upToZeroSign('(mix 0 b t:isFinite)', '(mul b t)'),

  // Vectors and matrices
  inexact('(length a:isScalar)', '(abs a)'),
  inexact('(distance a 0)', '(length a)'),
  inexact('(sqrt (dot a a))', '(length a)'),
  inexact('(mul (length a:isVector) (length a))', '(dot a a)'),
  rule('(transpose (transpose a))', 'a'),
  inexact('(matMul (transpose m) v:isVector)', '(matMul v m)'),
  inexact('(matMul v:isVector (transpose m))', '(matMul m v)'),
];
