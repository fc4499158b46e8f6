/** Runs the jobs of one kernel: lays out the heap, spreads the items over threads, and formats errors and prints. */

import { mustGet } from '../../ir/collections.js';
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { scalarOf } from '../../ir/type-queries.js';
import type { ScalarType, Type } from '../../ir/types.js';
import type { Scalar, Value } from '../../ir/values.js';
import { SourceFiles } from '../../source/files.js';
import { Overrun } from '../../targets/wasm/emit/budget.js';
import type { Kernel } from '../../targets/wasm/emit/index.js';
import type { EngineOptions, Resources } from '../engine.js';
import { printf } from '../printf.js';
import { assemble } from '../scalars.js';
import { ShaderError } from '../shader-error.js';
import type { Usage } from '../usage.js';
import { type CopyOut, copyIn } from './buffers.js';
import { acquireHeap, HEAP_SIZE, type Heap, releaseHeap } from './heap.js';
import { coreCount, type Progress, runItems, startItems } from './threads.js';

/** Names an invocation for an error message, from the two numbers with which the kernel identifies its quad. */
export type Describe = (first: number, second: number, lane: number) => string;

export interface Job {
  readonly items: number;
  /** Whether all items must run on one thread, so that their side effects come in order. */
  readonly isSerial?: boolean;
  /** Writes the stage's settings at the word index `settings`, and any other data that the items read. */
  setUp(heap: Heap, settings: number): void;
  readonly describe: Describe;
}

/** A kernel with its buffers in the heap, which runs any number of rounds of items until it is closed. */
export interface Session {
  readonly heap: Heap;
  run(items: number, progress?: Progress): void;
  /** Like `run`, but other threads may work on the items while the caller prepares the next round. */
  start(items: number): () => void;
  /** Copies the written buffers back, and releases the heap. */
  close(): void;
}

export function writeWord(
  { words, floats }: Pick<Heap, 'words' | 'floats'>,
  index: number,
  type: ScalarType,
  scalar: Scalar,
): void {
  if (type.class === 'float') floats[index] = scalar as number;
  else words[index] = type.class === 'bool' ? -Number(scalar) : (scalar as number);
}

/** Reads one lane's value of a variable from a frame. */
function readLane({ words, floats }: Heap, address: number, lane: number, type: Type): Value {
  let index = address / 4 + lane - 4;
  return assemble(type, (scalar) => {
    index += 4;
    if (scalar.class === 'float') return floats[index];
    return scalar.class === 'bool' ? words[index] !== 0 : scalar.class === 'int' ? words[index] : words[index] >>> 0;
  });
}

type Binding = { resources: Resources; copyOut?: CopyOut; top: number; token: object };

export class Runner {
  private compiled: WebAssembly.Module | undefined;
  /** The current bindings. While `token` is the heap's `owner`, their buffers are still in the heap. */
  private binding: Binding = { resources: () => undefined, top: 0, token: {} };

  constructor(
    readonly kernel: Kernel,
    private readonly shader: { readonly module: Module; readonly usage: Usage },
    private readonly options: EngineOptions & { maxSteps: number },
  ) {}

  bind(resources: Resources): void {
    if (resources !== this.binding.resources) this.binding = { resources, top: 0, token: {} };
  }

  /** Runs a job in one round. `collect` copies its results out of the heap. */
  run(job: Job, collect?: (heap: Heap) => void): void {
    const session = this.open(job);
    try {
      session.run(job.items);
      collect?.(session.heap);
    } finally {
      session.close();
    }
  }

  /** `job.items` is the most that a round will have. */
  open(job: Job): Session {
    const { kernel } = this;
    this.compiled ??= new WebAssembly.Module(kernel.bytes as BufferSource);
    const heap = acquireHeap();
    this.uploadBuffers(heap);
    const threads = [heap.take(kernel.threadSize)];
    job.setUp(heap, kernel.settings / 4);
    const isSerial = job.isSerial || kernel.printed.size > 0;
    const wanted = isSerial ? 1 : Math.min(this.options.threads ?? Infinity, coreCount(), job.items);
    while (threads.length < wanted && heap.top + 2 * kernel.threadSize < HEAP_SIZE)
      threads.push(heap.take(kernel.threadSize));
    heap.print = (site, frame, lanes) => this.print(heap, kernel.sites[site - 1], frame, lanes);
    const { prepare, run } = heap.instance(this.compiled);
    const task = { module: this.compiled, memory: heap.memory };
    const guarded = (work: () => void): void => {
      try {
        work();
      } catch (error) {
        heap.owner = undefined;
        throw this.budgetError(heap, job) ?? error;
      }
    };
    return {
      heap,
      run: (count, progress) =>
        guarded(() => {
          prepare();
          runItems({ ...task, count }, run, threads, progress);
        }),
      start(count) {
        prepare();
        const join = startItems({ ...task, count }, run, threads);
        return () => guarded(join);
      },
      close: () => {
        this.binding.copyOut?.(this.shader.usage.written);
        releaseHeap(heap);
      },
    };
  }

  private uploadBuffers(heap: Heap): void {
    const { kernel, binding } = this;
    if (heap.owner !== binding.token) {
      [heap.owner, heap.top] = [undefined, 0];
      heap.take(kernel.statics.byteLength);
      heap.words.set(kernel.statics);
      binding.copyOut = copyIn(heap, this.shader.module, kernel, binding.resources);
      [heap.owner, binding.top] = [binding.token, heap.top];
    }
    heap.top = binding.top;
  }

  private print(heap: Heap, site: Inst, frame: number, lanes: number): void {
    const offsets = mustGet(this.kernel.printed, site);
    for (let lane = 0; lane < 4; lane++) {
      const read = ({ type }: Inst, i: number) => ({
        value: readLane(heap, frame + offsets[i], lane, type),
        scalar: scalarOf(type),
      });
      if (lanes & (1 << lane)) (this.options.print ?? console.log)(printf(site.format, site.args.map(read)));
    }
  }

  private budgetError({ words }: Heap, job: Job): ShaderError | undefined {
    const { sources = new SourceFiles(), maxSteps } = this.options;
    const overrun = words.subarray(this.kernel.overrun / 4);
    const site = this.kernel.sites[overrun[Overrun.site] - 1];
    if (!site) return undefined;
    const lane = 31 - Math.clz32(overrun[Overrun.lanes] & -overrun[Overrun.lanes]);
    const who = job.describe(overrun[Overrun.quadId], overrun[Overrun.quadId + 1], lane);
    const message = `this ${Op[site.op]} is still running after ${maxSteps} steps, in ${who}`;
    return new ShaderError([
      { severity: 'error', message, ...sources.locate(site.span), hint: 'if it does end, raise maxSteps' },
    ]);
  }
}
