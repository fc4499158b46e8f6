/** A compiled shader's interface, as plain JSON. Names and types are GLSL's, and sizes and offsets are in bytes. */

export interface Reflection {
  /** Fields and values may be added within a version; none changes its meaning. */
  version: 1;
  stage: 'vertex' | 'fragment' | 'compute' | 'geometry' | 'tess_control' | 'tess_evaluation';
  entryPoint: string;
  /** Attributes and varyings, without the built-ins. */
  inputs: StageVariable[];
  /** Varyings and colour outputs, without the built-ins. */
  outputs: StageVariable[];
  /** Every resource that the shader declares, used or not, ordered by group and binding. */
  bindings: Binding[];
  /** In GLSL ES, the uniforms outside blocks. Offsets and strides are those that a std140 block would give them. */
  uniforms?: BlockMember[];
  /** In GLSL ES, the parts of the interface whose names could not stay, such as `gl_Vertex` or `Surface.normal`. */
  renamed?: { name: string; to: string }[];
  /** Of a compute shader, with specialization constants at their defaults. */
  workgroupSize?: [number, number, number];
  /** Of a geometry shader: how many vertices an invocation emits, if it is plain that this never varies. */
  emittedVertices?: number;
  overrides: SpecializationConstant[];
  /** The `GPUFeatureName`s that the device must have been requested with, or the extensions that WebGL must enable. */
  features: string[];
}

/** A scalar or vector that passes between stages. A matrix, array or struct is listed part by part. */
export interface StageVariable {
  /** Such as `uv`, `instanceMatrix[2]` or `Surface.normal`. */
  name: string;
  /** Such as `float` or `uvec2`. */
  type: string;
  /** Left out if the target matches by name. */
  location?: number;
  /** Its first component in the location, if not 0. A packed varying may run on into the next location. */
  component?: number;
  /** Which blend source a colour output is. */
  index?: number;
  /** Left out for perspective-correct interpolation. */
  interpolation?: 'flat' | 'noperspective';
  sampling?: 'centroid' | 'sample';
  /** Whether the compiled code has it. An unused attribute needs no vertex buffer. */
  used: boolean;
}

/** With a `visibility` added, each is a `GPUBindGroupLayoutEntry`. */
export type Binding = BufferBinding | TextureBinding | SamplerBinding | StorageTextureBinding;

export interface BindingPoint {
  /** A block's name, or the path to a texture or sampler. An array has a binding for each element: `shadows[1]`. */
  name: string;
  group: number;
  binding: number;
  /** The `binding` qualifier, if there was one: OpenGL's unit or binding point. It differs where two had to move apart. */
  declaredBinding?: number;
  /** In SPIR-V an array has one binding, with this many descriptors; 0 if the application decides. */
  count?: number;
  /** Whether the compiled code has it. A pipeline made with `layout: 'auto'` takes only those that it has. */
  used: boolean;
}

export interface BufferBinding extends BindingPoint {
  /** `uniforms` is the block that gathers the uniforms declared outside any block. */
  kind: 'uniforms' | 'push-constants' | 'uniform-block' | 'storage-block' | 'atomic-counters';
  /** The block's instance name, if it has one. */
  instance?: string;
  /** Without the array whose length the buffer decides, if there is one. */
  size: number;
  members: BlockMember[];
  buffer: { type: 'uniform' | 'storage' | 'read-only-storage'; minBindingSize: number };
}

export interface BlockMember {
  name: string;
  /** Such as `bool`, `vec3` or `mat4x3`, or a struct's name. Of an array, that of its innermost elements. */
  type: string;
  /** From the start of the block or struct that holds it. */
  offset: number;
  size: number;
  /** The dimensions of an array, the outermost first. A length of 0 is decided by the buffer. */
  array?: { length: number; stride: number }[];
  /** From one column of a matrix to the next, or from row to row if `rowMajor`. */
  matrixStride?: number;
  rowMajor?: boolean;
  /** Of a struct. */
  members?: BlockMember[];
  /** The `location` qualifier of a uniform. */
  location?: number;
  /** The scalars of a uniform's initializer in order, matrices column by column. Left out, all are 0. */
  default?: JsonScalar[];
}

/** What JSON has no number for is text: a 64-bit integer, `Infinity`, `-Infinity` and `NaN`. */
export type JsonScalar = number | boolean | string;

export type ViewDimension = '1d' | '2d' | '2d-array' | 'cube' | 'cube-array' | '3d';

export interface TextureBinding extends BindingPoint {
  kind: 'texture';
  /** Such as `sampler2D` or `utexture3D`. */
  type: string;
  /** In GLSL ES, the texture and the sampler of the source that this stands for. */
  combines?: { texture: string; sampler?: string };
  texture: {
    /** `unfilterable-float` if the texture is only fetched from, so that any float format will do. */
    sampleType: 'float' | 'unfilterable-float' | 'depth' | 'sint' | 'uint';
    viewDimension: ViewDimension;
    multisampled: boolean;
  };
}

/** The sampler of a `sampler2D` and its like has the same `name` and `declaredBinding` as its texture. */
export interface SamplerBinding extends BindingPoint {
  kind: 'sampler';
  sampler: { type: 'filtering' | 'non-filtering' | 'comparison' };
}

export interface StorageTextureBinding extends BindingPoint {
  kind: 'storage-texture';
  /** Such as `image2D`. */
  type: string;
  storageTexture: {
    access: 'write-only' | 'read-only' | 'read-write';
    /** A `GPUTextureFormat`; empty if the shader names none. */
    format: string;
    viewDimension: ViewDimension;
  };
}

export interface SpecializationConstant {
  name: string;
  /** Its `constant_id`, and its key in a pipeline's `constants`. */
  id: number;
  type: string;
  default: JsonScalar;
  /** False if the target could not leave it open, so that it has taken its value for good. */
  overridable: boolean;
}
