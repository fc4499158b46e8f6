/**
 * IEEE 754 arithmetic on one double, held as its bits in a 64-bit integer. Results are rounded to the nearest even, and
 * subnormals, infinities and signed zeros are kept. No float is touched, so no driver's fast math can undo it.
 *
 * Each operation finds its exact result as an integer times a power of two, and `rounding` makes a float of that. Where
 * the integer is too long, the bits that fall off its end are ORed into the last one that stays: the sticky bit. That
 * leaves the rounding as it was, provided that the sticky bit lies below the one that decides a tie.
 */
import { Op } from '../../ir/op.js';
import { F64, I32, I64, type ScalarType, U32, U64 } from '../../ir/types.js';
import { FloatFormat, SINGLE } from '../operations/float-format.js';
import { type Formula, iterate, routine, type Term } from '../operations/term.js';

export const DOUBLE = new FloatFormat(F64);
const SIGN = 0x8000000000000000n;
const INFINITY = 0x7ff0000000000000n;
const NAN = 0x7ff8000000000000n;

/** The digits of a significand, and one to round by. */
const DIGITS = DOUBLE.fraction + 2;

const signOf = (x: Term): Term => x.and(SIGN);
const topBit = (x: Term): Term => x.op(Op.findMsb).to(I32);
const withSticky = (x: Term, isInexact: Term): Term => x.or(isInexact.to(U64));

/** Shifts right by any non-negative count, and ORs the lost bits into the sticky bit. */
const shiftSticky = routine('shift_sticky', ['x', 'count'], (x, count) => {
  const bounded = count.min(63);
  const kept = x.shr(bounded);
  return withSticky(kept, kept.shl(bounded).ne(x));
});

/** Builds the routine that rounds significand × 2^exponent to `format`, and returns the bits of its magnitude. */
function rounding(format: FloatFormat): Formula {
  return routine(`round_to_${format.float.name}`, ['significand', 'exponent'], (significand, exponent) => {
    const top = topBit(significand);
    const field = exponent.add(top).add(format.bias);
    const normalField = field.max(1);
    const raised = significand.shl(top.xor(63).and(63));
    // Two bits stay below the last digit. A subnormal has fewer digits.
    const guarded = shiftSticky(raised, normalField.sub(field).add(61 - format.fraction));
    const digits = guarded.add(guarded.shr(2).and(1)).add(1).shr(2);
    return top.lt(0).pick(0, format.pack(normalField.min(format.topField), digits).min(format.infinity));
  });
}

const round = rounding(DOUBLE);

export const add = routine('add_f64', ['x', 'y'], (x, y) => {
  const isSwapped = DOUBLE.magnitude(x).lt(DOUBLE.magnitude(y));
  const [larger, smaller] = [isSwapped.pick(y, x), isSwapped.pick(x, y)];
  const [large, small] = [larger, smaller].map((bits) => DOUBLE.split(DOUBLE.magnitude(bits)));
  const isDifference = signOf(x).ne(signOf(y));
  const spare = 9;
  const aligned = shiftSticky(small.significand.shl(spare), large.exponent.sub(small.exponent));
  const sum = large.significand.shl(spare).add(isDifference.pick(aligned.neg(), aligned));
  const finite = signOf(sum.eq(0).pick(x.and(y), larger)).or(round(sum, large.exponent.sub(spare)));
  const special = isDifference.and(DOUBLE.magnitude(smaller).eq(INFINITY)).pick(NAN, larger);
  return DOUBLE.magnitude(larger).lt(INFINITY).pick(finite, special);
});

/** The product of two magnitudes, of which the larger is an infinity or a NaN. */
function specialProduct(x: Term, y: Term): Term {
  return x.eq(0).or(y.eq(0)).pick(NAN, x.max(y));
}

/** The exact 128-bit product of two magnitudes and its exponent, with each significand's top at bit `top`. */
function wideProduct(x: Term, y: Term, top: number): { high: Term; low: Term; exponent: Term } {
  const spare = top - DOUBLE.fraction;
  const [p, q] = [DOUBLE.unpack(x), DOUBLE.unpack(y)];
  const [left, right] = [p.significand.shl(spare), q.significand.shl(spare)];
  return {
    high: left.op(Op.mulHigh, right),
    low: left.mul(right),
    exponent: p.exponent.add(q.exponent).sub(2 * spare),
  };
}

export const multiply = routine('multiply_f64', ['x', 'y'], (x, y) => {
  const [p, q] = [DOUBLE.magnitude(x), DOUBLE.magnitude(y)];
  const { high, low, exponent } = wideProduct(p, q, 63);
  const finite = round(withSticky(high, low.ne(0)), exponent.add(64));
  return signOf(x.xor(y)).or(p.max(q).lt(INFINITY).pick(finite, specialProduct(p, q)));
});

