/** Algebraic rules for division and remainders, including the strength reduction of division by a constant. */
import { guarded, type Rule, rule } from './rule.js';

const LOG = '(convert<u32> (findLsb b))';

// Granlund and Montgomery, "Division by invariant integers using multiplication" (1994). With n bits to a component and
// 2^s < b <= 2^(s + 1), the reciprocal has n + 1 bits, or n for a signed dividend. Only its lowest n are kept, and the
// dividend is added to make up for the rest.
const S = '(convert<u32> (findMsb (sub b 1)))';
const SIGN = '(shr a (sub (width a) 1))';

/** Gives the term for `2^n * r / b`, rounded down, where `r` is below `b`. */
type Fraction = (r: string) => string;

function unsignedQuotient(fraction: Fraction): string {
  const high = `(mulHigh a (add ${fraction(`(sub (shl 2 ${S}) b)`)} 1))`;
  return `(shr (add (shr (sub a ${high}) 1) ${high}) ${S})`;
}

function signedQuotient(fraction: Fraction): string {
  return `(sub (shr (add (mulHigh a (add ${fraction(`(shl 1 ${S})`)} 1)) a) ${S}) ${SIGN})`;
}

const inWideType: Fraction = (r) =>
  `(convert (div (shl (convert<wide> (convert<b> ${r})) (width b)) (convert<wide> b)))`;

// No type is wider than 64 bits, so this is long division in two digits, for a divisor that fits in one.
const HALF = '(shr (width b) 1)';
const inHalves: Fraction = (r) =>
  `(add (shl (div (shl ${r} ${HALF}) b) ${HALF}) (div (shl (rem (shl ${r} ${HALF}) b) ${HALF}) b))`;
const IS_DIGIT = `(and (gt b 1) (eq (shr b (sub ${HALF} 1)) 0))`;

const SIGNED_SHIFT = `(shr (add a (and ${SIGN} (sub b 1))) ${LOG})`;
const REMAINDER = '(sub a (mul (div a b) b))';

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
    rule('(div a:isSigned #b:isPositivePowerOfTwo)', SIGNED_SHIFT),
    rule('(div a:isSigned #b)', '(neg (div a (neg b)))', '(gt (neg b) 0)'),
    rule('(rem a:isInt #b)', REMAINDER),
  ),
  ...guarded(
    (has) => !has.integerDivision && has.mulHigh,
    rule('(div a:isUnsigned:isUpTo32 #b)', unsignedQuotient(inWideType), '(gt b 1)'),
    rule('(div a:isSigned:isUpTo32 #b)', signedQuotient(inWideType), '(gt b 1)'),
  ),

  // A 64-bit integer that is lowered to two words would otherwise be divided bit by bit, in a loop.
  ...guarded(
    (has) => !has.int64,
    rule('(div a:isSigned:isLong #b:isPositivePowerOfTwo)', SIGNED_SHIFT),
    rule('(div a:isUnsigned:isLong #b)', unsignedQuotient(inHalves), IS_DIGIT),
    rule('(div a:isSigned:isLong #b)', signedQuotient(inHalves), IS_DIGIT),
    rule('(rem a:isInt:isLong #b)', REMAINDER, IS_DIGIT),
  ),
];
