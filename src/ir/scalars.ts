/** Scalars as bits in memory, and the rounding of halves. This file imports nothing, since `tepui/runtime` uses it. */

export type Scalar = number | bigint | boolean;

/** The largest finite numbers. */
export const LARGEST_F16 = 65504;
export const LARGEST_F32 = 3.4028234663852886e38;

const view = new DataView(new ArrayBuffer(8));

export function roundEven(x: number): number {
  const rounded = Math.round(x);
  return rounded - x === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

/** The exponent `e` for which `2 ** e <= |x| < 2 ** (e + 1)`; `x` is finite and not zero. */
export function exponentOf(x: number): number {
  view.setFloat64(0, x);
  const biased = (view.getUint16(0) >> 4) & 0x7ff;
  return biased === 0 ? exponentOf(x * 2 ** 64) - 64 : biased - 1023;
}

export function roundToHalf(x: number): number {
  if (x === 0 || !Number.isFinite(x)) return x;
  const unit = 2 ** (Math.max(exponentOf(x), -14) - 10);
  const rounded = roundEven(x / unit) * unit;
  return Math.abs(rounded) > LARGEST_F16 ? x * Infinity : rounded;
}

export function halfToBits(x: number): number {
  if (Number.isNaN(x)) return 0x7e00;
  const sign = x < 0 || Object.is(x, -0) ? 0x8000 : 0;
  const size = Math.abs(roundToHalf(x));
  if (size === Infinity) return sign | 0x7c00;
  if (size < 2 ** -14) return sign | (size * 2 ** 24);
  const exponent = exponentOf(size);
  return sign | ((exponent + 15) << 10) | (size * 2 ** (10 - exponent) - 1024);
}

export function halfFromBits(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent === 31) return fraction ? Number.NaN : sign * Infinity;
  return sign * (exponent ? 1024 + fraction : fraction) * 2 ** (Math.max(exponent, 1) - 25);
}

interface Codec<T> {
  read(bytes: DataView, at: number): T;
  write(bytes: DataView, at: number, x: T): void;
}

const CODECS: Record<string, Codec<Scalar>> = {
  bool: { read: (m, at) => m.getUint32(at, true) !== 0, write: (m, at, x) => m.setUint32(at, Number(x), true) },
  i8: { read: (m, at) => m.getInt8(at), write: (m, at, x: number) => m.setInt8(at, x) },
  i16: { read: (m, at) => m.getInt16(at, true), write: (m, at, x: number) => m.setInt16(at, x, true) },
  i32: { read: (m, at) => m.getInt32(at, true), write: (m, at, x: number) => m.setInt32(at, x, true) },
  i64: { read: (m, at) => m.getBigInt64(at, true), write: (m, at, x: bigint) => m.setBigInt64(at, x, true) },
  u8: { read: (m, at) => m.getUint8(at), write: (m, at, x: number) => m.setUint8(at, x) },
  u16: { read: (m, at) => m.getUint16(at, true), write: (m, at, x: number) => m.setUint16(at, x, true) },
  u32: { read: (m, at) => m.getUint32(at, true), write: (m, at, x: number) => m.setUint32(at, x, true) },
  u64: { read: (m, at) => m.getBigUint64(at, true), write: (m, at, x: bigint) => m.setBigUint64(at, x, true) },
  f16: {
    read: (m, at) => halfFromBits(m.getUint16(at, true)),
    write: (m, at, x: number) => m.setUint16(at, halfToBits(x), true),
  },
  f32: { read: (m, at) => m.getFloat32(at, true), write: (m, at, x: number) => m.setFloat32(at, x, true) },
  f64: { read: (m, at) => m.getFloat64(at, true), write: (m, at, x: number) => m.setFloat64(at, x, true) },
};

/** Reads a scalar from little-endian memory. */
export function readScalar(bytes: DataView, at: number, type: { readonly name: string }): Scalar {
  return CODECS[type.name].read(bytes, at);
}

export function writeScalar(bytes: DataView, at: number, type: { readonly name: string }, x: Scalar): void {
  CODECS[type.name].write(bytes, at, x);
}
