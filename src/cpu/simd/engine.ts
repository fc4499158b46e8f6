/** The SIMD engine, which compiles modules with the WebAssembly target and runs them. */

import { workgroupSize } from '../../interface/sizes.js';
import type { Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import type { Value } from '../../ir/values.js';
import type { Context } from '../../targets/target.js';
import { gridPosition } from '../../targets/wasm/emit/compute.js';
import { writeKernel } from '../../targets/wasm/emit/index.js';
import { leavesOf } from '../../targets/wasm/emit/places.js';
import { WASM_TARGET } from '../../targets/wasm/index.js';
import type { Batch, EngineKind, EngineOptions, Executable, Extent, FragmentSink, Resources } from '../engine.js';
import { interpreterEngine } from '../interpreter/engine.js';
import type { Framebuffer } from '../raster/framebuffer.js';
import type { Varyings } from '../raster/varyings.js';
import { scalarsOf } from '../scalars.js';
import { type Usage, usageOf } from '../usage.js';
import { SpanJob } from './fragments.js';
import type { Heap } from './heap.js';
import { Runner, readLane, writeWord } from './runner.js';
import { HAS_SHARED_MEMORY } from './threads.js';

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
  private readonly runner: Runner;
  /** The location of the frames of the last batch of vertices, which hold its outputs. */
  private frames!: { heap: Heap; address: number };

  constructor(
    readonly module: Module,
    options: EngineOptions,
    context: Context,
  ) {
    const { maxSteps = DEFAULT_MAX_STEPS } = options;
    this.usage = usageOf(module);
    const kernel = writeKernel(module, {
      ...{ maxSteps, usage: this.usage, shared: HAS_SHARED_MEMORY },
      refuse: (span, message) => context.diagnostics.fatal(span, message),
    });
    this.runner = new Runner(kernel, this.usage, { ...options, maxSteps, sources: context.diagnostics.sources });
  }

  bind(resources: Resources): void {
    this.runner.bind(resources);
  }

  dispatch(groups: Extent): void {
    const items = groups[0] * groups[1] * groups[2];
    if (items > MOST_WORKGROUPS)
      throw new RangeError(`a dispatch may have ${MOST_WORKGROUPS} workgroups, not ${items}`);
    const size = workgroupSize(this.module);
    this.runner.run({
      items,
      setUp: ({ words }, settings) => words.set(groups, settings),
      describe(group, quad, lane) {
        const local = gridPosition(4 * quad + lane, size);
        const global = gridPosition(group, groups).map((id, axis) => id * size[axis] + local[axis]);
        return `invocation (${global.join(', ')})`;
      },
    });
  }

  shade(batch: Batch): void {
    const { offsets, firstFrame } = this.runner.kernel;
    this.runner.run({
      items: Math.ceil(batch.size / 4),
      isSerial: true,
      setUp: (heap, settings, thread) => {
        this.frames = { heap, address: thread + firstFrame };
        heap.words[settings] = batch.size;
        for (const input of this.usage.inputs) if (offsets.has(input)) this.feed(input, batch);
      },
      describe: (quad, _, lane) => batch.describe(4 * quad + lane),
    });
  }

  output(variable: Variable, lane: number): Value {
    return readLane(this.frames.heap, this.addressOf(variable, lane), lane & 3, variable.type);
  }

  fragments(varyings: Varyings, framebuffer: Framebuffer): FragmentSink {
    return new SpanJob(this, this.runner, varyings, framebuffer);
  }

  private addressOf(variable: Variable, lane: number): number {
    const { offsets, frameSize } = this.runner.kernel;
    return this.frames.address + (lane >> 2) * frameSize + (offsets.get(variable) as number);
  }

  private feed(input: Variable, batch: Batch): void {
    const leaves = leavesOf(input.type);
    for (let lane = 0; lane < batch.size; lane++) {
      const scalars = scalarsOf(batch.input(input, lane) ?? []);
      const first = this.addressOf(input, lane) / 4 + (lane & 3);
      for (let i = 0; i < leaves.length; i++)
        writeWord(this.frames.heap, first + 4 * i, leaves[i].scalar, scalars[i] ?? 0);
    }
  }
}
