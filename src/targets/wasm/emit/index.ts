/**
 * The WebAssembly back end. It writes a module that runs four invocations at a time, one in each lane of a `v128`.
 *
 * The host calls `prepare()` once a job, and then `run(thread, first, end)` for ranges of the job's items, on any
 * number of threads. `thread` is the address of an area that the thread has to itself.
 */

import { Divergence } from '../../../analysis/divergence.js';
import { waitsForWorkgroup } from '../../../analysis/effects.js';
import { workgroupSize } from '../../../interface/sizes.js';
import { alignUp } from '../../../ir/layout.js';
import type { Module } from '../../../ir/module.js';
import type { Func, Inst } from '../../../ir/nodes.js';
import { calleesFirst, globalsReachedBy, walk } from '../../../ir/walk.js';
import type { Span } from '../../../source/files.js';
import { assemble } from './assemble.js';
import type { OutputState } from './attachments.js';
import { Budget } from './budget.js';
import { Code, type Step } from './code.js';
import { ComputeStage } from './compute.js';
import { Core, encodeModule, unsigned } from './encoding.js';
import { FragmentStage, type FragmentUsage } from './fragment.js';
import { FunctionWriter } from './function.js';
import type { Unit } from './instructions.js';
import { interleaved } from './interleave.js';
import { withPins } from './pins.js';
import { type Plan, planForLargeJobs, QUICK } from './plan.js';
import type { Stage } from './stage.js';
import { Variables, zerosFor } from './variables.js';
import { VertexStage, vertexRecord } from './vertex.js';
import { Emitter } from './word.js';

export interface KernelOptions {
  readonly usage: FragmentUsage;
  /** What a fragment shader draws to. */
  readonly output?: OutputState;
  /** How many steps a workgroup, a batch of vertices or a quad of fragments may take. */
  readonly maxSteps: number;
  /** Whether the jobs are large enough to repay code that is faster, but takes longer to compile. */
  readonly isLarge: boolean;
  /** Whether the memory will be shared between threads. */
  readonly shared: boolean;
  /** Throws for a shader that is past a limit. */
  readonly refuse: (span: Span, message: string) => never;
}

export interface Kernel extends Pick<Variables, 'buffers'>, Pick<Unit, 'sites' | 'printed'> {
  readonly bytes: Uint8Array;
  /** What memory must start with, from address 0. */
  readonly statics: Int32Array;
  /** The addresses of the stage's settings, and of the record that says where the step budget ran out. */
  readonly settings: number;
  readonly overrun: number;
  readonly threadSize: number;
  /** Whether only the visible fragments of a round of spans are shaded, so that long rounds save work. */
  readonly skipsHidden: boolean;
}

/** The engines refuse a function of over 7.6 MB or 50,000 locals, and Chromium compiles only 8 MB without waiting. */
const MOST_BYTES = 7_000_000;
const MOST_LOCALS = 49_000;
const MOST_INVOCATIONS = 2 ** 14;
const MOST_SCALARS = 2 ** 26;

function stageFor(module: Module, emitter: Emitter, variables: Variables, plan: Plan, options: KernelOptions): Stage {
  const { usage, output = { colors: [] }, refuse } = options;
  if (module.stage === 'vertex') return new VertexStage(emitter, variables, vertexRecord(module, usage.inputs));
  if (module.stage === 'fragment') return new FragmentStage(emitter, module, variables, usage, output, plan.isCostly);
  const invocations = workgroupSize(module).reduce((product, size) => product * size);
  if (invocations > MOST_INVOCATIONS)
    refuse(module.entry.span, `a workgroup may have ${MOST_INVOCATIONS} invocations, not ${invocations}`);
  return new ComputeStage(emitter, module);
}

function waitsAtBarriers({ body }: Func): boolean {
  let waits = false;
  walk(body, (inst) => {
    waits ||= waitsForWorkgroup(inst);
  });
  return waits;
}

