import type { Convention } from './triangle.js';

export type Topology = 'triangle-list' | 'triangle-strip' | 'triangle-fan';

/** Three vertices, in their winding order, of which the first is the one that flat varyings come from. */
export type TriangleIndices = readonly [number, number, number];

/** The corners of the `i`th triangle, with Vulkan's provoking vertex first; and which of them is OpenGL's. */
const CORNERS: Record<Topology, (i: number) => [TriangleIndices, number]> = {
  'triangle-list': (i) => [[3 * i, 3 * i + 1, 3 * i + 2], 2],
  'triangle-strip': (i) => (i % 2 === 0 ? [[i, i + 1, i + 2], 2] : [[i, i + 2, i + 1], 1]),
  'triangle-fan': (i) => [[i + 1, i + 2, 0], 1],
};

export const TOPOLOGIES = Object.keys(CORNERS) as Topology[];

export function assembleTriangles(
  topology: Topology,
  vertices: ArrayLike<number>,
  convention: Convention,
): TriangleIndices[] {
  const length = topology === 'triangle-list' ? Math.floor(vertices.length / 3) : Math.max(0, vertices.length - 2);
  return Array.from({ length }, (_, i) => {
    const [corners, last] = CORNERS[topology](i);
    const corner = (k: number): number => vertices[corners[(k + (convention === 'opengl' ? last : 0)) % 3]];
    return [corner(0), corner(1), corner(2)];
  });
}
