/**
 * Side tables of numbers, which start as zeros. A buffer of its own would cost a small table more than the pass that
 * fills it, so tables are cut from a shared one. No part of that is handed out twice.
 */
const SHARED_BYTES = 1 << 16;

let shared = new ArrayBuffer(0);
let taken = 0;

/** Gives the offset of so many bytes in `shared`. */
function take(bytes: number): number {
  if (taken + bytes > shared.byteLength) {
    shared = new ArrayBuffer(SHARED_BYTES);
    taken = 0;
  }
  const offset = taken;
  taken += (bytes + 3) & ~3;
  return offset;
}

export function byteTable(length: number): Uint8Array {
  if (length > SHARED_BYTES / 4) return new Uint8Array(length);
  const offset = take(length);
  return new Uint8Array(shared, offset, length);
}

export function intTable(length: number): Int32Array {
  if (4 * length > SHARED_BYTES / 4) return new Int32Array(length);
  const offset = take(4 * length);
  return new Int32Array(shared, offset, length);
}
