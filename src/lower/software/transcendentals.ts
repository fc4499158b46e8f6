/**
 * Exponentials, logarithms, circular and hyperbolic functions of float32, component by component, with no branch, table
 * or fused multiply-add. Each reduces its argument to a short interval, and evaluates a polynomial there.
 *
 *   exp2 %x   =>   %k = floor %x;  mul (1 + (%x - %k) P(%x - %k)), (bitcast (shl (%k + 127), 23))
 *
 * Infinities and NaNs come out as in IEEE 754. A subnormal counts as zero in a logarithm, and no power is subnormal.
 */
import { Op } from '../../ir/op.js';
import { F32, I32 } from '../../ir/types.js';
import type { Formula, Operand, Term } from '../operations/term.js';
import { ATAN, EXP2, LOG2, SIN, SINH, TANH } from './polynomials.generated.js';

const SIGN = -0x80000000;
const FRACTION_BITS = 23;
const BIAS = 127;
const LEAST_NORMAL = 0x00800000;
const INFINITY = 0x7f800000;
/** The bits of the single that is nearest to √½. */
const ROOT_OF_HALF = 0x3f3504f3;
/** Adding this to a small number rounds it to an integer, which ends up in the low bits of the sum. */
const ROUNDER = 1.5 * 2 ** FRACTION_BITS;

const abs = (x: Term): Term => x.op(Op.abs);
const sqrt = (x: Term): Term => x.op(Op.sqrt);
const signOf = (x: Term): Term => x.as(I32).and(SIGN);
const flipped = (x: Term, sign: Term): Term => x.as(I32).xor(sign).as(F32);

/** Unlike `clamp`, these let a NaN through. */
const atLeast = (x: Term, low: Operand): Term => x.lt(low).pick(low, x);
const atMost = (x: Term, high: Operand): Term => x.like(high).lt(x).pick(high, x);

/** x P(x), by Horner's rule. */
function horner(x: Term, coefficients: readonly number[]): Term {
  const rest = coefficients.slice(0, -1);
  return rest.reduceRight((sum, coefficient) => sum.add(coefficient).mul(x), x.mul(coefficients[rest.length]));
}

/** x + x³ P(x²) */
function odd(x: Term, coefficients: readonly number[]): Term {
  return horner(x.mul(x), coefficients).mul(x).add(x);
}

/** Extends `formula`, which handles positive arguments, to an odd function. */
function oddFunction(formula: Formula): Formula {
  return (x) => flipped(formula(abs(x)), signOf(x));
}

/** Computes 2^x. At the ends of the clamped range, the power of two has the bits of zero and of infinity. */
function exp2(x: Term): Term {
  const bounded = atMost(atLeast(x, -BIAS), BIAS + 1);
  const whole = bounded.op(Op.floor);
  const power = whole
    .add(ROUNDER + BIAS)
    .as(I32)
    .shl(FRACTION_BITS)
    .as(F32);
  return horner(bounded.sub(whole), EXP2).add(1).mul(power);
}

/**
 * Splits `x` into 2^e m with m between √½ and √2, so that nothing cancels near 1. `root` gives the result for an `x`
 * that is not normal: it must be on the same side of 1 as `x`, or a NaN.
 */
function log2(x: Term, root = sqrt(x)): Term {
  const bits = x.as(I32);
  const exponent = bits.sub(ROOT_OF_HALF).shr(FRACTION_BITS);
  const m = bits.sub(exponent.shl(FRACTION_BITS)).as(F32);
  const s = m.sub(1).div(m.add(1));
  const logarithm = horner(s.mul(s), LOG2.slice(1)).add(LOG2[0]).mul(s).add(exponent.to(F32));
  // One comparison for both ends of the range: the sum wraps round to the least integers for just the normal numbers.
  const isNormal = bits.add(SIGN - LEAST_NORMAL).lt(SIGN + INFINITY - LEAST_NORMAL);
  return isNormal.pick(logarithm, root.sub(1).mul(Infinity));
}

const log = (x: Term): Term => log2(x).mul(Math.LN2);

/** log (1 + x). The second term makes up for what the sum loses. */
function log1p(x: Term): Term {
  const sum = x.add(1);
  return log(sum).add(x.lt(1).pick(x.sub(sum.sub(1)).div(sum), 0));
}

/**
 * GLSL leaves a negative base undefined, but shaders do raise one to whole powers. The code for that case folds away if
 * `y` is a constant.
 */
function pow(x: Term, y: Term): Term {
  if (y.inst === y.like(2).inst) return x.mul(x);
  const isWhole = (z: Term): Term => z.op(Op.floor).eq(z);
  const sign = isWhole(y.mul(0.5)).pick(1, isWhole(y).pick(y.like(-1), Number.NaN));
  const size = exp2(log2(abs(x), abs(x)).mul(y));
  return y.eq(0).pick(1, x.lt(0).pick(sign, 1).mul(size));
}

