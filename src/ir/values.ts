/**
 * Values as the constant folder and the interpreter hold them. A 64-bit integer or an address is a `bigint`, any other number is a
 * `number` already rounded or wrapped to its type, and a composite is an array of its parts. Values are immutable.
 */
import { roundToHalf, type Scalar } from './scalars.js';
import { partCount, partType } from './type-queries.js';
import type { ScalarType, Type } from './types.js';

export {
  exponentOf,
  halfFromBits,
  halfToBits,
  LARGEST_F16,
  LARGEST_F32,
  readScalar,
  roundEven,
  roundToHalf,
  writeScalar,
} from './scalars.js';
export type { Scalar };

export type Value = Scalar | readonly Value[];

export function isInt64(type: ScalarType): boolean {
  return type.bits === 64 && type.class !== 'float';
}

/**
 * Returns the function that rounds or wraps an exact result into `type`. Its argument must have the right JavaScript
 * type.
 */
export function wrapper(type: ScalarType): (x: Scalar) => Scalar {
  return WRAPPERS[type.name] as (x: Scalar) => Scalar;
}

const WRAPPERS: Record<string, (x: never) => Scalar> = {
  bool: (x: boolean) => x,
  i8: (x: number) => (x << 24) >> 24,
  i16: (x: number) => (x << 16) >> 16,
  i32: (x: number) => x | 0,
  i64: (x: bigint | number) => BigInt.asIntN(64, BigInt(x)),
  u8: (x: number) => x & 0xff,
  u16: (x: number) => x & 0xffff,
  u32: (x: number) => x >>> 0,
  u64: (x: bigint | number) => BigInt.asUintN(64, BigInt(x)),
  f16: roundToHalf,
  f32: Math.fround,
  f64: (x: number) => x,
};

/** The number with the fewest decimal digits that rounds to `x` in a float type, such as 0.45 for 0.44999998807907104. */
export function fewestDigits(x: number, type: ScalarType): number {
  if (x === 0 || !Number.isFinite(x)) return x;
  const round = wrapper(type);
  let digits = 1;
  while (digits < 17 && round(Number(x.toPrecision(digits))) !== x) digits++;
  return Number(x.toPrecision(digits));
}

/** The value of any type in which every scalar is `n`: `true` for a bool unless `n` is 0. */
export function filledWith(type: Type, n: number): Value {
  if (type.kind === 'scalar' || type.kind === 'atomic') {
    return type.scalar.class === 'bool' ? n !== 0 : wrapper(type.scalar)(n);
  }
  if (type.kind === 'address') return BigInt(n);
  if (type.kind === 'cooperativeMatrix') return [filledWith(type.element, n)];
  if (type.kind === 'struct') return type.members.map((member) => filledWith(member.type, n));
  return new Array<Value>(partCount(type)).fill(filledWith(partType(type, 0), n));
}

/** Narrows a value whose type is known to be a scalar. */
export function asScalar(value: Value): Scalar {
  if (typeof value === 'object') throw new TypeError('this value is not a scalar');
  return value;
}

/** Narrows a value whose type is known to be a float, or an integer of at most 32 bits. */
export function asNumber(value: Value): number {
  if (typeof value !== 'number') throw new TypeError('this value is not a number');
  return value;
}

export function partsOf(value: Value): readonly Value[] {
  return value as readonly Value[];
}

/** The components of a scalar or vector. */
export function componentsOf(value: Value): readonly Scalar[] {
  return typeof value === 'object' ? (value as readonly Scalar[]) : [value];
}

export function everyScalar(value: Value, test: (x: Scalar) => boolean): boolean {
  if (typeof value !== 'object') return test(value);
  for (let i = 0; i < value.length; i++) if (!everyScalar(value[i], test)) return false;
  return true;
}

/** Whether all bits are clear, which rules out -0. */
export function isZeroValue(value: Value): boolean {
  return typeof value === 'object' ? value.every(isZeroValue) : Object.is(Number(value), 0);
}

export function isFiniteValue(value: Value): boolean {
  return typeof value === 'object' ? value.every(isFiniteValue) : typeof value !== 'number' || Number.isFinite(value);
}
