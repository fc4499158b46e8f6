/**
 * Pointers, as addresses. No access leaves its variable: an index past a fixed length means the last part, and one past
 * the end of a buffer leads to the zeros at address 0, where nothing is written.
 */
import { getOrInsert } from '../../../ir/collections.js';
import { type Layout, layoutOf, partLayout } from '../../../ir/layout.js';
import { partCount, partType } from '../../../ir/type-queries.js';
import type { ScalarType, Type } from '../../../ir/types.js';
import { quotient } from './arithmetic.js';
import type { Emitter, Word } from './word.js';

export enum Memory {
  /** Each lane has a copy of its own. The copies are interleaved, so that one scalar of all four is a vector. */
  frame,
  workgroup,
  /** Nothing writes it during a job. */
  uniform,
  /** Other threads use it too. */
  storage,
}

/** A typed address, which may differ between lanes. */
export interface MemoryRef {
  readonly type: Type;
  readonly layout: Layout;
  readonly memory: Memory;
  readonly address: Word;
  /** A constant that is added to the address. */
  readonly offset: number;
  /** The lanes whose indices are within their buffer. */
  readonly inside: Word;
  /** The size of the buffer, in bytes. */
  readonly size?: Word;
  /** If `holds`, lane 0 is at `first` and each other lane `step` bytes after the one before. */
  readonly run?: { readonly first: Word; readonly step: number; readonly holds: Word };
}

/** A value of the IR: its words, or if it has many, where they lie. */
export type Value = Word[] | MemoryRef;

const MOST_WORDS = 64;

const layouts = new WeakMap<Type, Layout>();

/** The layout of a type with no gaps. */
export function tightLayout(type: Type): Layout {
  return getOrInsert(layouts, type, () => layoutOf(type, 'scalar'));
}

export const wordCount = (type: Type): number => tightLayout(type).size / 4;
export const isLarge = (type: Type): boolean => wordCount(type) > MOST_WORDS;

/** The scalar of each word of a value, and its offset by a layout. */
export function leavesOf(type: Type, layout = tightLayout(type), start = 0, leaves: Leaf[] = []): Leaf[] {
  if (type.kind === 'scalar') leaves.push({ scalar: type, offset: start });
  for (let i = 0, count = partCount(type); i < count; i++) {
    const part = partLayout(layout, i);
    leavesOf(partType(type, i), part.layout, start + part.offset, leaves);
  }
  return leaves;
}

export interface Leaf {
  readonly scalar: ScalarType;
  readonly offset: number;
}

export function refAt(
  memory: Memory,
  type: Type,
  address: Word,
  offset: number,
  layout = tightLayout(type),
): MemoryRef {
  return { type, layout, memory, address, offset, inside: address.emitter.int(-1) };
}

/** Allocates room for a variable in the frame, and returns its offset. */
export const reserve = (emitter: Emitter, type: Type): number => emitter.reserve(wordCount(type));

export function inFrame(emitter: Emitter, type: Type, offset = reserve(emitter, type)): MemoryRef {
  return refAt(Memory.frame, type, emitter.parameter(0), offset);
}

/** By how much the offsets of a layout are stretched, to make room for the copies of other lanes. */
export function scaleOf({ memory, address }: MemoryRef): number {
  return memory === Memory.frame ? 4 * address.emitter.quads : 1;
}

/** One scalar of a variable in the frame, counted through all its parts. */
export function scalarAt(place: MemoryRef, index: number): MemoryRef {
  const { scalar, offset } = leavesOf(place.type)[index];
  return { ...place, type: scalar, layout: tightLayout(scalar), offset: place.offset + scaleOf(place) * offset };
}

/** The length of the runtime-sized array that ends a buffer. */
export function lengthOf({ size, offset, layout }: MemoryRef): Word {
  const bytes = (size as Word).max(offset).sub(offset);
  return quotient(bytes, bytes.emitter.int(layout.stride));
}

export function partAt(place: MemoryRef, index: Word): MemoryRef {
  const { type, layout, address, offset, inside, memory } = place;
  const scale = scaleOf(place);
  const count = partCount(type);
  if (index.bits !== undefined && count > 0) {
    const at = Math.min(index.bits >>> 0, count - 1);
    const part = partLayout(layout, at);
    return { ...place, type: partType(type, at), layout: part.layout, offset: offset + scale * part.offset };
  }
  const stride = scale * layout.stride;
  const length = count > 0 ? index.emitter.int(count) : lengthOf(place);
  const part = { ...place, type: partType(type, 0), layout: layout.element as Layout };
  const moved = count > 0 ? 0 : offset;
  const run = memory === Memory.frame ? undefined : runThrough(place, index, length, moved);
  if (count > 0) return { ...part, run, address: address.add(index.min(count - 1).mul(stride)) };
  // Only the tables of images are like this, and only lanes that are not active stray from them.
  if (memory === Memory.uniform)
    return { ...part, address: address.add(moved).add(index.min(length).mul(stride)), offset: 0 };
  const isWithin = index.lt(length);
  const wanted = address.add(moved).add(index.mul(stride));
  return { ...part, run, address: wanted.and(isWithin), offset: 0, inside: inside.and(isWithin) };
}

function runThrough(place: MemoryRef, index: Word, length: Word, moved: number): MemoryRef['run'] {
  const { address, inside, layout } = place;
  const before = place.run ?? (index.run && address.isUniform ? { first: address, step: 0, holds: inside } : undefined);
  const steps = index.isUniform ? { first: index, step: 0 } : index.run;
  if (!before || !steps || steps.step * layout.stride > 2 ** 20) return undefined;
  const reach = 3 * steps.step;
  const room = length.bits === undefined ? length.max(reach).sub(reach) : Math.max(0, length.bits - reach);
  return {
    first: before.first.add(moved).add(steps.first.mul(layout.stride)),
    step: before.step + steps.step * layout.stride,
    holds: before.holds.and(steps.first.lt(room)),
  };
}
