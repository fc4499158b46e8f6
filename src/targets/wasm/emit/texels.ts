/** The two steps of a bilinear filter that WebAssembly can do in fewer instructions than the IR can say. */
import type { Inst } from '../../../ir/nodes.js';
import { TEXEL_INTRINSICS } from '../../../ir/opcodes/texel-intrinsics.js';
import { ROUNDER } from './arithmetic.js';
import { i32, Simd, simd, ValueType } from './encoding.js';
import { gather, startOf } from './memory.js';
import { leavesOf, type MemoryRef, type Value } from './places.js';
import { LANES, type Word } from './word.js';

/** The weight that means 1. A byte times 3, and then times the float nearest to 1/765, is the byte divided by 255. */
const WHOLE = 3 * 2 ** 13;
const SCALE = Math.fround(1 / 765) / 2 ** 13;

/** The low half of each word of the first operand, and the high half of each word of the second. */
const HALVES = LANES.flatMap((lane) => [0, 1, 18, 19].map((byte) => 4 * lane + byte));

function loadSquare(place: MemoryRef, pitch: Word): Word[] {
  const [first] = leavesOf(place.type);
  const pair = [first, { ...first, offset: 4 }];
  const upper = LANES.map((lane) => startOf(place, lane));
  const step = pitch.shl(2);
  const lower = upper.map(([address, offset], lane) => [address.add(step.lane(lane)), offset] as const);
  return [...gather(place, upper, pair), ...gather(place, lower, pair)];
}

/** For each channel: its byte of the left texel in the low half of a word, and that of the right one in the high half. */
function paired(left: Word, right: Word): Word[] {
  return [left.shuffleBytes(HALVES, right.shl(16)), left.shr(16).shuffleBytes(HALVES, right)].flatMap((both) => [
    both.and(0x00ff00ff),
    both.emitter.derive(ValueType.v128, [both], () => [both.vector, i32(8), simd(Simd.i16ShrU)], false),
  ]);
}

function blendBytes([a, b, c, d]: readonly Word[], alongX: Word, alongY: Word): Word[] {
  const { emitter } = alongX;
  const rounded = alongX.fmul(WHOLE).fadd(ROUNDER);
  const weights = rounded.shl(16).add(emitter.float(ROUNDER).add(WHOLE).sub(rounded));
  const [upper, lower] = [paired(a, b), paired(c, d)].map((row) => row.map((pair) => pair.op(Simd.i16Dot, weights)));
  return upper.map((top, i) =>
    lower[i].sub(top).op(Simd.convertS).fmul(alongY).fadd(top.op(Simd.convertS)).fmul(SCALE),
  );
}

/** Writes one of these intrinsics, or returns undefined for any other. */
export function texelIntrinsic({ intrinsicRow }: Inst, operands: readonly Value[]): Word[] | undefined {
  const [first, [second] = [], [third] = []] = operands as Word[][];
  if (intrinsicRow === TEXEL_INTRINSICS.loadSquare) return loadSquare(operands[0] as MemoryRef, second);
  return intrinsicRow === TEXEL_INTRINSICS.blendBytes ? blendBytes(first, second, third) : undefined;
}
