/**
 * The transfer functions of range analysis for floats. They track bounds and NaN, and allow for GPUs' approximations.
 */
import { Op } from '../ir/op.js';
import type { ScalarType } from '../ir/types.js';
import { extreme, floats, greatestSize, leastSize, type Range, type Transfer, type Transfers } from './range.js';

const mayBeInfinite = (a: Range): boolean => a.min === -Infinity || a.max === Infinity;
const mayBeZero = (a: Range): boolean => a.min < 2 ** -14 && a.max > -(2 ** -14);

/** Widens bounds by 1%, which is far more than any target's error. The margin is relative, so signs are kept. */
function widened(type: ScalarType, min: number, max: number, nan: boolean): Range {
  return floats(type, min * (min > 0 ? 0.99 : 1.01), max * (max > 0 ? 1.01 : 0.99), nan);
}

function monotonic(compute: (x: number) => number, make = floats): Transfer {
  return (type, a) => make(type, compute(a.min), compute(a.max), a.nan);
}

function add(type: ScalarType, a: Range, b: Range): Range {
  const cancels = (a.max === Infinity && b.min === -Infinity) || (a.min === -Infinity && b.max === Infinity);
  return floats(type, a.min + b.min, a.max + b.max, a.nan || b.nan || cancels);
}

const product = (x: number, y: number): number => x * y;

function mul(type: ScalarType, a: Range, b: Range): Range {
  const nan = a.nan || b.nan || (mayBeZero(a) && mayBeInfinite(b)) || (mayBeZero(b) && mayBeInfinite(a));
  return floats(type, extreme(Math.min, product, a, b), extreme(Math.max, product, a, b), nan);
}

const neg = (type: ScalarType, a: Range): Range => floats(type, -a.max, -a.min, a.nan);

/** The transfer function of `min` or `max`. Given a NaN and a number, a target may return either. */
function bound(pick: (x: number, y: number) => number): Transfer {
  return (type, a, b) => {
    const min = Math.min(pick(a.min, b.min), a.nan ? b.min : Infinity, b.nan ? a.min : Infinity);
    const max = Math.max(pick(a.max, b.max), a.nan ? b.max : -Infinity, b.nan ? a.max : -Infinity);
    return floats(type, min, max, a.nan || b.nan);
  };
}

const sineOrCosine: Transfer = (type) => widened(type, -1, 1, true);
const nonNegative = (type: ScalarType): Range => floats(type, 0, Infinity, true);

export const FLOAT_TRANSFERS: Transfers = {
  [Op.neg]: neg,
  [Op.add]: add,
  [Op.sub]: (type, a, b) => add(type, a, neg(type, b)),
  [Op.mul]: mul,
  [Op.fma]: (type, a, b, c) => add(type, mul(type, a, b), c),
  [Op.div]: (type, a, b) =>
    b.min >= 2 ** -14 ? mul(type, a, widened(type, b.max > 2 ** 14 ? 0 : 1 / b.max, 1 / b.min, b.nan)) : undefined,
  [Op.abs]: (type, a) => floats(type, leastSize(a), greatestSize(a), a.nan),
  // Some targets return the sign bit of a NaN.
  [Op.sign]: (type, a) => floats(type, a.min < 0 || a.nan ? -1 : 0, a.max > 0 || a.nan ? 1 : 0, a.nan),
  [Op.min]: bound(Math.min),
  [Op.max]: bound(Math.max),
  [Op.floor]: monotonic(Math.floor),
  [Op.ceil]: monotonic(Math.ceil),
  [Op.trunc]: monotonic(Math.trunc),
  [Op.roundEven]: (type, a) => floats(type, Math.floor(a.min), Math.ceil(a.max), a.nan),
  // The fraction of a tiny negative number rounds to 1.
  [Op.fract]: (type, a) => floats(type, 0, 1, a.nan || mayBeInfinite(a)),
  [Op.saturate]: (type, a) => floats(type, 0, 1, a.nan),
  [Op.step]: (type) => floats(type, 0, 1, false),
  [Op.smoothstep]: (type) => widened(type, 0, 1, true),
  [Op.sqrt]: (type, a) => (a.min >= 0 ? widened(type, 0, Math.sqrt(a.max), a.nan) : nonNegative(type)),
  [Op.pow]: (type, a) => (a.min > 0 ? nonNegative(type) : undefined),
  [Op.exp]: monotonic(Math.exp, widened),
  [Op.exp2]: monotonic((x) => 2 ** x, widened),
  [Op.sin]: sineOrCosine,
  [Op.cos]: sineOrCosine,
  [Op.length]: nonNegative,
  [Op.distance]: nonNegative,
  [Op.unpackUnorm4x8]: (type) => floats(type, 0, 1, false),
  [Op.unpackUnorm2x16]: (type) => floats(type, 0, 1, false),
  [Op.convert]: (type, a) => floats(type, a.min, a.max, a.nan),
};
