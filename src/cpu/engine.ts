/** What runs a module. The public interface and the rasterizer know an engine only by this. */

import type { Module } from '../ir/module.js';
import type { Func, Variable } from '../ir/nodes.js';
import type { Scalar, Value } from '../ir/values.js';
import type { SourceFiles } from '../source/files.js';
import type { Context, Target } from '../targets/target.js';
import { VERTEX_QUADS } from '../targets/wasm/emit/vertex.js';
import type { Framebuffer } from './raster/framebuffer.js';
import type { Triangle } from './raster/triangle.js';
import type { CornerValues, Varyings } from './raster/varyings.js';
import type { Handle } from './texture.js';
import type { Usage } from './usage.js';

/** What is bound to a variable: a tree of the shape of its type, which ends at buffers, handles or plain values. */
export type Resource = DataView | Handle | Scalar | readonly Resource[];

/** Asked for each variable in the uniform, push, storage and counter spaces. What is left unbound reads as zero. */
export type Resources = (variable: Variable) => Resource | undefined;

export interface EngineOptions {
  /** The files that the module's spans point into. */
  sources?: SourceFiles;
  /** Instructions that the invocations of one workgroup, or of one batch of vertices or fragments, may run in all. */
  maxSteps?: number;
  /** A power of two from 4 to 128. */
  subgroupSize?: number;
  /** Arithmetic gives zero for a 32-bit float that would be subnormal, as most GPUs do. */
  flushSubnormals?: boolean;
  /** Watch for what the shader leaves undefined, and throw once the work is done. */
  check?: boolean;
  /** Takes each line of `debugPrintfEXT`. */
  print?: (line: string) => void;
  /** The most threads that may share a dispatch or a draw. */
  threads?: number;
}

export type Extent = readonly [number, number, number];

/** The most vertices or fragments in a batch. */
export const BATCH_SIZE = 4 * VERTEX_QUADS;

/** Among the `helpers` of a batch. */
export const DISCARDED = 2;

/** Vertices, or fragments of one triangle. Four fragments in a row are a quad: bit 0 of the lane is x, and bit 1 is y. */
export interface Batch {
  readonly size: number;
  /** By lane: 1 for a fragment that only runs for its neighbours' sake. The engine marks one that it discards. */
  readonly helpers: Uint8Array;
  /** Undefined for what the engine knows itself. `offset` is from the centre of the pixel. */
  input(variable: Variable, lane: number, offset?: readonly number[]): Value | undefined;
  pixel(lane: number): readonly number[];
  /** How a message names the invocation, such as `vertex 3`. */
  describe(lane: number): string;
}

export interface Primitive {
  readonly corners: CornerValues;
  readonly triangle: Triangle;
  readonly id: number;
}

/** Shades the triangles of one draw, in their order. It may keep them until `finish`. */
export interface FragmentSink {
  draw(primitive: Primitive): void;
  finish(): void;
}

export interface CallResult {
  result: Value | undefined;
  /** By parameter: for a pointer, what it points to after the call. */
  outputs: (Value | undefined)[];
}

/** A module that is ready to run. */
export interface Executable {
  readonly module: Module;
  readonly usage: Usage;
  bind(resources: Resources): void;
  dispatch(groups: Extent): void;
  shade(batch: Batch): void;
  /** What an invocation of the last batch left in an output. */
  output(variable: Variable, lane: number): Value;
  fragments(varyings: Varyings, framebuffer: Framebuffer): FragmentSink;
}

export interface Callable extends Executable {
  /** For a pointer, `args` has what it points to, or nothing if that is not set. */
  call(fn: Func, args: readonly (Value | undefined)[]): CallResult;
}

export interface Engine<Loaded = Executable> {
  load(module: Module): Loaded;
  /** Does some work with the modules, and then throws what checking has found. */
  run<T>(work: () => T): T;
}

/** An engine, and how modules are compiled for it. */
export interface EngineKind<Loaded = Executable> {
  readonly target: Target;
  create(options: EngineOptions, context: Context): Engine<Loaded>;
}
