/** Algebraic rules for arithmetic, bounds and conversions. */
import { type Rule, rule } from './rule.js';

const NO_NAN = '(and (eq b b) (eq c c))';

/** Each rule holds for both integers and floats, or is restricted to integers and relies on their wrapping. */
export const ARITHMETIC_RULES: readonly Rule[] = [
  // Identities
  rule('(add a:isInt 0)', 'a'),
  rule('(sub a 0)', 'a'),
  rule('(sub a:isInt a)', '0'),
  rule('(mul a 1)', 'a'),
  rule('(mul a:isInt 0)', '0'),
  rule('(sub (add a:isInt b) b)', 'a'),
  rule('(add (sub a:isInt b) b)', 'a'),
  rule('(sub a:isInt (sub a b))', 'b'),
  rule('(sub a:isInt (add a b))', '(neg b)'),
  rule('(sub (add a:isInt b) (add a c))', '(sub b c)'),
  rule('(sub a:isInt (and a #b))', '(and a (not b))'),

  // Signs
  rule('(neg (neg a))', 'a'),
  rule('(mul a -1)', '(neg a)'),
  rule('(sub 0 a:isInt)', '(neg a)'),
  rule('(neg (sub a:isInt b))', '(sub b a)'),
  rule('(add a (neg b))', '(sub a b)'),
  rule('(sub a (neg b))', '(add a b)'),
  rule('(mul (neg a) (neg b))', '(mul a b)'),
  rule('(mul (neg a:isSigned) #b)', '(mul a (neg b))'),
  rule('(abs (abs a))', '(abs a)'),
  rule('(abs (neg a:isSigned))', '(abs a)'),
  rule('(abs a:isInt:isNonNegative)', 'a'),

  // Constants are reassociated, into a sum or a difference, whichever keeps them small.
  rule('(add (add a:isInt #b) #c)', '(add a (add b c))'),
  rule('(sub (sub a:isInt #b) #c)', '(sub a (add b c))'),
  rule('(add (sub a:isInt #b) #c)', '(add a (sub c b))', '(ge c b)'),
  rule('(add (sub a:isInt #b) #c)', '(sub a (sub b c))'),
  rule('(sub (add a:isInt #b) #c)', '(add a (sub b c))', '(ge b c)'),
  rule('(sub (add a:isInt #b) #c)', '(sub a (sub c b))'),
  rule('(add (sub #a:isInt b) #c)', '(sub (add a c) b)'),
  rule('(sub (sub #a:isInt b) #c)', '(sub (sub a c) b)'),
  rule('(sub #a:isInt (add b #c))', '(sub (sub a c) b)'),
  rule('(sub #a:isInt (sub b #c))', '(sub (add a c) b)'),
  rule('(sub #a:isInt (sub #b c))', '(add c (sub a b))'),
  rule('(mul (mul a:isInt #b) #c)', '(mul a (mul b c))'),
  rule('(mul (shl a #b) #c)', '(mul a (shl c b))'),
  rule('(shl (mul a #b) #c)', '(mul a (shl b c))'),
  // The constant goes last, so that sums which differ only in it share the rest.
  rule('(add (add:isUsedOnce a:isInt #b) c)', '(add (add a c) b)'),

  // Uniform operands are grouped too, since a target may compute them once for many invocations.
  ...['add', 'mul'].map((op) =>
    rule(`(${op} (${op}:isInt:isUsedOnce a:isVarying b:isUniform) c:isUniform)`, `(${op} a (${op} b c))`),
  ),

  // Bounds
  rule('(min a a)', 'a'),
  rule('(max a a)', 'a'),
  rule('(min a:isInt b)', 'a', '(le a b)'),
  rule('(max a:isInt b)', 'a', '(ge a b)'),
  rule('(min (min a #b) #c)', '(min a (min b c))', NO_NAN),
  rule('(max (max a #b) #c)', '(max a (max b c))', NO_NAN),
  rule('(min (max a:isInt b) c)', '(clamp a b c)', '(le b c)'),
  rule('(max (min a:isInt c) b)', '(clamp a b c)', '(le b c)'),
  rule('(clamp a:isInt b c)', '(min a c)', '(ge a b)'),
  rule('(clamp a:isInt b c)', '(max a b)', '(le a c)'),

  // The upper words of wide numbers are often zero.
  rule('(addCarry a 0)', '0'),
  rule('(subBorrow a 0)', '0'),
  rule('(mulHigh a 0)', '0'),
  rule('(mulHigh a:isUnsigned 1)', '0'),

  // An inner conversion is dropped if it loses nothing, or only what the outer one loses. A target that merely stores
  // narrow numbers can still convert them to and from 32 bits of their class, so that step stays.
  rule('(convert:isAtLeast32 (convert a:isBool))', '(convert a)'),
  rule('(convert:isInt:is32 (convert:isInt:is32 a:isInt))', '(convert a)'),
  rule('(convert:isInt:isUpTo32 (convert:isInt:is32 a:isInt:is32))', '(convert a)'),
  rule('(convert:isInt (convert:isInt:is64 a:isInt))', '(convert a)'),
  rule('(convert:isFloat (convert:isInt:is32 a:isInt:is32))', '(convert a)', '(ge (convert<int> a) 0)'),
  rule('(convert:isInt (convert:isFloat:is32 a:isInt:is32:isNonNegative))', '(convert a)', '(le a 16777216)'),
  rule('(convert:isFloat:is16 (convert:isFloat:is32 a:isFloat:is16))', 'a'),
  rule('(convert:isInt (trunc a))', '(convert a)'),
  rule('(convert:isInt (floor a:isNonNegative))', '(convert a)'),
];
