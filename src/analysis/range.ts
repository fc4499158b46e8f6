/**
 * The lattice of range analysis: a number's bounds, its known bits and whether it may be NaN. `ranges.ts` computes it.
 */
import type { Op } from '../ir/op.js';
import { BOOL, type ScalarType } from '../ir/types.js';
import { exponentOf, LARGEST_F16, type Scalar } from '../ir/values.js';

export interface Range {
  readonly type: ScalarType;
  /** Inclusive bounds on every value other than NaN. A bool is 0 or 1, and the sign of a zero is not tracked. */
  readonly min: number;
  readonly max: number;
  readonly nan: boolean;
  /** The masks of the bits known to be clear and set, for an integer of up to 32 bits, extended to 32 bits. */
  readonly zeros: number;
  readonly ones: number;
  /** The value, if only one is possible. */
  readonly value: Scalar | undefined;
}

/** A transfer function: the range of a result, from the ranges of the operands. Undefined means unknown. */
export type Transfer = (type: ScalarType, a: Range, b: Range, c: Range) => Range | undefined;

export type Transfers = Partial<Record<Op, Transfer>>;

function make(type: ScalarType, min: number, max: number, nan = false, zeros = 0, ones = 0, value?: Scalar): Range {
  return { type, min, max, nan, zeros, ones, value };
}

function whole(type: ScalarType): Range {
  const { class: kind, bits } = type;
  if (kind === 'float' || bits > 32) return make(type, kind === 'uint' ? 0 : -Infinity, Infinity, kind === 'float');
  if (kind === 'int') return make(type, -(2 ** (bits - 1)), 2 ** (bits - 1) - 1);
  const max = kind === 'bool' ? 1 : 2 ** bits - 1;
  return make(type, 0, max, false, ~max);
}

/** The cache of `anything`, indexed by the id of the type. */
const ANYTHING: Range[] = [];

/** Returns the full range of a type. It is interned, so `===` tests whether nothing is known. */
export function anything(type: ScalarType): Range {
  ANYTHING[type.id] ??= whole(type);
  return ANYTHING[type.id];
}

const [FALSE, TRUE] = [false, true].map((x) => make(BOOL, Number(x), Number(x), false, ~Number(x), Number(x), x));

/** Returns the range of one value. A 64-bit integer gets no bounds, since a double cannot hold them. */
export function exactly(type: ScalarType, value: Scalar): Range {
  if (typeof value === 'boolean') return value ? TRUE : FALSE;
  if (Number.isNaN(value)) return anything(type);
  if (typeof value === 'bigint') return make(type, anything(type).min, Infinity, false, 0, 0, value);
  const hasBits = type.class !== 'float';
  return make(type, value, value, false, hasBits ? ~value : 0, hasBits ? value | 0 : 0, value);
}

/** Sign-extends or zero-extends a word from the width of the type to 32 bits. */
function extended({ class: kind, bits }: ScalarType, word: number): number {
  return kind === 'int' ? (word << (32 - bits)) >> (32 - bits) : (word << (32 - bits)) >>> (32 - bits);
}

/**
 * Builds an integer range, whose bounds and known bits tighten each other. Bounds outside the type mean that it may
 * wrap.
 */
export function integers(type: ScalarType, min: number, max: number, zeros = 0, ones = 0): Range {
  const all = anything(type);
  const { min: low, max: high } = all;
  const wraps = !(min >= low && max <= high);
  if (wraps && (zeros | ones) === 0) return all;
  const set = extended(type, ones);
  const open = extended(type, ~zeros);
  const signIsOpen = open < 0 && set >= 0;
  const from = Math.max(wraps ? low : min, signIsOpen ? set + low : set);
  const to = Math.min(wraps ? high : max, signIsOpen ? open & high : open);
  if (from === to) return exactly(type, type.class === 'bool' ? from > 0 : from + 0);
  const shared = ~(-1 >>> Math.clz32(from ^ to));
  return make(type, from, to, false, ~open | (shared & ~from), set | (shared & from));
}

/** The next number at or above `x` that has 11 bits of mantissa, and is zero or a normal float16. */
function roundedUp(x: number, largest: number): number {
  if (Math.abs(x) < 2 ** -14) return x > 0 ? 2 ** -14 : 0;
  if (Math.abs(x) > largest) return x > 0 ? Infinity : -largest;
  if (Math.abs(x) <= 2048 && Number.isInteger(x)) return x;
  const unit = 2 ** (exponentOf(x) - 10);
  return Math.ceil(x / unit) * unit;
}

/**
 * Builds the range of a rounded result. The bounds are widened to numbers that every float format can hold, so they are
 * valid however the target rounds, fuses or flushes.
 */
export function floats(type: ScalarType, min: number, max: number, nan: boolean): Range {
  const largest = type.bits === 16 ? LARGEST_F16 : 2 ** 127;
  if (!(min <= max) || (nan && min === -Infinity && max === Infinity)) return anything(type);
  return make(type, -roundedUp(-min, largest), roundedUp(max, largest), nan);
}

export function union(a: Range, b: Range): Range {
  if (a === b || (a.value !== undefined && Object.is(a.value, b.value))) return a;
  if (a === anything(a.type)) return a;
  return make(
    a.type,
    Math.min(a.min, b.min),
    Math.max(a.max, b.max),
    a.nan || b.nan,
    a.zeros & b.zeros,
    a.ones & b.ones,
  );
}

/**
 * Returns the minimum or maximum, according to `pick`, of a function that is monotonic in each operand. Zero times
 * infinity counts as zero.
 */
export function extreme(pick: typeof Math.min, f: (x: number, y: number) => number, a: Range, b: Range): number {
  return pick(f(a.min, b.min) || 0, f(a.min, b.max) || 0, f(a.max, b.min) || 0, f(a.max, b.max) || 0);
}

/** The bounds of the absolute value. */
export const leastSize = ({ min, max }: Range): number => Math.max(0, min, -max);
export const greatestSize = ({ min, max }: Range): number => Math.max(-min, max);
