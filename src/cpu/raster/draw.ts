/** Runs a draw call: shades the vertices, and passes each visible triangle to the fragment stage. */
import type { Builtin } from '../../ir/interface.js';
import type { Variable } from '../../ir/nodes.js';
import type { Scalar, Value } from '../../ir/values.js';
import { BATCH_SIZE, type Executable } from '../engine.js';
import type { Reader } from '../scalars.js';
import type { Framebuffer } from './framebuffer.js';
import type { TriangleIndices } from './topology.js';
import { Corner, Triangle, type Vector, type Viewport } from './triangle.js';
import { Varyings } from './varyings.js';

export interface DrawCall {
  readonly triangles: readonly TriangleIndices[];
  /** The number of consecutive triangles that share a `gl_PrimitiveID`; one by default. */
  readonly trianglesPerPrimitive?: number;
  readonly instances: number;
  readonly attribute: (input: Variable) => Reader<Value>;
  /** The built-ins that are the same for the whole draw, such as `baseVertex`. */
  readonly parameters?: Partial<Record<Builtin, number>>;
  /** Negates the y of each position. */
  readonly mirrorsY?: boolean;
  readonly cull?: 'front' | 'back';
  /** A bit mask of the enabled elements of `gl_ClipDistance`. By default all are enabled. */
  readonly clipMask?: number;
}

interface Vertex {
  readonly corner: Corner;
  readonly scalars: readonly Scalar[];
}

export function outputsOf({ module }: Executable): Variable[] {
  return module.variables.filter(({ space }) => space === 'output');
}

/** Shades a batch of at most `BATCH_SIZE` vertices. Their results can then be read with `shader.output`. */
export function shadeBatch(
  shader: Executable,
  batch: readonly number[],
  call: Omit<DrawCall, 'triangles'>,
  instance: number,
): void {
  const readers = new Map<Variable, Reader<Value>>();
  shader.shade({
    size: batch.length,
    helpers: new Uint8Array(batch.length),
    describe: (lane) => `vertex ${batch[lane]}${call.instances > 1 ? ` of instance ${instance}` : ''}`,
    input(variable, lane) {
      const { builtin } = variable.decorations;
      if (builtin === 'vertexIndex') return batch[lane];
      if (builtin === 'instanceId') return instance;
      if (builtin === 'instanceIndex') return instance + (call.parameters?.baseInstance ?? 0);
      if (builtin) return call.parameters?.[builtin];
      if (!readers.has(variable)) readers.set(variable, call.attribute(variable));
      return readers.get(variable)?.(batch[lane], instance);
    },
  });
}

const NONE: Vector = [];

/** Returns the sorted vertex indices that the triangles use, without duplicates. */
function verticesOf(triangles: readonly TriangleIndices[]): number[] {
  const indices = new Set<number>();
  for (let i = 0; i < triangles.length; i++) indices.add(triangles[i][0]).add(triangles[i][1]).add(triangles[i][2]);
  return Array.from(new Float64Array(indices).sort());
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
    const { triangles, cull, trianglesPerPrimitive = 1 } = call;
    const indices = verticesOf(triangles);
    for (let instance = 0; instance < call.instances; instance++) {
      const vertices = this.shadeVertices(indices, call, instance, framebuffer);
      for (let i = 0; i < triangles.length; i++) {
        const a = vertices[triangles[i][0]];
        const b = vertices[triangles[i][1]];
        const c = vertices[triangles[i][2]];
        const triangle = new Triangle(a.corner, b.corner, c.corner, framebuffer, cull);
        if (triangle.firstRow >= triangle.endRow) continue;
        fragments.draw({
          id: Math.floor(i / trianglesPerPrimitive),
          triangle,
          corners: [a.scalars, b.scalars, c.scalars],
        });
      }
    }
    fragments.finish();
  }

  /** Shades the vertices of one instance. The result is indexed by vertex index. */
  private shadeVertices(indices: number[], call: DrawCall, instance: number, viewport: Viewport): Vertex[] {
    const { vertex: shader, varyings } = this;
    const { clipMask = -1 } = call;
    const [position, clip, cull] = (['position', 'clipDistance', 'cullDistance'] as const).map((builtin) =>
      outputsOf(shader).find(({ decorations }) => decorations.builtin === builtin),
    );
    const vertices: Vertex[] = [];
    for (let start = 0; start < indices.length; start += BATCH_SIZE) {
      const batch = indices.slice(start, start + BATCH_SIZE);
      shadeBatch(shader, batch, call, instance);
      for (let lane = 0; lane < batch.length; lane++) {
        const read = (output: Variable): Vector => shader.output(output, lane) as Vector;
        const [x, y, z, w] = position ? read(position) : [0, 0, 0, 0];
        const corner = new Corner(
          [x, call.mirrorsY ? -y : y, z, w],
          clip ? read(clip).filter((_, plane) => (clipMask >> plane) & 1) : NONE,
          cull ? read(cull) : NONE,
          viewport,
        );
        vertices[batch[lane]] = { corner, scalars: varyings.pack(read) };
      }
    }
    return vertices;
  }
}
