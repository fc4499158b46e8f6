import { inexact, type Rule, rule } from './rule.js';

export const ARITHMETIC_RULES: readonly Rule[] = [
  // Identities. For floats, -0 + 0 is 0.
  rule('(add a:isInt 0)', 'a'),
  inexact('(add a:isFloat 0.0)', 'a'),
  rule('(sub a 0)', 'a'),
  rule('(sub a:isInt a)', '0'),
  rule('(mul a 1)', 'a'),
  rule('(mul a:isInt 0)', '0'),
  rule('(div a 1)', 'a'),
  rule('(rem a:isInt 1)', '0'),
  rule('(matScale a 1.0)', 'a'),

  // Signs
  rule('(neg (neg a))', 'a'),
  rule('(mul a:isFloat -1.0)', '(neg a)'),
  rule('(sub 0 a:isInt)', '(neg a)'),
  inexact('(sub 0.0 a:isFloat)', '(neg a)'),
  rule('(add a (neg b))', '(sub a b)'),
  rule('(sub a (neg b))', '(add a b)'),
  rule('(mul (neg a) (neg b))', '(mul a b)'),
  rule('(abs (abs a))', '(abs a)'),
  rule('(abs (neg a:isFloat))', '(abs a)'),
  rule('(abs a:isUnsigned)', 'a'),

  // Integers wrap, so their constants may be gathered.
  rule('(add (add a:isInt #b) #c)', '(add a (add b c))'),
  rule('(mul (mul a:isInt #b) #c)', '(mul a (mul b c))'),
  rule('(sub (add a:isInt b) b)', 'a'),
  rule('(add (sub a:isInt b) b)', 'a'),
  rule('(rem a:isUnsigned #b:isPositivePowerOfTwo)', '(and a (sub b 1))'),

  // Bounds
  rule('(min a a)', 'a'),
  rule('(max a a)', 'a'),
  rule('(max a:isUnsigned 0)', 'a'),
  inexact('(clamp a:isFloat 0.0 1.0)', '(saturate a)'),
  inexact('(min (max a:isFloat 0.0) 1.0)', '(saturate a)'),
  inexact('(max (min a:isFloat 1.0) 0.0)', '(saturate a)'),
  rule('(saturate (saturate a))', '(saturate a)'),
  rule('(floor (floor a))', '(floor a)'),

  // Functions
  inexact('(pow a 1.0)', 'a'),
  inexact('(pow a 2.0)', '(mul a a)'),
  inexact('(pow 2.0 a)', '(exp2 a)'),
  inexact('(div 1.0 (sqrt a))', '(inverseSqrt a)'),
  inexact('(mix a b 0.0)', 'a'),
  inexact('(mix a b 1.0)', 'b'),
  inexact('(mix a a t)', 'a'),
  rule('(transpose (transpose a))', 'a'),
];
