/** Draws what WebGL can and WebGPU cannot: sized points, fans, loops, and flat varyings from the last vertex. */
import { type IndexArray, listed, runsOf, widened } from './indices.js';
import type { LinkedProgram } from './program.js';
import type { RenderState } from './render-pipeline.js';

export type Topology = GPUPrimitiveTopology | 'triangle-fan' | 'line-loop';

export interface PipelineState extends Omit<RenderState, 'primitive'> {
  primitive?: Omit<GPUPrimitiveState, 'topology' | 'stripIndexFormat'> & { topology?: Topology };
}

/** Indices that a pipeline has converted and uploaded. */
export interface PreparedIndices {
  readonly topology: Topology;
  /** @internal The draws for point sprites, as `runsOf` gives them. */
  readonly runs?: readonly number[];
  /** @internal */
  readonly range?: { readonly buffer: GPUBuffer; readonly offset: number; readonly count: number };
  /** @internal */
  readonly owner?: Pipeline;
}

export interface DrawCall {
  /** A buffer for each of the pipeline's `buffers`. */
  vertexBuffers?: readonly (GPUBuffer | GPUBufferBinding | null)[];
  /** An array is converted for each draw. `prepareIndices` does that once. */
  indices?: IndexArray | PreparedIndices;
  /** The first vertex, or the first index in an array. */
  first?: number;
  /** How many vertices or indices to draw. With `indices`, the default is all that follow `first`. */
  count?: number;
  instances?: number;
  /** For points, the size that `setViewport` was given, if it is not the target's. */
  viewport?: Size;
}

interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Pipeline {
  /**
   * Sets the pipeline, the program's values and the buffers in `pass`, and draws. Points and `gl_FragCoord` need
   * `target`, the canvas or texture that is drawn to.
   */
  draw(pass: RenderEncoder, call: DrawCall, target?: Size): void;
  prepareIndices(indices: IndexArray): PreparedIndices;
}

type RenderEncoder = GPURenderPassEncoder | GPURenderBundleEncoder;
type Layouts = (GPUVertexBufferLayout | null | undefined)[];

const TOPOLOGIES = /^(point-list|line-(list|strip|loop)|triangle-(list|strip|fan))$/;

/** `GPUBufferUsage.INDEX | GPUBufferUsage.COPY_DST` */
const INDEX_USAGE = 0x18;

/** Each point is an instance of a strip of four vertices. Culling and depth bias do not apply to points. */
function spriteState({ primitive, depthStencil, ...state }: PipelineState, layouts: Layouts): RenderState {
  return {
    ...state,
    // A buffer that steps by instance is read at one place, and bound at a new offset for each instance.
    buffers: layouts.map((layout) =>
      layout
        ? { ...layout, stepMode: 'instance', arrayStride: layout.stepMode === 'instance' ? 0 : layout.arrayStride }
        : null,
    ),
    primitive: { topology: 'triangle-strip', unclippedDepth: primitive?.unclippedDepth },
    depthStencil: depthStencil && { ...depthStencil, depthBias: 0, depthBiasSlopeScale: 0, depthBiasClamp: 0 },
  };
}

/** Binds the vertex buffers. After the first instance of point sprites, only those that step by instance move. */
function setVertexBuffers(
  pass: RenderEncoder,
  { vertexBuffers = [] }: DrawCall,
  layouts: Layouts,
  instance: number,
): void {
  for (const [slot, given] of vertexBuffers.entries()) {
    const step = layouts[slot]?.stepMode === 'instance' ? instance * layouts[slot].arrayStride : 0;
    if (!given || (instance > 0 && step === 0)) continue;
    const { buffer, offset = 0, size }: GPUBufferBinding = 'buffer' in given ? given : { buffer: given };
    pass.setVertexBuffer(slot, buffer, offset + step, size && size - step);
  }
}

