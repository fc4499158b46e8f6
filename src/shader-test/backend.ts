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
  /** The vertex data for each of the device's `inputs`, by name. Each vertex is padded to four components. */
  readonly attributes: ReadonlyMap<string, readonly (readonly Scalar[])[]>;
  /**
   * The triangles, counterclockwise when front-facing, with the provoking vertex first. An index is a `gl_VertexID`.
   */
  readonly triangles: readonly TriangleIndices[];
  /** The number of consecutive triangles that share a `gl_PrimitiveID`, such as two for quads. */
  readonly trianglesPerPrimitive: number;
  readonly instances: number;
  /** The draw parameters, such as `baseVertex`, which default to 0. Only SPIR-V tests set any. */
  readonly parameters?: DrawCall['parameters'];
  /** The clip planes that are enabled, as bits. */
  readonly clipMask: number;
}

/** The kinds of buffer. In OpenGL, each kind has its own binding points. */
export type BufferKind = 'storage' | 'counter';

/** The extra operations that SPIR-V tests need from a device. */
export interface SpirvAccess {
  /** The bytes of each uniform block that is declared at a binding, to be written in place. */
  uniformBlocks(binding: number): DataView[];
  /** Runs the vertex stage alone. Gives for each vertex its outputs, by name. */
  capture(vertices: readonly number[], attributes: Draw['attributes']): Map<string, Value>[];
}

/** A linked program with its window, which is RGBA8 and has no depth buffer. Uniforms start at their defaults. */
export interface Device {
  readonly spirv?: SpirvAccess;
  /** The inputs of the vertex stage, as reflection lists them. */
  readonly inputs: readonly StageVariable[];
  /**
   * Sets a uniform, loose or in a block, by its OpenGL name, such as `lights[1].color` or `Block.member`. A sampler is
   * set to its texture unit. `blockIndex` picks among an array of blocks. Gives false if no shader declares the name.
   */
  setUniform(name: string, values: readonly Scalar[], blockIndex: number): boolean;
  /** Binds a texture of RGBA bytes or floats to a unit. It is called again whenever the texture's sampler changes. */
  setTexture(unit: number, texture: Handle): void;
  /** Binds a new buffer with these contents. The device may keep `bytes`. */
  setBuffer(kind: BufferKind, binding: number, bytes: Uint8Array): void;
  /** Returns the current contents of a buffer, as bytes that the caller may change. */
  readBuffer(kind: BufferKind, binding: number): Promise<Uint8Array>;
  clear(color: readonly number[]): void;
  draw(draw: Draw): void | Promise<void>;
  dispatch(groups: readonly [number, number, number]): void | Promise<void>;
  /** The whole window, bottom row first. It stays valid until the next clear or draw. */
  readPixels(): Promise<Uint8Array>;
  dispose(): void;
}

export interface Backend {
  /** Whether the backend runs SPIR-V, in which case its devices have `spirv`. */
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
