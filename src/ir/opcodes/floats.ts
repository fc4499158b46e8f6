/** Floating-point functions, computed in doubles and rounded once, and the packing of floats into words. */
import { Op } from '../op.js';
import { withScalar } from '../type-queries.js';
import { F32, I32, type ScalarType, type Type, U32, vectorOf } from '../types.js';
import { asNumber, exponentOf, halfFromBits, halfToBits, roundEven, roundToHalf } from '../values.js';
import { componentwise, FLOATS, fixed, following, isOf, type OpInfo, single, toBools, uniform } from './info.js';
import { Trait } from './traits.js';

type Unary<Result> = (x: number) => Result;

const CHEAP = Trait.floatFunction;
const EXACT = CHEAP | Trait.exact;
const COSTLY = CHEAP | Trait.costly;
const TRANSCENDENTAL = COSTLY | Trait.transcendental;

function unary(traits: Trait, compute: Unary<number>, defined?: Unary<boolean>): OpInfo {
  return componentwise<1>(
    uniform(FLOATS, 1),
    { float: (x) => compute(x) },
    { traits, defined: defined && { float: defined } },
  );
}

function saturate(x: number): number {
  return x > 0 ? Math.min(x, 1) : 0;
}

function smoothstep(low: number, high: number, x: number): number {
  const t = saturate((x - low) / (high - low));
  return t * t * (3 - 2 * t);
}

/** Returns `x * 2 ** exponent`. It takes three steps, since the power alone may overflow or underflow. */
function scale(x: number, exponent: number): number {
  const bounded = Math.max(-3000, Math.min(exponent, 3000));
  const third = Math.trunc(bounded / 3);
  return x * 2 ** third * 2 ** third * 2 ** (bounded - 2 * third);
}

/** A subnormal product is flushed to zero, as GPUs do, even if it would round up to a normal number. */
function ldexp(x: number, exponent: number, { bits }: ScalarType): number {
  if (x === 0 || !Number.isFinite(x)) return x;
  return exponentOf(x) + exponent < (bits === 16 ? -14 : bits === 32 ? -126 : -1022) ? x * 0 : scale(x, exponent);
}

/**
 * Rounds to float16, and flushes subnormal results to zero. SPIR-V's `OpQuantizeToF16` allows either zero; this keeps
 * the sign.
 */
function quantizeToF16(x: number): number {
  return Math.abs(x) < 2 ** -14 ? x * 0 : roundToHalf(x);
}

function frexpExponent(x: number): number {
  return x === 0 || !Number.isFinite(x) ? 0 : exponentOf(x) + 1;
}

function toInts(shape: Type): Type {
  return withScalar(shape, I32);
}

/** How a float becomes a field of a word, and comes back. The first component is in the lowest bits. */
interface Encoding {
  components: number;
  encode: Unary<number>;
  decode: Unary<number>;
}

function unorm(components: number): Encoding {
  const scale = 2 ** (32 / components) - 1;
  return { components, encode: (x) => roundEven(Math.fround(saturate(x) * scale)), decode: (bits) => bits / scale };
}

function snorm(components: number): Encoding {
  const scale = 2 ** (32 / components - 1) - 1;
  return {
    components,
    encode: (x) => roundEven(Math.fround(Math.max(-1, Math.min(x, 1)) * scale)),
    decode: (bits) => Math.max(-1, (bits > scale ? bits - 2 * (scale + 1) : bits) / scale),
  };
}

const FLOAT16: Encoding = { components: 2, encode: halfToBits, decode: halfFromBits };

function pack({ components, encode }: Encoding): OpInfo {
  const width = 32 / components;
  const field = (x: number, component: number): number => (encode(x) & (2 ** width - 1)) << (component * width);
  return {
    ...fixed([vectorOf(F32, components)], U32),
    traits: Trait.pack,
    evaluator: () => (args) =>
      (args[0] as number[]).reduce((word, x, component) => word | field(x, component), 0) >>> 0,
  };
}

function unpack({ components, decode }: Encoding): OpInfo {
  const width = 32 / components;
  const field = (word: number, component: number): number =>
    Math.fround(decode((word >>> (component * width)) & (2 ** width - 1)));
  return {
    ...fixed([U32], vectorOf(F32, components)),
    evaluator: () => (args) =>
      Array.from({ length: components }, (_, component) => field(asNumber(args[0]), component)),
  };
}

