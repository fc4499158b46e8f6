/** Runs jobs of one kernel: lays out the heap, spreads the items, and turns a fault or a `print` into text. */

import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { scalarOf } from '../../ir/type-queries.js';
import type { ScalarType, Type } from '../../ir/types.js';
import type { Scalar, Value } from '../../ir/values.js';
import { SourceFiles } from '../../source/files.js';
import { Fault } from '../../targets/wasm/emit/budget.js';
import type { Kernel } from '../../targets/wasm/emit/index.js';
import type { EngineOptions, Resources } from '../engine.js';
import { printf } from '../printf.js';
import { assemble } from '../scalars.js';
import { ShaderError } from '../shader-error.js';
import type { Usage } from '../usage.js';
import { type Copy, copyIn, copyOut } from './buffers.js';
import { HEAP_SIZE, type Heap, withHeap } from './heap.js';
import { coreCount, runItems } from './threads.js';

export interface Job {
  readonly items: number;
  /** Its items must all run in one thread's area. */
  readonly isSerial?: boolean;
  /** Sets the stage's settings, at an index of the heap's words, and whatever else the items read. */
  setUp(heap: Heap, settings: number, thread: number): void;
  /** Takes the results, also those of a job that has failed. */
  collect?(heap: Heap): void;
  /** How a message names an invocation, from the kernel's two numbers for its quad. */
  describe(first: number, second: number, lane: number): string;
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

/** One lane's value of a variable in a frame. */
export function readLane({ words, floats }: Heap, address: number, lane: number, type: Type): Value {
  let index = address / 4 + lane - 4;
  return assemble(type, (scalar) => {
    index += 4;
    if (scalar.class === 'float') return floats[index];
    return scalar.class === 'bool' ? words[index] !== 0 : scalar.class === 'int' ? words[index] : words[index] >>> 0;
  });
}

export class Runner {
  private module: WebAssembly.Module | undefined;
  /** While it is the heap's tenant, the buffers are still there. */
  private binding = { resources: (() => undefined) as Resources, written: [] as Copy[], top: 0, token: {} };

  constructor(
    readonly kernel: Kernel,
    private readonly usage: Usage,
    private readonly options: EngineOptions & { maxSteps: number },
  ) {}

  bind(resources: Resources): void {
    this.binding = { resources, written: [], top: 0, token: {} };
  }

  run(job: Job): void {
    const { kernel } = this;
    this.module ??= new WebAssembly.Module(kernel.bytes as BufferSource);
    const { module } = this;
    withHeap((heap) => {
      this.moveIn(heap);
      const threads = [heap.take(kernel.threadSize)];
      job.setUp(heap, kernel.settings / 4, threads[0]);
      const wanted =
        job.isSerial || kernel.printed.size > 0
          ? 1
          : Math.min(this.options.threads ?? Infinity, coreCount(), job.items);
      while (threads.length < wanted && heap.top + 2 * kernel.threadSize < HEAP_SIZE)
        threads.push(heap.take(kernel.threadSize));
      heap.print = (site, frame, lanes) => this.print(heap, kernel.sites[site - 1], frame, lanes);
      const { prepare, run } = heap.instance(module);
      try {
        prepare();
        runItems({ module, memory: heap.memory, count: job.items }, run, threads);
      } catch (error) {
        heap.tenant = undefined;
        throw this.faultOf(heap, job) ?? error;
      } finally {
        copyOut(heap, this.binding.written);
        job.collect?.(heap);
      }
    });
  }

  private moveIn(heap: Heap): void {
    const { kernel, binding } = this;
    if (heap.tenant !== binding.token) {
      [heap.tenant, heap.top] = [undefined, 0];
      heap.take(kernel.statics.byteLength);
      heap.words.set(kernel.statics);
      binding.written = copyIn(heap, kernel, binding.resources).filter(({ variable }) =>
        this.usage.written.has(variable),
      );
      [heap.tenant, binding.top] = [binding.token, heap.top];
    }
    heap.top = binding.top;
  }

  private print(heap: Heap, site: Inst, frame: number, lanes: number): void {
    const offsets = this.kernel.printed.get(site) as number[];
    for (let lane = 0; lane < 4; lane++) {
      const read = ({ type }: Inst, i: number) => ({
        value: readLane(heap, frame + offsets[i], lane, type),
        scalar: scalarOf(type),
      });
      if (lanes & (1 << lane)) (this.options.print ?? console.log)(printf(site.format, site.args.map(read)));
    }
  }

  private faultOf({ words }: Heap, job: Job): ShaderError | undefined {
    const { sources = new SourceFiles(), maxSteps } = this.options;
    const fault = words.subarray(this.kernel.fault / 4);
    const site = this.kernel.sites[fault[Fault.site] - 1];
    if (!site) return undefined;
    const lane = 31 - Math.clz32(fault[Fault.lanes] & -fault[Fault.lanes]);
    const who = job.describe(fault[Fault.whereabouts], fault[Fault.whereabouts + 1], lane);
    const message = `this ${Op[site.op]} is still running after ${maxSteps} steps, in ${who}`;
    return new ShaderError([
      { severity: 'error', message, ...sources.locate(site.span), hint: 'if it does end, raise maxSteps' },
    ]);
  }
}
