/** Packs two floats into the 16-bit halves of a word and unpacks them, both at once and without branches. */
import { Op } from '../../ir/op.js';
import { F32, I32, U32 } from '../../ir/types.js';
import { type Formula, type Term, vector } from '../operations/term.js';

/** Float32 has this many more fraction bits than float16, and an exponent field that is greater by `REBIAS`. */
const SPARE_BITS = 13;
const REBIAS = (127 - 15) << 23;
const HALF = { sign: 0x8000, leastNormal: 0x400, infinity: 0x7c00, nan: 0x7e00 };
const SINGLE_INFINITY = 0x7f800000;

/**
 * Rounds to the bits of a float16, ties to even. Adding 0.5 rounds the subnormals, since float32 values near 0.5 are as
 * far apart as those.
 */
function toHalf(x: Term): Term {
  const size = x.op(Op.abs);
  const bits = size.as(I32);
  const bias = bits
    .shr(SPARE_BITS)
    .and(1)
    .add(2 ** (SPARE_BITS - 1) - 1 - REBIAS);
  const normal = bits.add(bias).shr(SPARE_BITS).min(HALF.infinity);
  const subnormal = size.add(0.5).as(I32).and(0xffff);
  const signed = size
    .lt(2 ** -14)
    .pick(subnormal, normal)
    .or(x.as(I32).shr(16).and(HALF.sign));
  return bits.gt(SINGLE_INFINITY).pick(HALF.nan, signed);
}

/** Converts the float16 in the low 16 bits. No step has a subnormal float32, on which processors are slow. */
function fromHalf(bits: Term): Term {
  const size = bits.and(HALF.sign - 1);
  const normal = size.shl(SPARE_BITS).add(size.lt(HALF.infinity).pick(size.like(REBIAS), 2 * REBIAS));
  const subnormal = size
    .to(F32)
    .mul(2 ** -24)
    .as(I32);
  return size.lt(HALF.leastNormal).pick(subnormal, normal).or(bits.and(HALF.sign).shl(16)).as(F32);
}

function join(pair: Term): Term {
  const [low, high] = pair.parts();
  return low.and(0xffff).or(high.shl(16)).as(U32);
}

/** Shifts each half of the word to the top of a component and back down, which zero-extends or sign-extends it. */
const split = (word: Term): Term => vector(word.shl(16), word).shr(16).as(I32);

const pack =
  (least: number, scale: number): Formula =>
  (v) =>
    join(v.op(Op.clamp, least, 1).mul(scale).op(Op.roundEven).to(I32));

export const PAIRS: Partial<Record<Op, Formula>> = {
  [Op.packHalf2x16]: (v) => join(toHalf(v)),
  [Op.packUnorm2x16]: pack(0, 0xffff),
  [Op.packSnorm2x16]: pack(-1, 0x7fff),
  [Op.unpackHalf2x16]: (word) => fromHalf(split(word)),
  [Op.unpackUnorm2x16]: (word) => split(word).to(F32).div(0xffff),
  [Op.unpackSnorm2x16]: (word) => split(word.as(I32)).to(F32).div(0x7fff).max(-1),
};
