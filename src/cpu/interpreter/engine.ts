/** The interpreter as an engine: it forms groups of invocations, gives them their inputs and runs them. */

import { workgroupSize } from '../../interface/sizes.js';
import type { Module } from '../../ir/module.js';
import type { Func, Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import type { Scalar, Value } from '../../ir/values.js';
import { SourceFiles } from '../../source/files.js';
import { INTERPRETER_TARGET } from '../../targets/interpreter/index.js';
import {
  BATCH_SIZE,
  type Batch,
  type Callable,
  type CallResult,
  type Engine,
  type EngineKind,
  type EngineOptions,
  type Extent,
  type FragmentSink,
  type Observer,
  type Resources,
} from '../engine.js';
import { RaceDetector } from '../races/detector.js';
import type { Framebuffer } from '../raster/framebuffer.js';
import type { Varyings } from '../raster/varyings.js';
import type { VertexBatch } from '../raster/vertex-batch.js';
import { scalarsOf } from '../scalars.js';
import { ShaderError } from '../shader-error.js';
import { type Usage, usageOf } from '../usage.js';
import { Checker } from './checker.js';
import { FragmentStage } from './fragments.js';
import { Grid } from './grid.js';
import { Group, type Step } from './group.js';
import { Interpreter } from './interpreter.js';
import { CellPointer, copyOf, type Pointer } from './pointers.js';

export const INTERPRETER: EngineKind<Callable> = {
  target: INTERPRETER_TARGET,
  create: (options, { diagnostics }) => interpreterEngine({ ...options, sources: diagnostics.sources }),
};

export function interpreterEngine(options: EngineOptions): Engine<Callable> {
  const checker = options.check ? new Checker(options.sources ?? new SourceFiles()) : undefined;
  return {
    load: (module) => new InterpretedModule(module, options, checker),
    run(work) {
      try {
        const result = work();
        const findings = checker?.takeFindings() ?? [];
        if (findings.length > 0) throw new ShaderError(findings);
        return result;
      } catch (error) {
        // The checker's errors are reported too, since they may explain why a loop did not end.
        const findings = checker?.takeFindings() ?? [];
        throw error instanceof ShaderError ? new ShaderError([...findings, ...error.diagnostics]) : error;
      }
    },
  };
}

class InterpretedModule implements Callable {
  private readonly group: Group;
  private readonly interpreter: Interpreter;
  private readonly races: RaceDetector | undefined;
  readonly usage: Usage;

  constructor(
    readonly module: Module,
    private readonly options: EngineOptions,
    private readonly checker: Checker | undefined,
  ) {
    const [x, y, z] = workgroupSize(module);
    const width = module.stage === 'compute' ? x * y * z : BATCH_SIZE;
    this.usage = usageOf(module);
    this.group = new Group(module, width, options, checker?.blank.bind(checker));
    const findsRaces = checker && module.stage === 'compute' && options.races !== false;
    this.races = findsRaces ? new RaceDetector(this.group, checker) : undefined;
    this.interpreter = new Interpreter(this.group, (inst, step) => {
      if (options.observer && inst.op === Op.print) return this.observation(options.observer, inst);
      const checked = checker?.watch(this.group, inst, step) ?? step;
      return this.races?.watch(inst, checked) ?? checked;
    });
  }

  private observation(observer: Observer, print: Inst): Step {
    const { group, interpreter } = this;
    const observe = observer.prepare(print, this.options.sources ?? new SourceFiles());
    return (active) => {
      const lane = group.batch?.observed;
      if (lane === undefined || group.helpers[lane] || !active.includes(lane)) return;
      observe(
        () => print.args.map((arg) => group.register(arg)[lane]),
        () => interpreter.depth,
      );
    };
  }

  /** The position that the observer follows, if it is in this stage. */
  private get focus(): readonly number[] | undefined {
    const focus = this.options.observer?.focus;
    return focus?.stage === this.module.stage ? focus.position : undefined;
  }

  bind(resources: Resources): void {
    this.group.bind(resources);
  }

  /** Runs the workgroups one after another. */
  dispatch(groups: Extent): void {
    const { focus, races } = this;
    const grid = new Grid(groups, workgroupSize(this.module));
    const [last, observed] = focus ? grid.find(focus) : [grid.count - 1];
    // Without atomics, no correct workgroup can tell whether the others have run.
    const first = focus && !this.usage.meetsOtherGroups ? last : 0;
    races?.startDispatch(grid);
    try {
      for (let index = first; index <= last; index++) {
        races?.startWorkgroup();
        this.shade(grid.batch(index, index === last ? observed : undefined));
      }
    } finally {
      races?.endDispatch();
    }
  }

  shade(batch: Batch): void {
    if (batch.observed !== undefined) this.options.observer?.start(batch.describe(batch.observed));
    this.interpreter.run(this.module.entry, this.group.start(batch, this.usage.inputs));
  }

  output(variable: Variable, lane: number): Value {
    const { group, checker } = this;
    const value = group.cells(variable)[lane] as Value;
    // A varying need not be set unless the next stage relies on it.
    const isFinal = this.module.stage === 'fragment' || variable.decorations.builtin !== undefined;
    return checker && isFinal ? checker.settle(value, variable.type, group, lane) : value;
  }

  shadeVertices(batch: VertexBatch, outputs: readonly Variable[]): Scalar[] {
    const readers = new Map(this.usage.inputs.map((input) => [input, batch.reader(input)]));
    const rows: Scalar[] = [];
    const { focus } = this;
    const observed = focus ? batch.invocationOf(focus[0], focus[1]) : -1;
    for (let first = 0; first < batch.size; first += BATCH_SIZE) {
      const size = Math.min(BATCH_SIZE, batch.size - first);
      this.shade({
        size,
        helpers: new Uint8Array(size),
        observed: observed >= first && observed < first + size ? observed - first : undefined,
        describe: (lane) => batch.describe(first + lane),
        input: (variable, lane) => readers.get(variable)?.(first + lane),
      });
      for (let lane = 0; lane < size; lane++) for (const output of outputs) scalarsOf(this.output(output, lane), rows);
    }
    return rows;
  }

  fragments(varyings: Varyings, framebuffer: Framebuffer): FragmentSink {
    return new FragmentStage(this, varyings, framebuffer, this.options.observer);
  }

  call(fn: Func, args: readonly (Value | undefined)[]): CallResult {
    const { group, checker } = this;
    const lanes = group.start(undefined, []);
    const pointers = fn.params.map((param, i): Pointer | undefined => {
      const isPointer = param.type.kind === 'pointer';
      const pointer = isPointer
        ? new CellPointer([copyOf(args[i] ?? group.blank(param.pointee, param))], 0)
        : undefined;
      group.register<unknown>(param)[0] = pointer ?? args[i];
      return pointer;
    });
    const [result] = this.interpreter.run(fn, lanes);
    return {
      result: checker?.settle(result, fn.returnType, group, 0) ?? result,
      outputs: pointers.map(
        (pointer, i) => pointer && (checker?.settle(pointer.load(), fn.params[i].pointee, group, 0) ?? pointer.load()),
      ),
    };
  }
}
