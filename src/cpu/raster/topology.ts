/** Primitive assembly: turns a list, strip, loop or fan of vertices into points, lines or triangles. */
import { listCorners } from '../../interface/primitives.js';
import type { Convention } from './framebuffer.js';

export const TOPOLOGIES = [
  ...(['point-list', 'line-list', 'line-strip', 'line-loop'] as const),
  ...(['triangle-list', 'triangle-strip', 'triangle-fan'] as const),
];

export type Topology = (typeof TOPOLOGIES)[number];

export interface Primitives {
  /** The number of vertices of each primitive. */
  readonly corners: 1 | 2 | 3;
  /** The vertices of each primitive in turn, in winding order and starting with the provoking vertex. */
  readonly indices: Uint32Array;
}

export function assemblePrimitives(topology: Topology, vertices: Uint32Array, convention: Convention): Primitives {
  if (topology === 'point-list') return { corners: 1, indices: vertices };
  const corners = topology.startsWith('line') ? 2 : 3;
  const indices = new Uint32Array(vertices.length * (topology.endsWith('list') ? 1 : corners));
  const length = listCorners(topology, vertices, convention === 'opengl' ? 'last' : 'first', indices);
  return { corners, indices: indices.subarray(0, length) };
}

/** The vertices of a triangle in winding order, starting with the provoking vertex. */
export type TriangleIndices = readonly [number, number, number];

export function assembleTriangles(
  topology: Topology & `triangle-${string}`,
  vertices: readonly number[],
  convention: Convention,
): TriangleIndices[] {
  const { indices } = assemblePrimitives(topology, Uint32Array.from(vertices), convention);
  return Array.from({ length: indices.length / 3 }, (_, i) => [indices[3 * i], indices[3 * i + 1], indices[3 * i + 2]]);
}
