/** Turns the vertices of a WebGL draw into what WebGPU can draw: runs of points, or 32-bit indices. */
import { type Assembled, listCorners } from '../interface/primitives.js';

export type IndexArray = Uint8Array | Uint16Array | Uint32Array;

/** The index that starts a new strip. As in WebGL 2, it is the largest that the array can hold. */
function restartOf(indices: IndexArray): number {
  return 2 ** (8 * indices.BYTES_PER_ELEMENT) - 1;
}

/** Groups points whose indices follow one another. The result alternates the first index of a run and its length. */
export function runsOf(indices: IndexArray): number[] {
  const restart = restartOf(indices);
  const runs: number[] = [];
  let next = -1;
  for (const index of indices) {
    if (index === restart) continue;
    if (index === next) runs[runs.length - 1]++;
    else runs.push(index, 1);
    next = index + 1;
  }
  return runs;
}

/** Widens the indices of strips, which keep their restarts. */
export function widened(indices: IndexArray): Uint32Array<ArrayBuffer> {
  const restart = restartOf(indices);
  return Uint32Array.from(indices, (index) => (index === restart ? 0xffffffff : index));
}

/** Lists each line or triangle by itself, starting with its provoking vertex, since WebGPU's is the first. */
export function listed(
  indices: IndexArray,
  topology: Assembled,
  provokingVertex: 'first' | 'last',
): Uint32Array<ArrayBuffer> {
  const restart = restartOf(indices);
  const list = new Uint32Array(3 * indices.length);
  let length = 0;
  for (let start = 0; start < indices.length; ) {
    const found = indices.indexOf(restart, start);
    const end = found < 0 ? indices.length : found;
    length += listCorners(topology, indices.subarray(start, end), provokingVertex, list.subarray(length));
    start = end + 1;
  }
  return list.slice(0, length);
}
