/** The SIMD engine, which compiles modules with the WebAssembly target and runs them. */

import { workgroupSize } from '../../interface/sizes.js';
import { getOrInsert } from '../../ir/collections.js';
import type { Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import type { Context } from '../../targets/target.js';
import type { OutputState } from '../../targets/wasm/emit/attachments.js';
import { gridPosition } from '../../targets/wasm/emit/compute.js';
import { writeKernel } from '../../targets/wasm/emit/index.js';
import { vertexRecord } from '../../targets/wasm/emit/vertex.js';
import { WASM_TARGET } from '../../targets/wasm/index.js';
import type { EngineKind, EngineOptions, Executable, Extent, FragmentSink, Resources } from '../engine.js';
import { interpreterEngine } from '../interpreter/engine.js';
import type { Framebuffer } from '../raster/framebuffer.js';
import type { Varyings } from '../raster/varyings.js';
import type { VertexBatch } from '../raster/vertex-batch.js';
import { type Usage, usageOf } from '../usage.js';
import { SpanJob } from './fragments.js';
import { Runner } from './runner.js';
import { outputStateOf } from './surfaces.js';
import { HAS_SHARED_MEMORY } from './threads.js';
import { VertexJob } from './vertices.js';

/** This engine is about 100 times as fast as the interpreter, so its step budget is 100 times as large. */
const DEFAULT_MAX_STEPS = 10_000_000_000;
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
  /** The kernels that have been written, by the state that they are specialized on. */
  private readonly runners = new Map<string, Runner>();
  private resources: Resources = () => undefined;

  constructor(
    readonly module: Module,
    private readonly options: EngineOptions,
    private readonly context: Context,
  ) {
    this.usage = usageOf(module);
    // A kernel that depends on no state is written now, so that a shader past a limit is refused as it is loaded.
    if (module.stage !== 'fragment') this.runnerFor();
  }

  bind(resources: Resources): void {
    this.resources = resources;
  }

  dispatch(groups: Extent): void {
    const items = groups[0] * groups[1] * groups[2];
    if (items > MOST_WORKGROUPS)
      throw new RangeError(`a dispatch may have ${MOST_WORKGROUPS} workgroups, not ${items}`);
    const size = workgroupSize(this.module);
    this.runnerFor().run({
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
    const { module, usage } = this;
    const job = new VertexJob(vertexRecord(module, usage.inputs), batch, outputs, usage.hasEffects);
    this.runnerFor().run(job);
    return job.rows;
  }

  fragments(varyings: Varyings, framebuffer: Framebuffer): FragmentSink {
    return new SpanJob(this, this.runnerFor(outputStateOf(this.module, framebuffer)), varyings, framebuffer);
  }

  private runnerFor(output?: OutputState): Runner {
    const { module, usage, options } = this;
    const { diagnostics } = this.context;
    const runner = getOrInsert(this.runners, JSON.stringify([output]), () => {
      const { maxSteps = DEFAULT_MAX_STEPS } = options;
      const kernel = writeKernel(module, {
        ...{ maxSteps, usage, output, shared: HAS_SHARED_MEMORY },
        refuse: (span, message) => diagnostics.fatal(span, message),
      });
      return new Runner(kernel, usage, { ...options, maxSteps, sources: diagnostics.sources });
    });
    runner.bind(this.resources);
    return runner;
  }
}
