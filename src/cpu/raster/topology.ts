/** Primitive assembly: turns a list, strip or fan of vertices into triangles. */
import type { Convention } from './triangle.js';

export type Topology = 'triangle-list' | 'triangle-strip' | 'triangle-fan';

/** The vertices of a triangle in winding order, starting with the provoking vertex. */
export type TriangleIndices = readonly [number, number, number];

/** The positions of the `i`th triangle's corners in the vertex list, for each API's provoking vertex. */
const CORNERS: Record<Topology, Record<Convention, (i: number) => TriangleIndices>> = {
  'triangle-list': { vulkan: (i) => [3 * i, 3 * i + 1, 3 * i + 2], opengl: (i) => [3 * i + 2, 3 * i, 3 * i + 1] },
  'triangle-strip': {
    vulkan: (i) => (i % 2 === 0 ? [i, i + 1, i + 2] : [i, i + 2, i + 1]),
    opengl: (i) => (i % 2 === 0 ? [i + 2, i, i + 1] : [i + 2, i + 1, i]),
  },
  'triangle-fan': { vulkan: (i) => [i + 1, i + 2, 0], opengl: (i) => [i + 2, 0, i + 1] },
};

export const TOPOLOGIES = Object.keys(CORNERS) as Topology[];

export function assembleTriangles(
  topology: Topology,
  vertices: ArrayLike<number>,
  convention: Convention,
): TriangleIndices[] {
  const count = topology === 'triangle-list' ? Math.floor(vertices.length / 3) : vertices.length - 2;
  const cornersOf = CORNERS[topology][convention];
  const triangles: TriangleIndices[] = [];
  for (let i = 0; i < count; i++) {
    const corners = cornersOf(i);
    triangles.push([vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]]);
  }
  return triangles;
}
