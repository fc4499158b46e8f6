/** False claims, one of each kind. A run must refute them all, or its proofs are worth nothing. */
import { Op } from '../src/ir/op.js';
import { U32 } from '../src/ir/types.js';
import { expansion, type Formula } from '../src/lower/operations/term.js';
import { inexact, rule, upToZeroSign } from '../src/opt/rules/rule.js';
import { ruleSubject, specialsSubject } from '../src/prove/rules.js';
import type { Subject, Verdict } from '../src/prove/subject.js';
import { expansionSubjects } from './lowerings.js';

export const FALSE_RULES: readonly Subject[] = [
  // Integers: a wrap, a sign, a width, and a replacement that leaves its domain
  rule('(lt a:isInt (add a 1))', 'true'),
  rule('(rem a:isSigned #b:isPositivePowerOfTwo)', '(and a (sub b 1))'),
  rule('(shr (shl a:isUnsigned 16) 16)', '(and a 65535)'),
  rule('(shl (shl a b) c)', '(shl a (add b c))'),
  // One case of many, and a value that no case holds
  rule(
    '(div a:isSigned:is32 #b:isPositivePowerOfTwo)',
    '(shr a (convert<u32> (findLsb b)))',
    '(or (ge a 0) (eq b 4096))',
  ),
  rule('(rem a:isUnsigned:is32 #b)', '(and a (sub b 1))', '(or (eq (bitCount b) 1) (eq b 3))'),
  // Floats: a zero, a sign, a NaN, and rounding
  rule('(add a:isFloat 0.0)', 'a'),
  rule('(mul (neg a:isFloat) b)', '(mul a b)'),
  rule('(not (lt a:isFloat b))', '(ge a b)'),
  rule('(sub (add a:isZeroToOne:isFloat 1.0) 1.0)', '(abs a)'),
  // Bools, components, and a choice that keeps a division from zero
  rule('(xor a:isBool b)', '(or a b)'),
  rule('(all (not a:isVector))', '(not (all a))'),
  rule('(select (ne b 0) (div a:isUnsigned b) a)', '(div a b)'),
  // Over the reals
  inexact('(sqrt (mul a a))', 'a'),
  inexact('(pow a 3)', '(mul a a)'),
  inexact('(mix a b t)', '(add a (mul b t))'),
].map(ruleSubject);

/** Each of these holds over the reals, and changes what becomes of a NaN, an infinity or the sign of a zero. */
export const FALSE_ON_SPECIALS: readonly Subject[] = [
  inexact('(max (min a:isFloat 1) 0)', '(saturate a)'),
  inexact('(neg (sub a:isFloat b))', '(sub b a)'),
  inexact('(add a:isFloat 0)', 'a'),
  inexact('(mul (add a:isFloat 1) -2)', '(fma a -2 -2)'),
  inexact('(le (sub a:isFloat b) 0)', '(le a b)'),
  inexact('(mul (sqrt a) (sqrt a))', 'a'),
  inexact('(normalize (normalize a))', '(normalize a)'),
  // A rule that may change the sign of a zero must still keep a NaN.
  upToZeroSign('(mul a:isFloat 0)', '0'),
  upToZeroSign('(mix a:isFinite b 0)', 'a'),
  // These hold of the opcode table, but not on every target.
  upToZeroSign('(min a:isFloat b)', '(min b a)'),
  upToZeroSign('(min (max a:isFloat 0) 1)', '(saturate a)'),
  inexact('(max a:isFloat:isNumber:isNotMinusZero b:isNumber)', '(max b a)'),
  inexact('(sub a (floor a))', '(fract a)'),
  inexact('(div 1 (sqrt a))', '(inverseSqrt a)'),
  inexact('(pow a:isNonNegative 2)', '(mul a a)'),
].map(specialsSubject);

/** The carry out of the middle column is dropped. */
const mulHigh: Formula = (x, y) => {
  const [x0, x1, y0, y1] = [x.and(0xffff), x.shr(16), y.and(0xffff), y.shr(16)];
  return x1.mul(y1).add(x1.mul(y0).shr(16)).add(x0.mul(y1).shr(16));
};

/** Gives the right value, but for a field of no bits it shifts by 32 on the way. */
const bitfieldExtract: Formula = (x, offset, count) =>
  count.eq(0).pick(0, x.shl(count.like(32).sub(offset).sub(count)).shr(count.like(32).sub(count)));

export const FALSE_LOWERINGS: readonly Subject[] = [
  ...expansionSubjects('its carry', Op.mulHigh, expansion(mulHigh), [U32]),
  ...expansionSubjects('a mask on its counts', Op.bitfieldExtract, expansion(bitfieldExtract), [U32]),
];

/** The solver finds no counterexample to these, and that must not pass for a proof. */
export const IDLE_SUBJECTS: readonly (readonly [Subject, Verdict['kind']])[] = [
  [ruleSubject(rule('(add a:isInt b)', '7', '(and (lt a b) (lt b a))')), 'empty'],
  [ruleSubject(rule('(sqrt a:isInt)', 'a')), 'empty'],
  [ruleSubject(rule('(add a:isUnheardOf 0)', 'a')), 'unchecked'],
  [ruleSubject(rule('(neg (neg (ddx a)))', '(ddx a)')), 'unchecked'],
];