/**
 * A multiple of π can be subtracted exactly only if its digits fit a single. So it goes in two steps, each by a number
 * of few digits, and what those lack of true multiples is made up for at the end. As 355/113 is very nearly π, 5680
 * serves for 904 turns. Both steps are exact up to 2^28.
 */
const MANY_TURNS = 5680;
const MANY_TURNS_EXCESS = MANY_TURNS - 904 * 2 * Math.PI;
const SHORT_PI = 3217 / 1024;

/** sin (x + `phase` π) */
function shiftedSin(x: Term, phase: 0 | 0.5): Term {
  const laps = x.mul(1 / MANY_TURNS).op(Op.roundEven);
  const [rest, excess] = [x.sub(laps.mul(MANY_TURNS)), laps.mul(MANY_TURNS_EXCESS)];
  const halfTurns = rest.add(excess).mul(1 / Math.PI);
  const rounded = (phase ? halfTurns.add(phase) : halfTurns).add(ROUNDER);
  const k = rounded.sub(ROUNDER).sub(phase);
  const angle = rest.sub(k.mul(SHORT_PI)).add(k.mul(SHORT_PI - Math.PI).add(excess));
  return atMost(atLeast(flipped(odd(angle, SIN), rounded.as(I32).shl(31)), -1), 1);
}

/** The angle of a point in the first quadrant, from that of its mirror image below the diagonal. */
function acuteAngle(y: Term, x: Term): Term {
  const isSteep = x.lt(y);
  const angle = odd(isSteep.pick(x, y).div(isSteep.pick(y, x)), ATAN);
  return isSteep.pick(angle.like(Math.PI / 2).sub(angle), angle);
}

/** The angle of a point in the upper half of the plane. */
function upperAngle(y: Term, x: Term, acute = acuteAngle(y, abs(x))): Term {
  return x.as(I32).lt(0).pick(acute.like(Math.PI).sub(acute), acute);
}

/** Equal magnitudes are handled separately, since two zeros or two infinities have no quotient. */
function atan2(y: Term, x: Term): Term {
  const [height, width] = [abs(y), abs(x)];
  const diagonal = height.eq(0).pick(height, Math.PI / 4);
  return flipped(upperAngle(height, x, height.eq(width).pick(diagonal, acuteAngle(height, width))), signOf(y));
}

/** √(1 - x²) */
const otherLeg = (x: Term): Term => sqrt(x.like(1).sub(x).mul(x.add(1)));

/** ½ e^x ± ½ e^-x. The half is in the exponent, since e^x overflows first. */
function hyperbolic(op: Op, x: Term): Term {
  const half = exp2(x.mul(Math.LOG2E).sub(1));
  return half.op(op, x.like(0.25).div(half));
}

function tanh(x: Term): Term {
  const gap = x.like(2).div(exp2(x.mul(2 * Math.LOG2E)).add(1));
  return x.lt(0.5).pick(odd(x, TANH), x.like(1).sub(gap));
}

/** log (1 + `growth`), which is log 2x for an `x` whose square may have overflowed. */
function inverseHyperbolic(x: Term, growth: Term): Term {
  const isLarge = x.gt(2 ** 13);
  return log1p(isLarge.pick(x.sub(1), growth)).add(isLarge.pick(x.like(Math.LN2), 0));
}

function asinh(x: Term): Term {
  const growth = x.mul(x).div(sqrt(x.mul(x).add(1)).add(1));
  return inverseHyperbolic(x, growth.add(x));
}

function acosh(x: Term): Term {
  const root = sqrt(x.sub(1)).mul(sqrt(x.add(1)));
  return inverseHyperbolic(x, root.add(x.sub(1)));
}

export const TRANSCENDENTALS: Partial<Record<Op, Formula>> = {
  [Op.exp2]: exp2,
  [Op.exp]: (x) => exp2(x.mul(Math.LOG2E)),
  [Op.log2]: (x) => log2(x),
  [Op.log]: log,
  [Op.pow]: pow,
  [Op.sin]: (x) => shiftedSin(x, 0),
  [Op.cos]: (x) => shiftedSin(x, 0.5),
  [Op.tan]: (x) => shiftedSin(x, 0).div(shiftedSin(x, 0.5)),
  [Op.asin]: oddFunction((x) => acuteAngle(x, otherLeg(x))),
  [Op.acos]: (x) => upperAngle(otherLeg(x), x),
  [Op.atan]: oddFunction((x) => acuteAngle(x, x.like(1))),
  [Op.atan2]: atan2,
  [Op.sinh]: oddFunction((x) => x.lt(1).pick(odd(x, SINH), hyperbolic(Op.sub, x))),
  [Op.cosh]: (x) => hyperbolic(Op.add, abs(x)),
  [Op.tanh]: oddFunction(tanh),
  [Op.asinh]: oddFunction(asinh),
  [Op.acosh]: acosh,
  [Op.atanh]: oddFunction((x) => log1p(x.add(x).div(x.like(1).sub(x))).mul(0.5)),
};
