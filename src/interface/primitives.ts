/** Primitive assembly, which the CPU's rasterizer and `tepui/runtime` share. */

/** For `n` vertices, how many primitives they make, and the vertices of the `i`th in winding order. */
const ASSEMBLY = {
  'line-list': { count: (n: number) => n >> 1, corners: (i: number) => [2 * i, 2 * i + 1] },
  'line-strip': { count: (n: number) => n - 1, corners: (i: number) => [i, i + 1] },
  'line-loop': { count: (n: number) => (n > 1 ? n : 0), corners: (i: number, n: number) => [i, (i + 1) % n] },
  'triangle-list': { count: (n: number) => Math.floor(n / 3), corners: (i: number) => [3 * i, 3 * i + 1, 3 * i + 2] },
  'triangle-strip': {
    count: (n: number) => n - 2,
    corners: (i: number) => (i % 2 ? [i + 1, i, i + 2] : [i, i + 1, i + 2]),
  },
  'triangle-fan': { count: (n: number) => n - 2, corners: (i: number) => [0, i + 1, i + 2] },
};

export type Assembled = keyof typeof ASSEMBLY;

/** Visits each primitive that `n` vertices make. Its corners are in winding order, and start with the provoking vertex. */
export function eachPrimitive(
  topology: Assembled,
  n: number,
  provokingVertex: 'first' | 'last',
  visit: (corners: number[]) => void,
): void {
  const { count, corners } = ASSEMBLY[topology];
  for (let i = 0; i < count(n); i++) {
    const [a, b, c] = corners(i, n);
    // The first vertex of a fan's triangle is not the hub, and every other triangle of a strip has it in the middle.
    const isSecond = topology === 'triangle-fan' || (topology === 'triangle-strip' && i % 2 === 1);
    if (c === undefined) visit(provokingVertex === 'last' ? [b, a] : [a, b]);
    else visit(provokingVertex === 'last' ? [c, a, b] : isSecond ? [b, c, a] : [a, b, c]);
  }
}