/** Restoring division, one bit at a step. The first bit of the quotient may be 0. */
export const divide = routine('divide_f64', ['x', 'y'], (x, y) => {
  const [p, q] = [DOUBLE.magnitude(x), DOUBLE.magnitude(y)];
  const [dividend, { significand: divisor, exponent }] = [DOUBLE.unpack(p), DOUBLE.unpack(q)];
  const start = { quotient: x.like(0), rest: dividend.significand };
  const [quotient, rest] = iterate(DIGITS + 1, start, (digits, left) => {
    const fits = left.ge(divisor);
    return [digits.shl(1).or(fits.to(U64)), fits.pick(left.sub(divisor), left).shl(1)];
  });
  const finite = round(withSticky(quotient.shl(1), rest.ne(0)), dividend.exponent.sub(exponent).sub(DIGITS + 1));
  const isInfinite = p.eq(INFINITY).or(q.eq(0));
  const isNan = p
    .max(q)
    .gt(INFINITY)
    .or(isInfinite.and(p.eq(q)));
  return signOf(x.xor(y)).or(isNan.pick(NAN, isInfinite.pick(INFINITY, q.eq(INFINITY).pick(0, finite))));
});

/** Computes the root one bit at a step, each from two more bits of the operand. */
export const squareRoot = routine('sqrt_f64', ['x'], (x) => {
  const magnitude = DOUBLE.magnitude(x);
  const { significand, exponent } = DOUBLE.unpack(magnitude);
  const start = { root: x.like(0), rest: x.like(0), pending: significand.shl(exponent.and(1).add(64 - DIGITS)) };
  const [root, rest] = iterate(DIGITS, start, (digits, left, pending) => {
    const widened = left.shl(2).or(pending.shr(62));
    const trial = digits.shl(2).or(1);
    const fits = widened.ge(trial);
    return [digits.shl(1).or(fits.to(U64)), fits.pick(widened.sub(trial), widened), pending.shl(2)];
  });
  const finite = round(withSticky(root.shl(1), rest.ne(0)), exponent.shr(1).sub(DIGITS / 2 + 1));
  return magnitude.eq(0).or(x.eq(INFINITY)).pick(x, x.lt(INFINITY).pick(finite, NAN));
});

/** A 128-bit integer. */
type Wide = readonly [high: Term, low: Term];

const pickWide = (condition: Term, x: Wide, y: Wide): Wide => [condition.pick(x[0], y[0]), condition.pick(x[1], y[1])];
const negateWide = ([high, low]: Wide): Wide => [high.not().add(low.eq(0).to(U64)), low.neg()];

function shiftWideSticky(x: Wide, count: Term): Wide {
  const [high, low] = pickWide(count.lt(64), x, [x[0].like(0), x[0]]);
  const within = count.min(127).and(63);
  const shifted = shiftSticky(low, within).or(high.shl(1).shl(within.xor(63)));
  return [high.shr(within), withSticky(shifted, count.ge(64).and(x[1].ne(0)))];
}

/** Below the exponent of any product, so that a zero is always the term that is shifted. */
const NO_EXPONENT = -8192;

/**
 * Adds the addend to the exact product in 128 bits. Both terms are aligned near bit 125 and end in zeros, so a shift
 * loses bits only if little of the sum cancels.
 */
export const fusedMultiplyAdd = routine('fma_f64', ['x', 'y', 'z'], (x, y, z) => {
  const [p, q, r] = [x, y, z].map((bits) => DOUBLE.magnitude(bits));
  const product = wideProduct(p, q, 62);
  const addend = DOUBLE.unpack(r);
  const spare = 9;
  const first: Wide = [product.high, product.low];
  const second: Wide = [addend.significand.shl(spare), z.like(0)];
  const firstExponent = product.high.eq(0).pick(NO_EXPONENT, product.exponent);
  const secondExponent = r.eq(0).pick(NO_EXPONENT, addend.exponent.sub(64 + spare));
  const productSign = signOf(x.xor(y));
  const isDifference = productSign.ne(signOf(z));

  const isSwapped = firstExponent.lt(secondExponent);
  const [high, low] = pickWide(isSwapped, second, first);
  const aligned = shiftWideSticky(pickWide(isSwapped, first, second), firstExponent.sub(secondExponent).op(Op.abs));
  const other = pickWide(isDifference, negateWide(aligned), aligned);
  const sum: Wide = [high.add(other[0]).add(low.op(Op.addCarry, other[1])), low.add(other[1])];
  const magnitude = pickWide(signOf(sum[0]).ne(0), negateWide(sum), sum);
  const excess = topBit(magnitude[0]).add(1);
  const [, digits] = shiftWideSticky(magnitude, excess);
  const sign = digits.eq(0).pick(productSign.and(z), signOf(isSwapped.pick(z, productSign).xor(sum[0])));
  const finite = sign.or(round(digits, firstExponent.max(secondExponent).add(excess)));

  const isNan = r.gt(INFINITY).or(r.eq(INFINITY).and(isDifference));
  const special = isNan.pick(NAN, productSign.or(specialProduct(p, q)));
  return p.max(q).lt(INFINITY).pick(r.lt(INFINITY).pick(finite, z), special);
});

