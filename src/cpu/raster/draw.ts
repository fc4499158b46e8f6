/** Runs a draw call: shades the vertices, and passes each visible primitive to the fragment stage. */
import type { Variable } from '../../ir/nodes.js';
import type { Executable } from '../engine.js';
import type { Framebuffer } from './framebuffer.js';
import { Line } from './line.js';
import { Point } from './point.js';
import type { Primitives } from './topology.js';
import { Triangle } from './triangle.js';
import { Varyings } from './varyings.js';
import { VertexBatch, type VertexInputs } from './vertex-batch.js';
import { VertexLayout, Vertices } from './vertices.js';

export interface DrawCall extends VertexInputs {
  readonly primitives: Primitives;
  /** The number of consecutive triangles that share a `gl_PrimitiveID`; one by default. */
  readonly trianglesPerPrimitive?: number;
  /** Negates the y of each position. */
  readonly mirrorsY?: boolean;
  readonly cull?: 'front' | 'back';
  /** A bit mask of the enabled elements of `gl_ClipDistance`. By default all are enabled. */
  readonly clipMask?: number;
}

/** Small instances are shaded together, up to this many vertices. */
const VERTICES_AT_ONCE = 2 ** 14;

export function outputsOf({ module }: Executable): Variable[] {
  return module.variables.filter(({ space }) => space === 'output');
}

function greatest(indices: Uint32Array): number {
  let most = 0;
  for (let i = 0; i < indices.length; i++) if (indices[i] > most) most = indices[i];
  return most;
}

/** Returns the distinct indices in ascending order. `most` is the greatest. */
function distinct(indices: Uint32Array, most: number): Uint32Array {
  const used = new Uint32Array(most + 1);
  for (let i = 0; i < indices.length; i++) used[indices[i]] = 1;
  let count = 0;
  for (let index = 0; index <= most; index++) if (used[index]) used[count++] = index;
  return used.subarray(0, count);
}

/** Returns the distinct indices in ascending order, and for each of `indices` its place among those. */
function compact(indices: Uint32Array): { used: Uint32Array; places: Uint32Array } {
  const most = greatest(indices);
  if (most > 16 * indices.length) {
    const used = Uint32Array.from(new Set(indices)).sort();
    const placeOf = new Map(Array.from(used, (index, place) => [index, place]));
    return { used, places: indices.map((index) => placeOf.get(index) as number) };
  }
  const used = distinct(indices, most);
  if (used.length > most) return { used, places: indices };
  const placeOf = new Uint32Array(most + 1);
  for (let place = 0; place < used.length; place++) placeOf[used[place]] = place;
  return { used, places: indices.map((index) => placeOf[index]) };
}

export function draw(vertex: Executable, fragment: Executable, call: DrawCall, framebuffer: Framebuffer): void {
  const { primitives, instances, cull, trianglesPerPrimitive = 1, mirrorsY = false, clipMask = -1 } = call;
  const { corners } = primitives;
  const varyings = new Varyings(outputsOf(vertex), fragment.usage.inputs);
  const builtins = outputsOf(vertex).filter(({ decorations }) => corners === 1 || decorations.builtin !== 'pointSize');
  const layout = new VertexLayout(varyings.outputs, builtins, clipMask);
  const fragments = fragment.fragments(varyings, framebuffer);
  const primitive = corners === 3 ? new Triangle(framebuffer, cull) : new (corners === 2 ? Line : Point)(framebuffer);
  const { used, places } = compact(primitives.indices);
  const together = Math.ceil(VERTICES_AT_ONCE / used.length);
  for (let instance = 0; instance < instances && used.length > 0; instance += together) {
    const batch = new VertexBatch(call, used, instance, Math.min(together, instances - instance));
    const vertices = new Vertices(
      vertex.shadeVertices(batch, layout.outputs),
      layout,
      batch.size,
      framebuffer,
      mirrorsY,
    );
    for (let base = 0; base < batch.size; base += used.length) {
      for (let i = 0, id = 0; i < places.length; i += corners, id++) {
        const second = places[i + (corners >> 1)];
        if (!primitive.setUp(vertices, base + places[i], base + second, base + places[i + corners - 1])) continue;
        primitive.id = (id / trianglesPerPrimitive) | 0;
        fragments.draw(primitive);
      }
    }
    fragments.finish();
  }
}
