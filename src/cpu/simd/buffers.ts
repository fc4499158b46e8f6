/** Copies the caller's buffers and textures into the heap, the only memory that WebAssembly sees, and copies written ones back. */

import { getOrInsert, mustGet } from '../../ir/collections.js';
import type { Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import type { Kernel } from '../../targets/wasm/emit/index.js';
import type { Resources } from '../engine.js';
import { ImageTables } from '../pack-images.js';
import { TexelPool } from '../texel-pool.js';
import type { Heap } from './heap.js';

interface Copy {
  readonly variable: Variable;
  readonly bytes: Uint8Array;
  address: number;
}

/** Bytes of one `ArrayBuffer` that are copied as one piece, so that views which overlap see one another's writes. */
interface Piece {
  readonly start: number;
  end: number;
  readonly copies: Copy[];
}

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

function piecesOf(copies: readonly Copy[]): Piece[] {
  const pieces: Piece[] = [];
  for (const copy of copies.toSorted((a, b) => a.bytes.byteOffset - b.bytes.byteOffset)) {
    const { buffer, byteOffset: start, length } = copy.bytes;
    // Atomic operations trap on a word that is not aligned.
    const overlaps = (piece: Piece): boolean =>
      piece.copies[0].bytes.buffer === buffer && start < piece.end && (start - piece.start) % 4 === 0;
    const piece = pieces.find(overlaps) ?? pieces[pieces.push({ start, end: start, copies: [] }) - 1];
    piece.end = Math.max(piece.end, start + length);
    piece.copies.push(copy);
  }
  return pieces;
}

/** Copies storage images, and the buffers of some variables, back to the caller. */
export type CopyOut = (written: ReadonlySet<Variable>) => void;

/**
 * Copies the bound buffers into the heap. A buffer that is shorter than its block is padded with zeros, so only
 * runtime-sized arrays need to be checked against the buffer's length.
 */
export function copyIn(heap: Heap, module: Module, { buffers }: Kernel, resources: Resources): CopyOut {
  const tables = new ImageTables([module], resources);
  const pools = new Map<TexelPool, number>();
  const copies: Copy[] = [];
  for (const [variable, descriptor] of buffers) {
    const contents = tables.contentsOf(variable) ?? (resources(variable) as DataView | undefined);
    if (contents instanceof TexelPool) {
      const address = getOrInsert(pools, contents, () => heap.take(contents.byteLength));
      heap.words.set([address, contents.byteLength], descriptor / 4);
    } else copies.push({ variable, bytes: contents ? bytesOf(contents) : new Uint8Array(0), address: 0 });
  }
  for (const [pool, address] of pools) pool.pack(heap.bytes.buffer, address);
  for (const { start, end, copies: members } of piecesOf(copies)) {
    const ends = members.map(({ variable, bytes }) => bytes.byteOffset + (variable.decorations.layout?.size ?? 0));
    const size = Math.max(end, ...ends) - start;
    const address = heap.take(size);
    heap.bytes.set(new Uint8Array(members[0].bytes.buffer, start, end - start), address);
    heap.bytes.fill(0, address + end - start, address + size);
    for (const copy of members) {
      copy.address = address + copy.bytes.byteOffset - start;
      heap.words.set([copy.address, copy.bytes.length], mustGet(buffers, copy.variable) / 4);
    }
  }
  return (written) => {
    for (const { variable, bytes, address } of copies)
      if (written.has(variable)) bytes.set(heap.bytes.subarray(address, address + bytes.length));
    for (const [pool, address] of pools) pool.unpack(heap.bytes.buffer, address);
  };
}
