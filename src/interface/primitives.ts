/** Primitive assembly, which the CPU's rasterizer and `tepui/runtime` share. */

/** For `n` vertices, how many primitives they make, and the `k`th vertex of the `i`th in winding order. */
const ASSEMBLY = {
  'line-list': { count: (n: number) => n >> 1, corner: (i: number, k: number) => 2 * i + k },
  'line-strip': { count: (n: number) => n - 1, corner: (i: number, k: number) => i + k },
  'line-loop': { count: (n: number) => (n > 1 ? n : 0), corner: (i: number, k: number, n: number) => (i + k) % n },
  'triangle-list': { count: (n: number) => Math.floor(n / 3), corner: (i: number, k: number) => 3 * i + k },
  'triangle-strip': { count: (n: number) => n - 2, corner: (i: number, k: number) => i + (k < 2 ? k ^ (i & 1) : k) },
  'triangle-fan': { count: (n: number) => n - 2, corner: (i: number, k: number) => (k > 0 ? i + k : 0) },
};

export type Assembled = keyof typeof ASSEMBLY;

/**
 * Writes the corners of each primitive that `vertices` make into `list`, and returns how many corners there are. Those of
 * a primitive are in winding order, and start with the provoking vertex.
 */
export function listCorners(
  topology: Assembled,
  vertices: ArrayLike<number>,
  provokingVertex: 'first' | 'last',
  list: Uint32Array,
): number {
  const { count, corner } = ASSEMBLY[topology];
  const n = vertices.length;
  const corners = topology.startsWith('line') ? 2 : 3;
  let length = 0;
  for (let i = 0, end = count(n); i < end; i++) {
    // The first vertex of a fan's triangle is not the hub, and every other triangle of a strip has it in the middle.
    const isSecond = topology === 'triangle-fan' || (topology === 'triangle-strip' && i % 2 === 1);
    const first = provokingVertex === 'last' ? corners - 1 : Number(isSecond);
    for (let k = first; k < first + corners; k++)
      list[length++] = vertices[corner(i, k < corners ? k : k - corners, n)];
  }
  return length;
}