/** Compiles a legalized module, in which only the entry point may wait at a barrier. */
export function writeKernel(module: Module, options: KernelOptions): Kernel {
  const { entry } = module;
  const functions = calleesFirst([entry]);
  const plan = options.isLarge ? planForLargeJobs(module, functions) : QUICK;
  const emitter = new Emitter(zerosFor(module), options.maxSteps < Infinity, plan.quads);
  const variables = new Variables(emitter, module);
  const stage = stageFor(module, emitter, variables, plan, options);
  const sites: Inst[] = [];
  const pauses = stage.frames(true) > 1 && waitsAtBarriers(entry);
  // V8 swaps in faster code only between calls, so a small dispatch, which may be one workgroup, has a call for each quad.
  const loops = module.stage !== 'compute' || (plan.hoists && !pauses);
  const unit: Unit = {
    emitter,
    stage,
    variables,
    globals: new Set([...globalsReachedBy([entry]), ...module.variables.filter(({ space }) => space === 'output')]),
    sites,
    pauses,
    callees: new Map(),
    printed: new Map(),
    values: new Array(module.idBound),
    divergence: new Divergence(module, functions, (input, component) => stage.varies(input, component)),
    budget: new Budget(emitter, options.maxSteps, sites, () => stage.quadId()),
    inlines: plan.inlines,
    needsFences: module.variables.some(({ decorations }) => decorations.coherent),
  };

  const strides = [16, 0, stage.stride];
  const scratch = emitter.frame.take(16);
  const bodies: number[][] = [];
  let size = 0;
  /** Assembles a function, and returns its index. Only the shader's own functions are hot. */
  const add = (code: Code, { span }: Func, isHot = false): number => {
    const arrange = (steps: Step[]): Step[] => {
      const pinned = withPins(steps, code.passed[0], scratch);
      return options.isLarge ? interleaved(pinned, code.quads) : pinned;
    };
    const { bytes, locals } = assemble(code, (bytes) => emitter.frame.take(bytes), isHot ? arrange : undefined);
    size += bytes.length;
    if (size > MOST_BYTES || locals > MOST_LOCALS)
      options.refuse(
        span,
        `a shader may come to ${MOST_BYTES} bytes of WebAssembly, with ${MOST_LOCALS} values alive at once`,
      );
    return bodies.push(bytes);
  };
  for (const fn of plan.inlines ? [] : functions.slice(0, -1)) {
    emitter.code = new Code(emitter.quads, strides);
    unit.callees.set(fn, new FunctionWriter(unit, fn).writeCallee(bodies.length + 1));
    add(emitter.code, fn, true);
  }
  emitter.code = new Code(emitter.quads, strides, plan.hoists && loops);
  unit.budget.settle(new FunctionWriter(unit, entry).writeEntry(loops).height);
  const quad = add(emitter.code, entry, true);

  // A thread's area has a cache line to spare, which also serves loads that read past their value.
  const [firstFrame, frameSize] = [alignUp(emitter.group.size, 64), alignUp(emitter.frame.size, 16)];
  const threadSize = alignUp(firstFrame + frameSize * stage.frames(pauses), 64) + 64;
  if (threadSize + emitter.statics.size > 4 * MOST_SCALARS)
    options.refuse(
      entry.span,
      `the variables of the invocations that run together may hold ${MOST_SCALARS} scalars in all`,
    );
  emitter.code = new Code();
  stage.drive({
    firstFrame,
    frameSize,
    pauses,
    loops,
    refuel: () => unit.budget.fill(),
    run: (...args) => emitter.code.effect([args.map((arg) => arg.scalar), Core.call, unsigned(quad)]),
  });
  const exports = { run: add(emitter.code, entry), prepare: add(emitter.prelude, entry) };

  const statics = new Int32Array(alignUp(emitter.statics.size, 16) / 4 + 4);
  for (const [address, words] of emitter.data) statics.set(words, address / 4);
  return {
    statics,
    sites,
    threadSize,
    skipsHidden: stage instanceof FragmentStage && stage.winners !== undefined,
    bytes: encodeModule(bodies, exports, options.shared),
    buffers: variables.buffers,
    printed: unit.printed,
    settings: stage.settings,
    overrun: unit.budget.overrun,
  };
}
