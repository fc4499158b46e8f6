/** Primitive assembly: turns a list, strip or fan of vertices into triangles. */
import { eachPrimitive } from '../../interface/primitives.js';
import type { Convention } from './triangle.js';

export const TOPOLOGIES = ['triangle-list', 'triangle-strip', 'triangle-fan'] as const;

export type Topology = (typeof TOPOLOGIES)[number];

/** The vertices of a triangle in winding order, starting with the provoking vertex. */
export type TriangleIndices = readonly [number, number, number];

export function assembleTriangles(
  topology: Topology,
  vertices: ArrayLike<number>,
  convention: Convention,
): TriangleIndices[] {
  const provokingVertex = convention === 'opengl' ? 'last' : 'first';
  const triangles: TriangleIndices[] = [];
  eachPrimitive(topology, vertices.length, provokingVertex, ([a, b, c]) => {
    triangles.push([vertices[a], vertices[b], vertices[c]]);
  });
  return triangles;
}
