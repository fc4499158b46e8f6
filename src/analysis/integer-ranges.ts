/** The transfer functions of range analysis for bools and for integers of up to 32 bits: bounds and known bits. */
import { Op } from '../ir/op.js';
import type { ScalarType } from '../ir/types.js';
import { extreme, greatestSize, integers, leastSize, type Range, type Transfer, type Transfers } from './range.js';

const bits = (type: ScalarType, zeros: number, ones: number): Range => integers(type, -Infinity, Infinity, zeros, ones);

/** How many bits are set below the lowest clear one. */
function trailingOnes(mask: number): number {
  return mask === -1 ? 32 : 31 - Math.clz32(~mask & (mask + 1));
}

const lowMask = (count: number): number => (count > 31 ? -1 : ~(-1 << count));

/** A carry only travels up, so the low bits of a sum or a product follow from the low bits of the operands. */
const knownInBoth = (a: Range, b: Range): number => lowMask(trailingOnes((a.zeros | a.ones) & (b.zeros | b.ones)));

const product = (x: number, y: number): number => x * y;
const quotient = (x: number, y: number): number => Math.trunc(x / y);
const doubled = (x: number, times: number): number => x * ((1 << times) >>> 0);
const halved = (x: number, times: number): number => Math.floor(x / ((1 << times) >>> 0));

function byCorners(type: ScalarType, f: typeof product, a: Range, b: Range, zeros = 0, ones = 0): Range {
  return integers(type, extreme(Math.min, f, a, b), extreme(Math.max, f, a, b), zeros, ones);
}

/** Builds the range of a sum or difference, whose `known` bits are those of `sum`. */
function summed(type: ScalarType, min: number, max: number, known: number, sum: number): Range {
  return integers(type, min, max, known & ~sum, known & sum);
}

// GLSL leaves the remainder of a negative number open, and drivers differ on its sign.
const remainder: Transfer = (type, a, b) =>
  b.min > 0 && a.min >= 0 ? integers(type, 0, Math.min(a.max, b.max - 1)) : undefined;

const search: Transfer = (type, a) => integers(type, a.min > 0 ? 0 : -1, type.bits - 1);

export const INTEGER_TRANSFERS: Transfers = {
  [Op.neg]: (type, a) => summed(type, -a.max, -a.min, knownInBoth(a, a), -a.ones),
  [Op.add]: (type, a, b) => summed(type, a.min + b.min, a.max + b.max, knownInBoth(a, b), a.ones + b.ones),
  [Op.sub]: (type, a, b) => summed(type, a.min - b.max, a.max - b.min, knownInBoth(a, b), a.ones - b.ones),
  [Op.mul]: (type, a, b) => {
    const known = knownInBoth(a, b);
    const ones = Math.imul(a.ones, b.ones) & known;
    const factors = lowMask(trailingOnes(a.zeros) + trailingOnes(b.zeros));
    return byCorners(type, product, a, b, (known & ~ones) | factors, ones);
  },
  [Op.div]: (type, a, b) => (b.min > 0 ? byCorners(type, quotient, a, b) : undefined),
  [Op.rem]: remainder,
  [Op.mod]: remainder,
  [Op.abs]: (type, a) => integers(type, leastSize(a), greatestSize(a)),
  [Op.sign]: (type, a) => integers(type, Math.sign(a.min), Math.sign(a.max)),
  [Op.min]: (type, a, b) => integers(type, Math.min(a.min, b.min), Math.min(a.max, b.max), a.zeros & b.zeros),
  [Op.max]: (type, a, b) => integers(type, Math.max(a.min, b.min), Math.max(a.max, b.max), a.zeros & b.zeros),
  [Op.not]: (type, a) => (type.class === 'bool' ? integers(type, 1 - a.max, 1 - a.min) : bits(type, a.ones, a.zeros)),
  [Op.and]: (type, a, b) => {
    const max = Math.min(a.min < 0 ? Infinity : a.max, b.min < 0 ? Infinity : b.max);
    return integers(type, 0, max, a.zeros | b.zeros, a.ones & b.ones);
  },
  [Op.or]: (type, a, b) => bits(type, a.zeros & b.zeros, a.ones | b.ones),
  [Op.xor]: (type, a, b) =>
    bits(type, (a.zeros & b.zeros) | (a.ones & b.ones), (a.zeros & b.ones) | (a.ones & b.zeros)),
  // A shift by a count that may be out of range has an undefined result.
  [Op.shl]: (type, a, b) => {
    if (b.max >= type.bits) return undefined;
    if (b.min < b.max) return byCorners(type, doubled, a, b, lowMask(trailingOnes(a.zeros) + b.min));
    return byCorners(type, doubled, a, b, (a.zeros << b.min) | lowMask(b.min), a.ones << b.min);
  },
  [Op.shr]: (type, a, b) => {
    if (b.max >= type.bits) return undefined;
    if (b.min < b.max) return byCorners(type, halved, a, b);
    if (type.class === 'int') return byCorners(type, halved, a, b, a.zeros >> b.min, a.ones >> b.min);
    return byCorners(type, halved, a, b, a.zeros >>> b.min, a.ones >>> b.min);
  },
  [Op.bitCount]: (type) => integers(type, 0, type.bits),
  [Op.findLsb]: search,
  [Op.findMsb]: search,
  [Op.bitfieldExtract]: (type, _, offset, count) => {
    if (offset.max + count.max > type.bits) return undefined;
    const half = 2 ** Math.max(0, count.max - 1);
    return type.class === 'int' ? integers(type, -half, half - 1) : integers(type, 0, 2 ** count.max - 1);
  },
  [Op.addCarry]: (type, a, b) => integers(type, 0, Number(a.max + b.max >= 2 ** type.bits)),
  [Op.subBorrow]: (type, a, b) => integers(type, 0, Number(a.min < b.max)),
  [Op.convert]: (type, a) => {
    if (type.class === 'bool' || a.nan) return undefined;
    const keepsBits = a.type.class !== 'float';
    return integers(type, Math.trunc(a.min), Math.trunc(a.max), keepsBits ? a.zeros : 0, keepsBits ? a.ones : 0);
  },
  [Op.bitcast]: (type, a) => (a.type.class === 'float' ? undefined : integers(type, a.min, a.max, a.zeros, a.ones)),
};
