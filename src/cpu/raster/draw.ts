/** A draw: shades the vertices, and hands each triangle that shows to the fragment stage. */
import type { Builtin } from '../../ir/interface.js';
import type { Variable } from '../../ir/nodes.js';
import type { Scalar, Value } from '../../ir/values.js';
import { BATCH_SIZE, type Executable } from '../engine.js';
import type { Framebuffer } from './framebuffer.js';
import type { TriangleIndices } from './topology.js';
import { type Corner, Triangle, type Vector } from './triangle.js';
import { Varyings } from './varyings.js';

export interface DrawCall {
  readonly triangles: readonly TriangleIndices[];
  /** So many triangles in a row share a `gl_PrimitiveID`; one by default. */
  readonly trianglesPerPrimitive?: number;
  readonly instances: number;
  readonly attribute: (input: Variable, vertex: number, instance: number) => Value | undefined;
  /** The built-ins that are the same for the whole draw, such as `baseVertex`. */
  readonly parameters?: Partial<Record<Builtin, number>>;
  readonly cull?: 'front' | 'back';
  /** Which of `gl_ClipDistance` count, as bits. Left out, all do. */
  readonly clipMask?: number;
}

interface Vertex extends Corner {
  readonly scalars: readonly Scalar[];
}

export function outputsOf({ module }: Executable): Variable[] {
  return module.variables.filter(({ space }) => space === 'output');
}

/** Runs at most `BATCH_SIZE` vertices, whose outputs the shader then holds. */
export function shadeBatch(
  shader: Executable,
  batch: readonly number[],
  call: Omit<DrawCall, 'triangles'>,
  instance: number,
): void {
  shader.shade({
    size: batch.length,
    helpers: new Uint8Array(batch.length),
    pixel: () => [0, 0],
    describe: (lane) => `vertex ${batch[lane]}${call.instances > 1 ? ` of instance ${instance}` : ''}`,
    input(variable, lane) {
      const { builtin } = variable.decorations;
      if (builtin === 'vertexIndex') return batch[lane];
      if (builtin === 'instanceId') return instance;
      if (builtin === 'instanceIndex') return instance + (call.parameters?.baseInstance ?? 0);
      return builtin ? call.parameters?.[builtin] : call.attribute(variable, batch[lane], instance);
    },
  });
}

/** Runs each vertex once, however many triangles share it. */
function shadeVertices(shader: Executable, varyings: Varyings, call: DrawCall, instance: number): Map<number, Vertex> {
  const { clipMask = -1 } = call;
  const indices = [...new Set(call.triangles.flat())].sort((a, b) => a - b);
  const outputs = outputsOf(shader);
  const read = (builtin: Builtin, lane: number): Vector | undefined => {
    const output = outputs.find(({ decorations }) => decorations.builtin === builtin);
    return output && (shader.output(output, lane) as Vector);
  };
  const vertices = new Map<number, Vertex>();
  for (let start = 0; start < indices.length; start += BATCH_SIZE) {
    const batch = indices.slice(start, start + BATCH_SIZE);
    shadeBatch(shader, batch, call, instance);
    for (const [lane, index] of batch.entries()) {
      vertices.set(index, {
        position: read('position', lane) ?? [0, 0, 0, 0],
        clipDistances: read('clipDistance', lane)?.filter((_, plane) => (clipMask >> plane) & 1) ?? [],
        cullDistances: read('cullDistance', lane) ?? [],
        scalars: varyings.pack((output) => shader.output(output, lane)),
      });
    }
  }
  return vertices;
}

/** A linked pair of shaders. */
export class GraphicsPipeline {
  private readonly varyings: Varyings;

  constructor(
    private readonly vertex: Executable,
    private readonly fragment: Executable,
  ) {
    this.varyings = new Varyings(outputsOf(vertex), fragment.usage.inputs);
  }

  draw(call: DrawCall, framebuffer: Framebuffer): void {
    const fragments = this.fragment.fragments(this.varyings, framebuffer);
    for (let instance = 0; instance < call.instances; instance++) {
      const vertices = shadeVertices(this.vertex, this.varyings, call, instance);
      for (const [i, indices] of call.triangles.entries()) {
        const corners = indices.map((index) => vertices.get(index) as Vertex);
        const triangle = new Triangle(corners, framebuffer);
        if (call.cull === (triangle.frontFacing ? 'front' : 'back')) continue;
        const id = Math.floor(i / (call.trianglesPerPrimitive ?? 1));
        fragments.draw({ id, triangle, corners: corners.map(({ scalars }) => scalars) });
      }
    }
    fragments.finish();
  }
}
