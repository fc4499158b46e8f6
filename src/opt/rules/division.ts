import { guarded, type Rule, rule } from './rule.js';

const LOG = '(convert<u32> (findLsb b))';

// Granlund and Montgomery, "Division by invariant integers using multiplication" (1994). With n bits to a lane and
// 2^s < b <= 2^(s + 1), the reciprocal has n + 1 bits, or n for a signed dividend. Only its lowest n are kept, and the
// dividend is added to make up for the rest.
const S = '(convert<u32> (findMsb (sub b 1)))';
const WIDE = '(convert<wide> b)';
const UNSIGNED_HIGH = `(mulHigh a (add (convert (div (shl (sub (shl 2 ${S}) ${WIDE}) (width b)) ${WIDE})) 1))`;
const SIGNED_HIGH = `(mulHigh a (add (convert (div (shl 1 (add ${S} (width b))) ${WIDE})) 1))`;
const SIGN = '(shr a (sub (width a) 1))';

export const DIVISION_RULES: readonly Rule[] = [
  rule('(div a 1)', 'a'),
  rule('(div a:isSigned -1)', '(neg a)'),
  rule('(rem a:isInt 1)', '0'),
  rule('(div a:isInt:isNonNegative b)', '0', '(lt a b)'),
  rule('(rem a:isInt:isNonNegative b)', 'a', '(lt a b)'),
  rule('(mod a:isInt:isNonNegative b)', 'a', '(lt a b)'),
  rule('(rem 0 b:isInt)', '0'),

  // A shift rounds down and a quotient toward zero, so they agree only if the dividend is not negative.
  rule('(div a:isInt:isNonNegative #b:isPositivePowerOfTwo)', `(shr a ${LOG})`),
  rule('(rem a:isInt:isNonNegative #b:isPositivePowerOfTwo)', '(and a (sub b 1))'),
  rule('(rem a:isSigned #b:isNegativePowerOfTwo)', '(rem a (neg b))'),
  rule('(mod a:isInt #b:isPositivePowerOfTwo)', '(and a (sub b 1))'),
  ...['eq', 'ne'].map((op) => rule(`(${op} (rem a:isInt #b:isPositivePowerOfTwo) 0)`, `(${op} (and a (sub b 1)) 0)`)),

  // A target that can divide does the rest for itself, and `a / 7` is shorter and plainer until then.
  ...guarded(
    (has) => !has.integerDivision,
    rule('(div a:isSigned #b:isPositivePowerOfTwo)', `(shr (add a (and ${SIGN} (sub b 1))) ${LOG})`),
    rule('(div a:isSigned #b)', '(neg (div a (neg b)))', '(gt (neg b) 0)'),
    rule('(rem a:isInt #b)', '(sub a (mul (div a b) b))'),
  ),
  ...guarded(
    (has) => !has.integerDivision && has.mulHigh,
    rule(
      '(div a:isUnsigned:isUpTo32 #b)',
      `(shr (add (shr (sub a ${UNSIGNED_HIGH}) 1) ${UNSIGNED_HIGH}) ${S})`,
      '(gt b 1)',
    ),
    rule('(div a:isSigned:isUpTo32 #b)', `(sub (shr (add ${SIGNED_HIGH} a) ${S}) ${SIGN})`, '(gt b 1)'),
  ),
];
