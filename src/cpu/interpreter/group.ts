/**
 * The state of invocations that run in lock step: a workgroup, or a batch of vertices or fragments. Each is a lane, and
 * each value of the IR has a register, which holds what it is in every lane. Functions are never recursive, so one set
 * of registers serves all calls.
 */
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { countScalars, isHandle, partCount, partType } from '../../ir/type-queries.js';
import type { Type } from '../../ir/types.js';
import { filledWith, type Value } from '../../ir/values.js';
import { resolve } from '../../ir/walk.js';
import { SourceFiles, type Span } from '../../source/files.js';
import type { Batch, EngineOptions, Resources } from '../engine.js';
import { ShaderError } from '../shader-error.js';
import { UNBOUND } from '../texture.js';
import {
  type Cell,
  CellPointer,
  copyOf,
  isInBuffer,
  type Pointer,
  pointerIntoBuffer,
  SharedPointer,
} from './pointers.js';

/** A set of lanes, as an immutable list in ascending order. */
export type Lanes = readonly number[];

/** Executes one instruction in the active lanes. */
export type Step = (active: Lanes) => void;

export type Preparer = (group: Group, inst: Inst) => Step;

/** Returns the value of uninitialized memory. `origin` is the variable, or an `undef`. */
export type Blank = (type: Type, origin: Inst) => Value;

/** Returns the zero value of a type. For an image or a sampler, that is the unbound handle. */
export function zeroOf(type: Type): Cell {
  if (isHandle(type)) return UNBOUND;
  if (type.kind === 'scalar' || type.kind === 'atomic') return filledWith(type, 0);
  return Array.from({ length: partCount(type) }, (_, i) => zeroOf(partType(type, i)));
}

/** The limits on the scalars in a group's variables, and on its invocations. They protect JavaScript's heap. */
const MOST_SCALARS = 2 ** 26;
const MOST_LANES = 2 ** 14;

export class Group {
  readonly lanes: Lanes;
  readonly subgroupSize: number;
  /** The batch that is running. It is undefined while a function is called from JavaScript. */
  batch: Batch | undefined;
  /** Nonzero for each lane that is a helper invocation, which runs only for derivatives and has no side effects. */
  helpers: Uint8Array = new Uint8Array(1);
  private readonly registers: (unknown[] | undefined)[];
  private scalarsLeft = MOST_SCALARS;
  private readonly memory = new Map<Variable, Cell[]>();
  /** The initial values of the variables that are reset for each run. */
  private readonly initialValues = new Map<Variable, Value>();

  constructor(
    readonly module: Module,
    readonly width: number,
    readonly options: EngineOptions,
    readonly blank: Blank = (type) => zeroOf(type) as Value,
  ) {
    if (width > MOST_LANES)
      this.fail(module.entry.span, `a workgroup may have ${MOST_LANES} invocations, not ${width}`);
    this.lanes = Array.from({ length: width }, (_, lane) => lane);
    this.subgroupSize = options.subgroupSize ?? 32;
    this.registers = new Array(module.idBound);
    for (const variable of module.variables) this.allocate(variable);
  }

  /** Returns the register of a value. The array is never replaced, so a step may keep it. */
  register<T = Value>(value: Inst): T[] {
    const inst = resolve(value);
    this.registers[inst.id] ??= new Array<unknown>(this.width).fill(this.fixedValue(inst));
    return this.registers[inst.id] as T[];
  }

  /** The memory of an input, output or private variable, by lane. */
  cells(variable: Variable): Cell[] {
    return this.memory.get(variable) as Cell[];
  }

  bind(resources: Resources): void {
    for (const variable of this.module.variables) {
      if (this.memory.has(variable)) continue;
      const resource = resources(variable);
      const pointer = isInBuffer(variable)
        ? pointerIntoBuffer(variable, resource)
        : new CellPointer([resource ?? variable.initializer?.value ?? zeroOf(variable.type)], 0);
      this.register<Pointer>(variable.pointer).fill(pointer);
    }
  }

  /** Starts the invocations of a batch: loads their inputs, resets their variables, and returns their lanes. */
  start(batch: Batch | undefined, inputs: readonly Variable[]): Lanes {
    const lanes = this.lanes.slice(0, batch?.size ?? 1);
    this.batch = batch;
    this.helpers = batch?.helpers ?? new Uint8Array(1);
    for (const input of inputs) {
      const cells = this.cells(input);
      for (const lane of lanes) cells[lane] = batch?.input(input, lane) ?? this.ownInput(input, lane);
    }
    for (const [variable, value] of this.initialValues) {
      const cells = this.cells(variable);
      for (const lane of variable.space === 'workgroup' ? [0] : lanes) cells[lane] = copyOf(value);
    }
    return lanes;
  }

  /** Returns the suffix that names a lane's invocation in an error message. */
  describe(lane: number): string {
    return this.batch ? `, in ${this.batch.describe(lane)}` : '';
  }

  /** Ends the run with an error. */
  fail(span: Span, message: string, hint?: string): never {
    const { sources = new SourceFiles() } = this.options;
    throw new ShaderError([{ severity: 'error', message, ...sources.locate(span), ...(hint && { hint }) }]);
  }

  /** Counts the memory of a global or a `var` against the limit, and fails if that is exceeded. */
  reserve({ pointee, space, span }: Inst): void {
    this.scalarsLeft -= countScalars(pointee) * (space === 'workgroup' ? 1 : this.width);
    if (this.scalarsLeft >= 0) return;
    this.fail(
      span,
      `the variables of ${this.width} invocations may hold ${MOST_SCALARS} scalars in all`,
      'use a buffer',
    );
  }

  private ownInput({ decorations: { builtin }, type }: Variable, lane: number): Cell {
    if (builtin === 'helperInvocation') return this.helpers[lane] === 1;
    if (builtin === 'subgroupSize') return this.subgroupSize;
    if (builtin === 'subgroupInvocationId') return lane % this.subgroupSize;
    if (builtin === 'numSubgroups') return Math.ceil(this.width / this.subgroupSize);
    return builtin === 'subgroupId' ? Math.floor(lane / this.subgroupSize) : zeroOf(type);
  }

  private allocate(variable: Variable): void {
    const { space, type, pointer, initializer } = variable;
    if (space !== 'input' && space !== 'output' && space !== 'private' && space !== 'workgroup') return;
    this.reserve(pointer);
    const cells = new Array<Cell>(this.width).fill(space === 'input' ? zeroOf(type) : undefined);
    this.memory.set(variable, cells);
    const isZeroed = space === 'workgroup' && this.module.rules.guarantees;
    if (space !== 'input')
      this.initialValues.set(
        variable,
        initializer?.value ?? (isZeroed ? filledWith(type, 0) : this.blank(type, pointer)),
      );
    const shared = this.options.check ? new SharedPointer(cells, 0, variable) : new CellPointer(cells, 0);
    this.registers[pointer.id] = this.lanes.map((lane) =>
      space === 'workgroup' ? shared : new CellPointer(cells, lane),
    );
  }

  private fixedValue(inst: Inst): Value | undefined {
    if (inst.op === Op.constant) return inst.value;
    if (inst.op === Op.override) return inst.override.value;
    return inst.op === Op.undef ? this.blank(inst.type, inst) : undefined;
  }
}

/** Returns a step that sets an instruction's result in each active lane by calling `compute`. */
export function eachLane<T>(group: Group, inst: Inst, compute: (lane: number, active: Lanes) => T): Step {
  const result = group.register<T>(inst);
  return (active) => {
    for (let i = 0; i < active.length; i++) result[active[i]] = compute(active[i], active);
  };
}