function checkIndices(indices: unknown): asserts indices is IndexArray {
  if (!/^\[object Uint(8|16|32)Array/.test(Object.prototype.toString.call(indices)))
    throw new TypeError(
      "indices must be a Uint8Array, Uint16Array or Uint32Array, or from this pipeline's prepareIndices",
    );
}

/**
 * Creates a render pipeline that draws as WebGL does.
 *
 *     const fan = createPipeline(program, { primitive: { topology: 'triangle-fan' }, buffers, targets });
 *     fan.draw(pass, { vertexBuffers: [corners], count: 6 }, canvas);
 */
export function createPipeline(program: LinkedProgram<never>, state: PipelineState): Pipeline {
  if (!program?.internals) throw new TypeError('createPipeline takes what createProgram returns');
  const { device, arena, stages, sprites: spriteStages, describe } = program.internals;
  const { topology = 'triangle-list' } = state.primitive ?? {};
  if (!TOPOLOGIES.test(topology)) throw new TypeError(`unknown topology '${topology}'`);
  const isPoints = topology === 'point-list';
  if (!isPoints && spriteStages === stages) throw new TypeError("a program with pointSprites draws only 'point-list'");
  const sprites = isPoints ? spriteStages : undefined;
  const provokingVertex = stages.fragment?.reflection.webgpu?.provokingVertex;
  const needsList = !isPoints && (provokingVertex !== undefined || /fan|loop/.test(topology));
  const drawn = (needsList ? topology.replace(/-.*/, '-list') : topology) as GPUPrimitiveTopology;
  const isStrip = drawn.endsWith('strip');
  const layouts = [...(state.buffers ?? [])];
  const primitive = {
    ...state.primitive,
    topology: drawn,
    stripIndexFormat: isStrip ? ('uint32' as const) : undefined,
  };
  const real = device.createRenderPipeline(
    sprites
      ? describe(sprites, spriteState(state, layouts))
      : describe(stages, { ...state, buffers: layouts, primitive }),
  );

  function convert(
    indices: IndexArray,
    upload: (bytes: ArrayBuffer) => { buffer: GPUBuffer; offset: number },
  ): PreparedIndices {
    if (sprites) return { topology, owner: pipeline, runs: runsOf(indices) };
    const converted = isPoints
      ? widened(indices).filter((index) => index !== 0xffffffff)
      : isStrip
        ? widened(indices)
        : listed(indices, topology, provokingVertex ?? 'first');
    return { topology, owner: pipeline, range: { ...upload(converted.buffer), count: converted.length } };
  }

  /** Returns the indices that a call needs, if it needs any. */
  function indicesOf({ indices, first = 0, count }: DrawCall): PreparedIndices | undefined {
    if (indices && 'owner' in indices && indices.owner === pipeline) {
      if (first || count !== undefined)
        throw new TypeError('prepared indices are drawn whole: leave out first and count');
      return indices;
    }
    const upload = arena.upload.bind(arena);
    if (indices) {
      checkIndices(indices);
      const end = count === undefined ? indices.length : first + count;
      if (Math.max(first, end) > indices.length)
        throw new RangeError(`the draw reads past its ${indices.length} indices`);
      return convert(indices.subarray(first, end), upload);
    }
    if (count === undefined) throw new TypeError('draw needs a count or indices');
    if (sprites) return { topology, runs: [first, count] };
    return needsList
      ? convert(
          new Uint32Array(count).map((_, i) => first + i),
          upload,
        )
      : undefined;
  }

  const pipeline: Pipeline = {
    draw(pass, call, target) {
      const { first, count = 0, instances = 1, viewport = target } = call;
      const { runs, range } = indicesOf(call) ?? {};
      if (sprites) {
        if (!viewport?.width)
          throw new TypeError('points have a size in pixels: pass draw the canvas or texture that it draws to');
        (program as LinkedProgram).set({ gl_ViewportSize: [viewport.width, viewport.height] });
      }
      pass.setPipeline(real);
      program.bind(pass, target);
      for (let instance = 0; instance < (runs ? instances : 1); instance++) {
        setVertexBuffers(pass, call, layouts, instance);
        for (let i = 0; runs && i < runs.length; i += 2) pass.draw(4, runs[i + 1], 4 * instance, runs[i]);
      }
      if (range?.count) {
        pass.setIndexBuffer(range.buffer, 'uint32', range.offset, 4 * range.count);
        pass.drawIndexed(range.count, instances);
      } else if (!runs && !range) pass.draw(count, instances, first);
    },
    prepareIndices(indices) {
      checkIndices(indices);
      return convert(indices, (bytes) => {
        const buffer = device.createBuffer({ size: bytes.byteLength, usage: INDEX_USAGE });
        device.queue.writeBuffer(buffer, 0, bytes);
        return { buffer, offset: 0 };
      });
    },
  };
  return pipeline;
}
