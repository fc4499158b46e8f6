/** The SIMD engine, which compiles modules with the WebAssembly target and runs them. */

import { workgroupSize } from '../../interface/sizes.js';
import { mustGet } from '../../ir/collections.js';
import type { Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import type { Context } from '../../targets/target.js';
import { gridPosition } from '../../targets/wasm/emit/compute.js';
import { vertexRecord } from '../../targets/wasm/emit/vertex.js';
import { WASM_TARGET } from '../../targets/wasm/index.js';
import { hasImages } from '../../targets/wasm/legalize.js';
import type { EngineKind, EngineOptions, Executable, Extent, FragmentSink, Resources } from '../engine.js';
import { interpreterEngine } from '../interpreter/engine.js';
import type { Framebuffer } from '../raster/framebuffer.js';
import type { Varyings } from '../raster/varyings.js';
import type { VertexBatch } from '../raster/vertex-batch.js';
import { type Usage, usageOf } from '../usage.js';
import { FragmentJob } from './fragments.js';
import { Variants } from './kernels.js';
import { sourcesOf } from './span-list.js';
import { outputStateOf, Surfaces } from './surfaces.js';
import { VertexJob } from './vertices.js';

/** The counter that threads take items from must not wrap. */
const MOST_WORKGROUPS = 2 ** 30;

/** A WebAssembly module whose only type has a `v128`. It compiles only where SIMD is supported. */
const PROBE = [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0, 1, 5, 1, 0x60, 1, 0x7b, 0];

/** A page's content security policy may forbid WebAssembly, and so does Node under `--jitless`. */
export function hasSimd(): boolean {
  try {
    return Boolean(new WebAssembly.Module(Uint8Array.from(PROBE)));
  } catch {
    return false;
  }
}

export const SIMD: EngineKind = {
  target: WASM_TARGET,
  create: (options, context) => ({
    // Geometry and tessellation stages are linked but never run, so they need no kernel.
    load: (module) =>
      ['vertex', 'fragment', 'compute'].includes(module.stage)
        ? new CompiledModule(module, options, context)
        : interpreterEngine(options).load(module),
    run: (work) => work(),
  }),
};

class CompiledModule implements Executable {
  readonly usage: Usage;
  private readonly variants: Variants;
  private resources: Resources = () => undefined;

  constructor(
    readonly module: Module,
    options: EngineOptions,
    context: Context,
  ) {
    this.usage = usageOf(module);
    this.variants = new Variants(this, options, context);
    // A kernel that depends on no state is written now, so that a shader past a limit is refused as it is loaded.
    if (module.stage !== 'fragment' && !hasImages(module))
      this.variants.for(this.resources).runnerFor(this.resources, 0);
  }

  bind(resources: Resources): void {
    this.resources = resources;
  }

  dispatch(groups: Extent): void {
    const items = groups[0] * groups[1] * groups[2];
    if (items > MOST_WORKGROUPS)
      throw new RangeError(`a dispatch may have ${MOST_WORKGROUPS} workgroups, not ${items}`);
    const size = workgroupSize(this.module);
    const { resources } = this;
    this.variants
      .for(resources)
      .runnerFor(resources, items * size[0] * size[1] * size[2])
      .run({
        items,
        setUp: ({ words }, settings) => words.set(groups, settings),
        describe(group, quad, lane) {
          const local = gridPosition(4 * quad + lane, size);
          const global = gridPosition(group, groups).map((id, axis) => id * size[axis] + local[axis]);
          return `invocation (${global.join(', ')})`;
        },
      });
  }

  shadeVertices(batch: VertexBatch, outputs: readonly Variable[]): Float64Array {
    const variant = this.variants.for(this.resources);
    const { module, usage } = variant;
    const own = outputs.map((output) => mustGet(variant.counterparts, output));
    const job = new VertexJob(vertexRecord(module, usage.inputs), batch, own, usage.hasEffects);
    variant.runnerFor(this.resources, 0).run(job, (heap) => job.collect(heap));
    return job.rows;
  }

  fragments(varyings: Varyings, framebuffer: Framebuffer): FragmentSink {
    const variant = this.variants.for(this.resources);
    const pixels = framebuffer.width * framebuffer.height;
    const output = outputStateOf(variant, framebuffer);
    const runner = variant.runnerFor(this.resources, pixels, output);
    const surfaces = new Surfaces(framebuffer, output);
    return new FragmentJob(runner, this.module.modes, sourcesOf(variant, varyings), framebuffer, surfaces);
  }
}
