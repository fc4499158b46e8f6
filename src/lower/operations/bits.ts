/** Lowers bit counts, bit searches and bit fields on 32-bit words, component by component and without branches. */

import type { Capability } from '../../features/capabilities.js';
import { Op } from '../../ir/op.js';
import { isInteger, scalarOf } from '../../ir/type-queries.js';
import { F32, I32, U32 } from '../../ir/types.js';
import type { Lowering, Lowerings } from './lowering.js';
import { expansion, type Formula, routine, type Term } from './term.js';

/** Makes a lowering that applies to 32-bit integers only. Other widths are turned into words first. */
export function onWords(unless: Capability, formula: Formula): Lowering {
  const expand = expansion(formula);
  return {
    unless,
    expand: (b, inst, ...args) => {
      const scalar = scalarOf(inst.type);
      return scalar.bits === 32 && isInteger(scalar) ? expand(b, inst, ...args) : undefined;
    },
  };
}

function unsigned(formula: Formula): Formula {
  return (x) => formula(x.to(U32)).to(x.scalar);
}

/** Sums adjacent bits, then pairs, then nibbles. The multiplication adds up the four bytes in the top one. */
const bitCount = routine('bit_count', ['x'], (x) => {
  const pairs = x.sub(x.shr(1).and(0x55555555));
  const nibbles = pairs.and(0x33333333).add(pairs.shr(2).and(0x33333333));
  return nibbles.add(nibbles.shr(4)).and(0x0f0f0f0f).mul(0x01010101).shr(24);
});

/** Swaps adjacent bits, then adjacent pairs, and so on. */
const bitReverse = routine('bit_reverse', ['x'], (x) => {
  const halves = [0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff].reduce((bits, mask, i) => {
    const width = 1 << i;
    return bits.shr(width).and(mask).or(bits.and(mask).shl(width));
  }, x);
  return halves.shr(16).or(halves.shl(16));
});

/** The exponent of the word as a float, and -1 for zero. Its conversion must not round up to a power of two. */
function exponent(x: Term): Term {
  return x.to(F32).as(I32).shr(23).sub(127).max(-1);
}

const findLsb = routine('find_lsb', ['x'], (x) => exponent(x.and(x.neg())));

/** Clearing the bit below the highest set bit keeps the conversion from rounding up to a power of two. */
const findMsb = routine('find_msb', ['x'], (x) => exponent(x.and(x.shr(1).not())));

/** Computes 32 - `count`, modulo 32 so that a count of 0 does not cause a shift by 32. */
function headroom(count: Term): Term {
  return count.like(32).sub(count).and(31);
}

/** Shifts the field to the top of the word and back down, which zero-extends or sign-extends it. */
const bitfieldExtract: Formula = (x, offset, count) =>
  count.eq(0).pick(0, x.shl(headroom(offset.add(count))).shr(headroom(count)));

const bitfieldInsert: Formula = (base, part, offset, count) => {
  const start = offset.and(31);
  const ones = count.eq(0).pick(0, count.like(-1).shr(headroom(count)));
  return base.xor(base.xor(part.shl(start)).and(ones.shl(start).to(base.scalar)));
};

export const BIT_LOWERINGS: Lowerings = {
  [Op.bitCount]: onWords('bitCount', unsigned(bitCount)),
  [Op.bitReverse]: onWords('bitReverse', unsigned(bitReverse)),
  [Op.findLsb]: onWords('findLsb', unsigned(findLsb)),
  // The highest bit that differs from the sign is the highest one of the complement.
  [Op.findMsb]: onWords('findMsb', (x) => unsigned(findMsb)(x.scalar === I32 ? x.xor(x.shr(31)) : x)),
  [Op.bitfieldExtract]: onWords('bitfieldExtract', bitfieldExtract),
  [Op.bitfieldInsert]: onWords('bitfieldInsert', bitfieldInsert),
};