/** A signed integer that is ordered as the double is. Both zeros give 0. */
function rank(x: Term): Term {
  const magnitude = DOUBLE.magnitude(x).to(I64);
  return signOf(x).eq(0).pick(magnitude, magnitude.neg());
}

export function comparison(name: string, op: Op): Formula {
  const isOrdered = (x: Term): Term => DOUBLE.magnitude(x).le(INFINITY);
  return routine(name, ['x', 'y'], (x, y) => rank(x).op(op, rank(y)).and(isOrdered(x)).and(isOrdered(y)));
}

/** What decides how a double is rounded to a whole number. */
interface Fraction {
  readonly isNegative: Term;
  readonly magnitude: Term;
  /** The mask of the bits after the binary point, valid if the magnitude is at least 1. */
  readonly mask: Term;
}

/**
 * Builds a routine that rounds to a whole number. `bias` is added to the bits before the fraction is cleared. For a
 * magnitude below 1, `reachesOne` says whether the result is 1 or 0.
 */
function toWhole(name: string, bias: (x: Fraction) => Term, reachesOne: (x: Fraction) => Term): Formula {
  return routine(name, ['x'], (x) => {
    const one = DOUBLE.withField(DOUBLE.bias);
    const magnitude = DOUBLE.magnitude(x);
    const count = DOUBLE.field(magnitude)
      .neg()
      .add(DOUBLE.bias + DOUBLE.fraction)
      .op(Op.clamp, 0, DOUBLE.fraction);
    const fraction = { isNegative: signOf(x).ne(0), magnitude, mask: x.like(-1).shl(count).not() };
    const large = magnitude.add(bias(fraction)).and(fraction.mask.not());
    return signOf(x).or(magnitude.lt(one).pick(reachesOne(fraction).pick(x.like(one), 0), large));
  });
}

function directed(name: string, isAway: (isNegative: Term) => Term): Formula {
  return toWhole(
    name,
    ({ isNegative, mask }) => isAway(isNegative).pick(mask, 0),
    ({ isNegative, magnitude }) => isAway(isNegative).and(magnitude.ne(0)),
  );
}

export const floor = directed('floor_f64', (isNegative) => isNegative);
export const ceil = directed('ceil_f64', (isNegative) => isNegative.not());
export const trunc = directed('trunc_f64', (isNegative) => isNegative.like(0));

export const roundEven = toWhole(
  'round_f64',
  ({ magnitude, mask }) => mask.shr(1).add(magnitude.and(mask.add(1)).ne(0).to(U64).and(mask)),
  ({ magnitude }) => magnitude.gt(DOUBLE.withField(DOUBLE.bias - 1)),
);

/** Builds the routine that converts a double to float32 or float16, and returns the bits in a word. */
export function narrowing(float: ScalarType): Formula {
  const format = new FloatFormat(float);
  return routine(`f64_to_${float.name}`, ['x'], (x) => {
    const magnitude = DOUBLE.magnitude(x);
    const { significand, exponent } = DOUBLE.split(magnitude);
    const bits = magnitude.gt(INFINITY).pick(format.nan, rounding(format)(significand, exponent).to(U32));
    return signOf(x)
      .shr(64 - float.bits)
      .to(U32)
      .or(bits);
  });
}

export const fromSingle = routine('f32_to_f64', ['x'], (x) => {
  const bits = x.as(U32);
  const magnitude = SINGLE.magnitude(bits);
  const { significand, exponent } = SINGLE.unpack(magnitude);
  const field = magnitude.lt(SINGLE.infinity).pick(exponent.add(SINGLE.fraction + DOUBLE.bias), DOUBLE.topField);
  const widened = DOUBLE.pack(field, significand.to(U64).shl(DOUBLE.fraction - SINGLE.fraction));
  return bits.xor(magnitude).to(U64).shl(32).or(magnitude.eq(0).pick(0, widened));
});

export const fromUnsigned: Formula = (x) => round(x, x.like(0, I32));

export const fromSigned = routine('i64_to_f64', ['x'], (x) => signOf(x.to(U64)).or(fromUnsigned(x.op(Op.abs).to(U64))));

/** Truncates a double to an integer, and returns the low 64 bits. */
export const toInteger = routine('f64_to_integer', ['x'], (x) => {
  const { significand, exponent } = DOUBLE.split(DOUBLE.magnitude(x));
  const magnitude = significand.shl(exponent.op(Op.clamp, 0, 63)).shr(exponent.neg().op(Op.clamp, 0, 63));
  return signOf(x).eq(0).pick(magnitude, magnitude.neg());
});
