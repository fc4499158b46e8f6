/** The bounds and known bits of what operations give on bools, and on integers of up to 32 bits. */
import { Op } from '../ir/op.js';
import type { ScalarType } from '../ir/types.js';
import { corners, exactly, integers, type Range, sizes, type Transfers, union } from './range.js';

const bits = (type: ScalarType, zeros: number, ones: number): Range => integers(type, -Infinity, Infinity, zeros, ones);

/** How many bits are set below the lowest clear one. */
function trailingOnes(mask: number): number {
  return mask === -1 ? 32 : 31 - Math.clz32(~mask & (mask + 1));
}

const lowMask = (count: number): number => (count > 31 ? -1 : ~(-1 << count));

/** A carry only travels up, so the low bits of a sum or a product follow from the low bits of the operands. */
function ring(compute: (x: number, y: number) => number, low = compute): NonNullable<Transfers[Op]> {
  return (type, a, b) => {
    const known = lowMask(trailingOnes((a.zeros | a.ones) & (b.zeros | b.ones)));
    const ones = low(a.ones, b.ones) & known;
    const factors = low === compute ? 0 : lowMask(trailingOnes(a.zeros) + trailingOnes(b.zeros));
    return integers(type, ...corners(a, b, compute), (known & ~ones) | factors, ones);
  };
}

const subtract = ring((x, y) => x - y);

/** A count that may be out of range gives whatever the target likes. */
function shift(sign: number, known: (a: Range, count: number) => [number, number]): Transfers[Op] {
  return (type, a, count) => {
    if (count.max >= type.bits) return undefined;
    const bounds = corners(a, count, (x, n) => Math.floor(x * 2 ** (sign * n)));
    if (count.min === count.max) return integers(type, ...bounds, ...known(a, count.min));
    return integers(type, ...bounds, sign > 0 ? lowMask(trailingOnes(a.zeros) + count.min) : 0);
  };
}

const search: Transfers[Op] = (type, a) => integers(type, a.min > 0 ? 0 : -1, type.bits - 1);

export const INTEGER_TRANSFERS: Transfers = {
  [Op.neg]: (type, a) => subtract(type, exactly(type, 0), a),
  [Op.add]: ring((x, y) => x + y),
  [Op.sub]: subtract,
  [Op.mul]: ring((x, y) => x * y, Math.imul),
  [Op.div]: (type, a, b) => (b.min > 0 ? integers(type, ...corners(a, b, (x, y) => Math.trunc(x / y))) : undefined),
  // GLSL leaves the remainder of a negative number open, and drivers differ on its sign.
  [Op.rem]: (type, a, b) => (b.min > 0 && a.min >= 0 ? integers(type, 0, Math.min(a.max, b.max - 1)) : undefined),
  [Op.mod]: (type, a, b) => (b.min > 0 && a.min >= 0 ? integers(type, 0, Math.min(a.max, b.max - 1)) : undefined),
  [Op.abs]: (type, a) => integers(type, ...sizes(a)),
  [Op.sign]: (type, a) => integers(type, Math.sign(a.min), Math.sign(a.max)),
  [Op.min]: (type, a, b) => integers(type, ...corners(a, b, Math.min), union(a, b).zeros),
  [Op.max]: (type, a, b) => integers(type, ...corners(a, b, Math.max), union(a, b).zeros),
  [Op.not]: (type, a) => (type.class === 'bool' ? undefined : bits(type, a.ones, a.zeros)),
  [Op.and]: (type, a, b) => {
    const max = Math.min(a.min < 0 ? Infinity : a.max, b.min < 0 ? Infinity : b.max);
    return integers(type, 0, max, a.zeros | b.zeros, a.ones & b.ones);
  },
  [Op.or]: (type, a, b) => bits(type, a.zeros & b.zeros, a.ones | b.ones),
  [Op.xor]: (type, a, b) =>
    bits(type, (a.zeros & b.zeros) | (a.ones & b.ones), (a.zeros & b.ones) | (a.ones & b.zeros)),
  [Op.shl]: shift(1, (a, n) => [(a.zeros << n) | lowMask(n), a.ones << n]),
  [Op.shr]: shift(-1, (a, n) => (a.type.class === 'int' ? [a.zeros >> n, a.ones >> n] : [a.zeros >>> n, a.ones >>> n])),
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
