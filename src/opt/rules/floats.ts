import { inexact, type Rule, rule } from './rule.js';

/** It is a normal number even where `mediump` has 16 bits. */
export const MODERATE_PRODUCT = '(and (lt (abs (mul b c)) 16384) (gt (abs (mul b c)) 0.0001))';

/**
 * Inexact is not anything goes. Sums are never regrouped, which would break compensated sums and rounding by a large
 * constant. Products are regrouped only around a power of two, which leaves a hash its bits. A bound that turns a NaN
 * into a number stays.
 */
export const FLOAT_RULES: readonly Rule[] = [
  // Zeros, whose sign is all that these may change
  rule('(add a:isFloat -0)', 'a'),
  rule('(sub -0 a:isFloat)', '(neg a)'),
  inexact('(add a:isFloat 0)', 'a'),
  inexact('(sub 0 a:isFloat)', '(neg a)'),
  inexact('(neg (sub a:isFloat b))', '(sub b a)'),
  inexact('(mul a:isFloat:isFinite 0)', '0'),
  inexact('(abs a:isFloat:isNonNegative)', 'a'),
  inexact('(fma a b 0)', '(mul a b)'),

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
  inexact('(sub 1 (sub 1 a:isFloat))', 'a'),
  inexact('(fma a 1 b)', '(add a b)'),
  rule('(matScale a 1)', 'a'),

  // Bounds
  inexact('(min a:isFloat #b)', 'a', '(le a b)'),
  inexact('(max a:isFloat #b)', 'a', '(ge a b)'),
  inexact('(clamp a:isFloat 0 1)', '(saturate a)'),
  inexact('(min (max a:isFloat 0) 1)', '(saturate a)'),
  inexact('(max (min a:isFloat 1) 0)', '(saturate a)'),
  inexact('(min (max a:isFloat #b) #c)', '(clamp a b c)', '(le b c)'),
  inexact('(saturate a:isZeroToOne)', 'a'),
  rule('(saturate (saturate a))', '(saturate a)'),
  rule('(saturate (max a 0))', '(saturate a)'),
  rule('(max (saturate a) 0)', '(saturate a)'),
  rule('(min (saturate a) 1)', '(saturate a)'),

  // Rounding
  rule('(floor (floor a))', '(floor a)'),
  rule('(floor (convert a:isExact))', '(convert a)'),
  inexact('(sub a (floor a))', '(fract a)'),

  // Functions
  inexact('(pow a 1)', 'a'),
  inexact('(pow a 2)', '(mul a a)'),
  inexact('(pow a 0.5)', '(sqrt a)'),
  inexact('(pow 2 a)', '(exp2 a)'),
  inexact('(div 1 (sqrt a))', '(inverseSqrt a)'),
  inexact('(mix a b 0)', 'a'),
  inexact('(mix a b 1)', 'b'),
  inexact('(mix a a t)', 'a'),
  inexact('(mix 0 b t)', '(mul b t)'),

  // Vectors and matrices
  inexact('(length a:isScalar)', '(abs a)'),
  inexact('(distance a 0)', '(length a)'),
  inexact('(sqrt (dot a a))', '(length a)'),
  inexact('(mul (length a:isVector) (length a))', '(dot a a)'),
  inexact('(normalize (normalize a))', '(normalize a)'),
  rule('(transpose (transpose a))', 'a'),
  inexact('(matMul (transpose m) v:isVector)', '(matMul v m)'),
  inexact('(matMul v:isVector (transpose m))', '(matMul m v)'),
];
