/** The interface between the engines, which run modules, and their users: `tepui/cpu` and the rasterizer. */

import type { Stage } from '../ir/interface.js';
import type { Module } from '../ir/module.js';
import type { Func, Inst, Variable } from '../ir/nodes.js';
import type { Scalar, Value } from '../ir/values.js';
import type { SourceFiles } from '../source/files.js';
import type { Context, Target } from '../targets/target.js';
import type { Framebuffer } from './raster/framebuffer.js';
import type { Primitive } from './raster/primitive.js';
import type { Varyings } from './raster/varyings.js';
import type { VertexBatch } from './raster/vertex-batch.js';
import type { Handle } from './texture.js';
import type { Usage } from './usage.js';

/** What is bound to a variable: a tree of the shape of its type, which ends at buffers, handles or plain values. */
export type Resource = DataView | Handle | Scalar | readonly Resource[];

/** Finds the resource of a uniform, push constant, storage or counter variable. An unbound one reads as zero. */
export type Resources = (variable: Variable) => Resource | undefined;

export interface EngineOptions {
  /** The files that the module's spans point into. */
  sources?: SourceFiles;
  /** The total number of instructions that one workgroup, or one batch of vertices or fragments, may run. */
  maxSteps?: number;
  /** A power of two from 4 to 128. */
  subgroupSize?: number;
  /** Flushes subnormal results of 32-bit float arithmetic to zero, as most GPUs do. */
  flushSubnormals?: boolean;
  /** Checks for undefined behaviour, and throws the errors once the work is done. */
  check?: boolean;
  /** With `false`, `check` leaves out data races. */
  races?: boolean;
  /** Takes each line of `debugPrintfEXT`. */
  print?: (line: string) => void;
  /** The most threads that may share a dispatch or a draw. */
  threads?: number;
  /** Follows one invocation. Only the interpreter takes an observer. */
  observer?: Observer;
}

export interface Focus {
  readonly stage: Stage;
  /** A global invocation id; a vertex and its instance; or a pixel's column and its row in the arrays. */
  readonly position: readonly number[];
}

/** Takes the place of printing for the invocations at `focus`. An engine may skip those that cannot affect them. */
export interface Observer {
  readonly focus: Focus;
  start(name: string): void;
  /** Returns what to call when the invocation runs a `print`, with ways to get the operands and the depth of calls. */
  prepare(print: Inst, sources: SourceFiles): (operands: () => Value[], depth: () => number) => void;
  /** The fragment that started last has passed all tests. */
  draw(): void;
}

export type Extent = readonly [number, number, number];

/** The most vertices or fragments in a batch. */
export const BATCH_SIZE = 64;

/** The value in `Batch.helpers` for a fragment that has been discarded. */
export const DISCARDED = 2;

/**
 * A batch of vertices, or of one primitive's fragments. Four consecutive fragments form a quad, in which bit 0 of the
 * lane is x and bit 1 is y.
 */
export interface Batch {
  readonly size: number;
  /** 1 for each lane that is a helper invocation. The engine sets `DISCARDED` for a lane that discards. */
  readonly helpers: Uint8Array;
  /** Returns an input's value, or undefined if the engine supplies it. `offset` is from the centre of the pixel. */
  input(variable: Variable, lane: number, offset?: readonly number[]): Value | undefined;
  /** Returns a fragment's pixel, which a subpass load reads. */
  pixel?(lane: number): readonly number[];
  /** The lane that the observer follows, if this batch has it. */
  readonly observed?: number;
  /** Names a lane's invocation for an error message, such as `vertex 3`. */
  describe(lane: number): string;
}

/**
 * Shades the primitives of one draw in order. It may queue them until the next `finish`, but must not keep the object.
 * No other shader runs meanwhile.
 */
export interface FragmentSink {
  draw(primitive: Primitive): void;
  finish(): void;
}

export interface CallResult {
  result: Value | undefined;
  /** For each pointer parameter, the value that it points to after the call. */
  outputs: (Value | undefined)[];
}

/** A module that is ready to run. */
export interface Executable {
  readonly module: Module;
  readonly usage: Usage;
  bind(resources: Resources): void;
  dispatch(groups: Extent): void;
  /** Runs a vertex shader, and returns the scalars of `outputs` for each invocation in turn. */
  shadeVertices(batch: VertexBatch, outputs: readonly Variable[]): ArrayLike<Scalar>;
  fragments(varyings: Varyings, framebuffer: Framebuffer): FragmentSink;
}

/** A module in the interpreter, which can also run single batches and functions. */
export interface Callable extends Executable {
  shade(batch: Batch): void;
  /** Returns the value that an invocation of the last batch wrote to an output. */
  output(variable: Variable, lane: number): Value;
  /** Calls a function. For a pointer parameter, `args` has the initial pointee, or undefined to leave it unset. */
  call(fn: Func, args: readonly (Value | undefined)[]): CallResult;
}

export interface Engine<Loaded = Executable> {
  load(module: Module): Loaded;
  /** Runs `work`, and then throws any errors that the checking mode has found. */
  run<T>(work: () => T): T;
}

/** A factory for an engine, with the target that its modules must be compiled for. */
export interface EngineKind<Loaded = Executable> {
  readonly target: Target;
  create(options: EngineOptions, context: Context): Engine<Loaded>;
}
