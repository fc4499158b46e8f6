/**
 * What the runner asks of something that runs shaders: a small part of OpenGL. The runner parses, supplies the
 * fixed-function stages and uniforms, forms triangles and compares, so a backend knows nothing of the test format.
 */

import type { DrawCall } from '../cpu/raster/draw.js';
import type { TriangleIndices } from '../cpu/raster/topology.js';
import type { Handle } from '../cpu/texture.js';
import type { CompileOptions } from '../driver/options.js';
import type { SpirvSource } from '../driver/sources.js';
import type { GlslSource } from '../front/glsl/language/options.js';
import type { Stage } from '../ir/interface.js';
import type { Scalar, Value } from '../ir/values.js';
import type { StageVariable } from '../reflect/reflection.js';

export interface TestProgram {
  /** A stage may have several shaders. A program that will draw has both a vertex and a fragment stage. */
  readonly stages: ReadonlyMap<Stage, readonly GlslSource[]>;
  /** The stages that are SPIR-V instead. Only a backend that `runsSpirv` is given any. */
  readonly modules?: ReadonlyMap<Stage, SpirvSource>;
  /** The version of a shader that has no `#version`, such as `130` or `300 es`. */
  readonly defaultVersion: string;
  /** The user's compile flags, with the dialect that the test requires. */
  readonly options: CompileOptions;
}

export interface Draw {
  /** For each of the device's `inputs`, by its name: four components a vertex, of which it takes those that it has. */
  readonly attributes: ReadonlyMap<string, readonly (readonly Scalar[])[]>;
  /** Counterclockwise is front. The first corner is the provoking one, and an index is that vertex's `gl_VertexID`. */
  readonly triangles: readonly TriangleIndices[];
  /** So many triangles in a row share a `gl_PrimitiveID`: two for quads. */
  readonly trianglesPerPrimitive: number;
  readonly instances: number;
  /** Each is 0 if left out. Only tests in SPIR-V set any. */
  readonly parameters?: DrawCall['parameters'];
  /** The clip planes that are enabled, as bits. */
  readonly clipMask: number;
}

/** OpenGL has separate binding points for each. */
export type BufferKind = 'storage' | 'counter';

/** What tests in SPIR-V need besides. */
export interface SpirvAccess {
  /** The bytes of each uniform block that is declared at a binding, to be written in place. */
  uniformBlocks(binding: number): DataView[];
  /** Runs the vertex stage alone. Gives for each vertex its outputs, by name. */
  capture(vertices: readonly number[], attributes: Draw['attributes']): Map<string, Value>[];
}

/** A linked program with its window, which is RGBA8 and has no depth buffer. Uniforms start at their defaults. */
export interface Device {
  readonly spirv?: SpirvAccess;
  /** Of the vertex stage, as reflection lists them. */
  readonly inputs: readonly StageVariable[];
  /**
   * Sets a uniform, loose or in a block, by its OpenGL name, such as `lights[1].color` or `Block.member`. A sampler is
   * set to its texture unit. `blockIndex` picks among an array of blocks. Gives false if no shader declares the name.
   */
  setUniform(name: string, values: readonly Scalar[], blockIndex: number): boolean;
  /** Texels are RGBA in a `Uint8Array` or a `Float32Array`. It is called again when a texture's sampler changes. */
  setTexture(unit: number, texture: Handle): void;
  /** Binds a new buffer with these contents. The bytes are the device's to keep. */
  setBuffer(kind: BufferKind, binding: number, bytes: Uint8Array): void;
  /** What is in a buffer now, as bytes that the caller may change. */
  readBuffer(kind: BufferKind, binding: number): Promise<Uint8Array>;
  clear(color: readonly number[]): void;
  draw(draw: Draw): void | Promise<void>;
  dispatch(groups: readonly [number, number, number]): void | Promise<void>;
  /** The whole window, bottom row first. It stays valid until the next clear or draw. */
  readPixels(): Promise<Uint8Array>;
  dispose(): void;
}

export interface Backend {
  /** Its devices have `spirv`. */
  readonly runsSpirv?: boolean;
  /** One of OpenGL's limits, such as `GL_MAX_VARYING_COMPONENTS`. A test that requires more is skipped. */
  limit(name: string): number;
  /**
   * Compiles and links. A `CompileError` means that the program breaks the rules of GLSL, and nothing else does: for a
   * sound program that this backend cannot run, throw `Unsupported`.
   */
  link(program: TestProgram, width: number, height: number): Promise<Device>;
  dispose(): void;
}
