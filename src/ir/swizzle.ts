/** The encoding of swizzles. The immediate holds two bits for each component, and the result type gives the count. */
import { componentCount } from './type-queries.js';
import type { Type } from './types.js';

interface Swizzle {
  readonly imm: number;
  readonly type: Type;
}

export function packSwizzle(components: readonly number[]): number {
  let packed = 0;
  for (let i = 0; i < components.length; i++) packed |= components[i] << (2 * i);
  return packed;
}

export function swizzleAt(packed: number, position: number): number {
  return (packed >> (2 * position)) & 3;
}

/** The swizzle `xyzw`. */
export const IN_ORDER = 0b11100100;

/** Whether the first `count` components of a swizzle stay where they are. */
export function isInOrder(packed: number, count: number): boolean {
  return ((packed ^ IN_ORDER) & ((1 << (2 * count)) - 1)) === 0;
}

/** The one swizzle that does what `inner` and then `outer`, which has `count` components, do. */
export function composeSwizzles(inner: number, outer: number, count: number): number {
  let packed = 0;
  for (let i = 0; i < count; i++) packed |= swizzleAt(inner, swizzleAt(outer, i)) << (2 * i);
  return packed;
}

export function unpackSwizzle(swizzle: Swizzle): number[] {
  const components: number[] = [];
  for (let i = 0; i < componentCount(swizzle.type); i++) components.push(swizzleAt(swizzle.imm, i));
  return components;
}

export function swizzleLetters(swizzle: Swizzle): string {
  let letters = '';
  for (let i = 0; i < componentCount(swizzle.type); i++) letters += 'xyzw'[swizzleAt(swizzle.imm, i)];
  return letters;
}