export const FLOAT_FUNCTIONS = {
  [Op.floor]: unary(EXACT, Math.floor),
  [Op.ceil]: unary(EXACT, Math.ceil),
  [Op.trunc]: unary(EXACT, Math.trunc),
  [Op.roundEven]: unary(EXACT, roundEven),
  [Op.fract]: unary(CHEAP, (x) => x - Math.floor(x)),
  [Op.saturate]: unary(EXACT | Trait.bound, saturate),
  [Op.mix]: componentwise<3>(uniform(FLOATS, 3), { float: (a, b, t) => a * (1 - t) + b * t }, { traits: CHEAP }),
  [Op.step]: componentwise<2>(uniform(FLOATS, 2), { float: (edge, x) => (x < edge ? 0 : 1) }, { traits: EXACT }),
  /** The usual formula also applies if `low > high`. GLSL leaves that case undefined, but shaders rely on it. */
  [Op.smoothstep]: componentwise<3>(
    uniform(FLOATS, 3),
    { float: smoothstep },
    { traits: COSTLY, defined: { float: (low, high) => low !== high } },
  ),
  /** A target may or may not fuse the multiplication and the addition. */
  [Op.fma]: componentwise<3>(
    uniform(FLOATS, 3),
    { float: (a, b, c) => a * b + c },
    { traits: CHEAP, commutative: true },
  ),
  [Op.sqrt]: unary(COSTLY, Math.sqrt, (x) => x >= 0),
  [Op.inverseSqrt]: unary(
    COSTLY,
    (x) => 1 / Math.sqrt(x),
    (x) => x > 0,
  ),
  [Op.pow]: componentwise<2>(
    uniform(FLOATS, 2),
    { float: (x, y) => x ** y },
    { traits: TRANSCENDENTAL, defined: { float: (x, y) => x > 0 || (x === 0 && y > 0) } },
  ),
  [Op.exp]: unary(TRANSCENDENTAL, Math.exp),
  [Op.exp2]: unary(TRANSCENDENTAL, (x) => 2 ** x),
  [Op.log]: unary(TRANSCENDENTAL, Math.log, (x) => x > 0),
  [Op.log2]: unary(TRANSCENDENTAL, Math.log2, (x) => x > 0),
  [Op.sin]: unary(TRANSCENDENTAL, Math.sin),
  [Op.cos]: unary(TRANSCENDENTAL, Math.cos),
  [Op.tan]: unary(TRANSCENDENTAL, Math.tan),
  [Op.asin]: unary(TRANSCENDENTAL, Math.asin, (x) => Math.abs(x) <= 1),
  [Op.acos]: unary(TRANSCENDENTAL, Math.acos, (x) => Math.abs(x) <= 1),
  [Op.atan]: unary(TRANSCENDENTAL, Math.atan),
  [Op.atan2]: componentwise<2>(
    uniform(FLOATS, 2),
    { float: (y, x) => Math.atan2(y, x) },
    { traits: TRANSCENDENTAL, defined: { float: (y, x) => y !== 0 || x !== 0 } },
  ),
  [Op.sinh]: unary(TRANSCENDENTAL, Math.sinh),
  [Op.cosh]: unary(TRANSCENDENTAL, Math.cosh),
  [Op.tanh]: unary(TRANSCENDENTAL, Math.tanh),
  [Op.asinh]: unary(TRANSCENDENTAL, Math.asinh),
  [Op.acosh]: unary(TRANSCENDENTAL, Math.acosh, (x) => x >= 1),
  [Op.atanh]: unary(TRANSCENDENTAL, Math.atanh, (x) => Math.abs(x) < 1),
  [Op.radians]: unary(CHEAP, (x) => x * (Math.PI / 180)),
  [Op.degrees]: unary(CHEAP, (x) => x * (180 / Math.PI)),
  [Op.isNan]: componentwise<1>(uniform(FLOATS, 1, toBools), { float: (x) => Number.isNaN(x) }),
  [Op.isInf]: componentwise<1>(uniform(FLOATS, 1, toBools), { float: (x) => Math.abs(x) === Infinity }),
  [Op.ldexp]: componentwise<2>(
    following(
      (first) => isOf(first, FLOATS),
      (first) => [toInts(first)],
    ),
    { float: ldexp },
    { defined: { float: (_, exponent, { bits }) => exponent <= (bits === 16 ? 16 : bits === 32 ? 128 : 1024) } },
  ),
  [Op.frexpMantissa]: unary(Trait.exact, (x) => scale(x, -frexpExponent(x)), Number.isFinite),
  [Op.frexpExponent]: componentwise<1>(
    uniform(FLOATS, 1, toInts),
    { float: frexpExponent },
    { defined: { float: Number.isFinite } },
  ),
  [Op.quantizeToF16]: componentwise<1>(
    single((first) => isOf(first, FLOATS) && first.scalar === F32),
    { float: quantizeToF16 },
  ),

  [Op.packUnorm4x8]: pack(unorm(4)),
  [Op.packSnorm4x8]: pack(snorm(4)),
  [Op.packUnorm2x16]: pack(unorm(2)),
  [Op.packSnorm2x16]: pack(snorm(2)),
  [Op.packHalf2x16]: pack(FLOAT16),
  [Op.unpackUnorm4x8]: unpack(unorm(4)),
  [Op.unpackSnorm4x8]: unpack(snorm(4)),
  [Op.unpackUnorm2x16]: unpack(unorm(2)),
  [Op.unpackSnorm2x16]: unpack(snorm(2)),
  [Op.unpackHalf2x16]: unpack(FLOAT16),
} satisfies Partial<Record<Op, OpInfo>>;
