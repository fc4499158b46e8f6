/** What is known of a number: its bounds, its bits, whether it may be NaN. `ranges.ts` finds it for values. */
import type { Op } from '../ir/op.js';
import type { ScalarType } from '../ir/types.js';
import { exponentOf, type Scalar } from '../ir/values.js';

export interface Range {
  readonly type: ScalarType;
  /** Inclusive bounds on all that is not NaN. A bool is 0 or 1, and the sign of a zero is not known. */
  readonly min: number;
  readonly max: number;
  readonly nan: boolean;
  /** Of an integer of up to 32 bits, extended to 32 as its type would be: the bits known to be clear, and set. */
  readonly zeros: number;
  readonly ones: number;
  /** The one value that it can have. */
  readonly value: Scalar | undefined;
}

/** What an operation gives, from what its operands may be; undefined where it may give anything. */
export type Transfers = Partial<Record<Op, (type: ScalarType, ...operands: Range[]) => Range | undefined>>;

export function lowest({ class: kind, bits }: ScalarType): number {
  return kind === 'int' ? -(2 ** (bits - 1)) : 0;
}

export function highest(type: ScalarType): number {
  return type.class === 'bool' ? 1 : lowest(type) + 2 ** type.bits - 1;
}

function make(type: ScalarType, min: number, max: number, nan = false, zeros = 0, ones = 0, value?: Scalar): Range {
  return { type, min, max, nan, zeros, ones, value };
}

/** By the id of the type. */
const ANYTHING: Range[] = [];

export function anything(type: ScalarType): Range {
  ANYTHING[type.id] ??=
    type.class === 'float' || type.bits > 32
      ? make(type, type.class === 'uint' ? 0 : -Infinity, Infinity, type.class === 'float')
      : integers(type, -Infinity, Infinity);
  return ANYTHING[type.id];
}

/** Of a 64-bit integer nothing is kept but the value: a double cannot hold its bounds. */
export function exactly(type: ScalarType, value: Scalar): Range {
  if (Number.isNaN(value)) return anything(type);
  if (typeof value === 'bigint') return { ...anything(type), value };
  const n = Number(value);
  return type.class === 'float' ? make(type, n, n, false, 0, 0, value) : make(type, n, n, false, ~n, n | 0, value);
}

/** Bounds outside the type mean that the result may have wrapped. Bounds and bits each tighten the other. */
export function integers(type: ScalarType, min: number, max: number, zeros = 0, ones = 0): Range {
  const [low, high] = [lowest(type), highest(type)];
  const wraps = !(min >= low && max <= high);
  // Above the type's own bits are copies of its sign.
  const spare = 32 - type.bits;
  const extended = (bits: number): number =>
    type.class === 'int' ? (bits << spare) >> spare : (bits << spare) >>> spare;
  const [set, open] = [extended(ones), extended(~zeros)];
  const signIsOpen = open < 0 && set >= 0;
  const from = Math.max(wraps ? low : min, signIsOpen ? set + low : set);
  const to = Math.min(wraps ? high : max, signIsOpen ? open & high : open);
  if (from === to) return exactly(type, type.class === 'bool' ? from > 0 : from + 0);
  const shared = ~(-1 >>> Math.clz32(from ^ to));
  return make(type, from, to, false, ~open | (shared & ~from), set | (shared & from));
}

/** The next number at or above `x` that has 11 bits of mantissa, and is zero or a normal half. */
function roundedUp(x: number, largest: number): number {
  if (Math.abs(x) < 2 ** -14) return x > 0 ? 2 ** -14 : 0;
  if (Math.abs(x) > largest) return x > 0 ? Infinity : -largest;
  const unit = 2 ** (exponentOf(x) - 10);
  return Math.ceil(x / unit) * unit;
}

/**
 * The bounds of a result that is rounded. They are moved out to numbers that every format holds, so they stand however
 * the target rounds, fuses or flushes.
 */
export function floats(type: ScalarType, min: number, max: number, nan: boolean): Range {
  const largest = type.bits === 16 ? 65504 : 2 ** 127;
  return min <= max ? make(type, -roundedUp(-min, largest), roundedUp(max, largest), nan) : anything(type);
}

export function union(a: Range, b: Range): Range {
  if (a === b || (a.value !== undefined && Object.is(a.value, b.value))) return a;
  const [min, max] = [Math.min(a.min, b.min), Math.max(a.max, b.max)];
  return make(a.type, min, max, a.nan || b.nan, a.zeros & b.zeros, a.ones & b.ones);
}

/** The bounds of a function that only rises or falls with each operand. Zero times infinity counts as zero. */
export function corners(a: Range, b: Range, compute: (x: number, y: number) => number): [number, number] {
  const all = [compute(a.min, b.min), compute(a.min, b.max), compute(a.max, b.min), compute(a.max, b.max)];
  const numbers = all.map((x) => x || 0);
  return [Math.min(...numbers), Math.max(...numbers)];
}

/** The bounds of the absolute value. */
export function sizes({ min, max }: Range): [number, number] {
  return [Math.max(0, min, -max), Math.max(-min, max)];
}
