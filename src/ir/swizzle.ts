/** A swizzle keeps its lanes in its immediate, two bits each. Its type says how many there are. */
import { laneCount } from './type-queries.js';
import type { Type } from './types.js';

interface Swizzle {
  readonly imm: number;
  readonly type: Type;
}

export function packLanes(lanes: readonly number[]): number {
  let packed = 0;
  for (let i = 0; i < lanes.length; i++) packed |= lanes[i] << (2 * i);
  return packed;
}

export function laneAt(packed: number, position: number): number {
  return (packed >> (2 * position)) & 3;
}

export function swizzleLanes(swizzle: Swizzle): number[] {
  const lanes: number[] = [];
  for (let i = 0; i < laneCount(swizzle.type); i++) lanes.push(laneAt(swizzle.imm, i));
  return lanes;
}

export function swizzleLetters(swizzle: Swizzle): string {
  let letters = '';
  for (let i = 0; i < laneCount(swizzle.type); i++) letters += 'xyzw'[laneAt(swizzle.imm, i)];
  return letters;
}
