/**
 * A compiled shader's interface, as plain JSON.
 * Types have WGSL's names if the source is WGSL, and else GLSL's. Sizes and offsets are in bytes.
 */
import type { WebGlInterface } from './webgl.js';

export interface Reflection {
  /** Fields and values may be added within a version; none changes its meaning. */
  version: 1;
  stage:
    | 'vertex'
    | 'fragment'
    | 'compute'
    | 'geometry'
    | 'tess_control'
    | 'tess_evaluation'
    | 'task'
    | 'mesh'
    | 'ray_generation'
    | 'closest_hit'
    | 'any_hit'
    | 'miss'
    | 'intersection'
    | 'callable';
  /** Empty for a library. */
  entryPoint: string;
  /** The names of a library's functions. An overloaded name appears once for each overload. */
  exports?: string[];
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
  /** In GLSL ES, the name by which WebGL knows each resource, and what else the application must set. */
  webgl?: WebGlInterface;
  /** For a compute, task or mesh shader, the workgroup size with specialization constants at their defaults. */
  workgroupSize?: [number, number, number];
  /** For a geometry shader, how many vertices an invocation emits, if that is provably always the same. */
  emittedVertices?: number;
  /** In SPIR-V, the types of buffer reference that the resources hold or the code follows. */
  references?: ReferenceType[];
  /** For a mesh shader, the primitives that a workgroup makes, and how many vertices and primitives at most. */
  mesh?: { primitive: 'points' | 'lines' | 'triangles'; maxVertices: number; maxPrimitives: number };
  /** The variables that the shader shares with others of a ray tracing or mesh pipeline, if it has any. */
  payloads?: Payload[];
  /** The block that a ray tracing shader reads from its record in the shader binding table. */
  shaderRecord?: { name: string; size: number; members: BlockMember[] };
  overrides: SpecializationConstant[];
  /** The `GPUFeatureName`s that the device must have been requested with, or the extensions that WebGL must enable. */
  features: string[];
  /** In WGSL, the `requiredLimits` that the device must have been requested with: those beyond the defaults. */
  limits?: Record<string, number>;
  /** In WGSL, how the shader must be drawn with. It is left out if there is nothing to say. */
  webgpu?: WebGpuInterface;
  /** From WGSL to WGSL, the `var<immediate>` that the entry point uses. */
  immediates?: BlockMember;
  /**
   * From WGSL to WGSL, each entry point of the module. The fields above repeat the first. If there is none, they
   * describe a compute shader with an empty name that uses nothing.
   */
  entryPoints?: Reflection[];
}

export interface Payload {
  name: string;
  kind: 'payload' | 'incomingPayload' | 'callableData' | 'incomingCallableData' | 'hitAttribute' | 'taskPayload';
  type: string;
  /** The `location` by which `traceRayEXT` or `executeCallableEXT` names the variable. */
  location?: number;
  /** The size when packed as tightly as the scalars' alignments allow, for the pipeline's limits on payloads. */
  size: number;
}

export interface WebGpuInterface {
  /** The vertex shader expands each point to a quad. */
  pointSprites?: true;
  /** The vertex shader draws upside down, so the pipeline's cull mode and stencil faces must be swapped. */
  swapsFaces?: true;
  /** The fragment shader has flat varyings, which its source takes from a primitive's last vertex. */
  provokingVertex?: 'last';
}

/** A scalar or vector that passes between stages. A matrix, array or struct is listed part by part. */
export interface StageVariable {
  /** Such as `uv`, `instanceMatrix[2]` or `Surface.normal`. */
  name: string;
  /** Such as `float` or `uvec2`. */
  type: string;
  /** The location, unless the target matches by name. */
  location?: number;
  /** The first component within the location, if not 0. A packed varying may continue in the next location. */
  component?: number;
  /** Which blend source a colour output is. */
  index?: number;
  /** Left out for perspective-correct interpolation. */
  interpolation?: 'flat' | 'noperspective' | 'pervertex';
  /** `either` is WGSL's, for a flat varying that may come from the first or the last vertex. */
  sampling?: 'centroid' | 'sample' | 'either';
  /** A mesh shader's output, or a fragment shader's input, that has one value for each primitive. */
  perPrimitive?: boolean;
  /** Whether the compiled code uses the variable. An unused attribute needs no vertex buffer. */
  used: boolean;
}

/** A resource. With a `visibility` added, any that WebGPU has is a valid `GPUBindGroupLayoutEntry`. */
export type Binding =
  | BufferBinding
  | TextureBinding
  | SamplerBinding
  | StorageTextureBinding
  | ExternalTextureBinding
  | AccelerationStructureBinding;

export interface BindingPoint {
  /** A block's name, or the path to a texture or sampler. An array has a binding for each element: `shadows[1]`. */
  name: string;
  group: number;
  binding: number;
  /** The source's `binding` qualifier, if any. It differs from `binding` if two resources collided. */
  declaredBinding?: number;
  /** In SPIR-V an array has one binding, with this many descriptors; 0 if the application decides. */
  count?: number;
  /** Whether the compiled code uses the resource. A pipeline with `layout: 'auto'` accepts only those that it uses. */
  used: boolean;
  /** What the target lacks and this resource stands in for. The other fields describe what is to be bound. */
  emulates?: 'float-atomics' | 'image-atomics' | 'read-write-image' | 'texel-buffer';
}

export interface BufferBinding extends BindingPoint {
  /** `uniforms` is the block that gathers the uniforms declared outside any block. */
  kind: 'uniforms' | 'push-constants' | 'uniform-block' | 'storage-block' | 'atomic-counters';
  /** The block's instance name, if it has one. */
  instance?: string;
  /** For a WGSL source, the variable's type. If that is no struct, `members` has the variable itself. */
  type?: string;
  /** The size of the block, without its runtime-sized array if it has one. */
  size: number;
  members: BlockMember[];
  buffer: { type: 'uniform' | 'storage' | 'read-only-storage'; minBindingSize: number };
}

export interface BlockMember {
  name: string;
  /**
   * A type such as `bool`, `vec3` or `mat4x3`, or a struct's name. For an array, the type of its innermost elements.
   */
  type: string;
  /** The offset from the start of the enclosing block or struct. */
  offset: number;
  size: number;
  /** The dimensions of an array, the outermost first. A length of 0 means a runtime-sized array. */
  array?: { length: number; stride: number }[];
  /** The distance from one column of a matrix to the next, or from one row to the next if `rowMajor`. */
  matrixStride?: number;
  rowMajor?: boolean;
  /** For a struct, its members. */
  members?: BlockMember[];
  /** The member is a buffer reference of 8 bytes, whose `type` names an entry of `references`. */
  reference?: true;
  /** The `location` qualifier of a uniform. */
  location?: number;
  /** The scalars of a uniform's initializer in order, matrices column by column. If this is missing, all are 0. */
  default?: JsonScalar[];
}

/** What lies at the address in a buffer reference. */
export interface ReferenceType {
  name: string;
  /** The name of the block, or of whatever other type a SPIR-V pointer points to. */
  type: string;
  /** The address must be a multiple of this. SPIR-V input states that for each access instead, so it has none. */
  align?: number;
  /** A runtime-sized array counts as empty. */
  size: number;
  members: BlockMember[];
}

/** A scalar in JSON. A 64-bit integer, `Infinity`, `-Infinity` and `NaN` are written as strings. */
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

/** Only WGSL output for a WGSL source has these. Other targets bind a `texture_external` as a texture. */
export interface ExternalTextureBinding extends BindingPoint {
  kind: 'external-texture';
  type: string;
  externalTexture: Record<string, never>;
}

export interface AccelerationStructureBinding extends BindingPoint {
  kind: 'acceleration-structure';
}

export interface SpecializationConstant {
  name: string;
  /** The `constant_id`, which is also the key in a pipeline's `constants`. */
  id: number;
  /** For WGSL, the key in a pipeline's `constants`: the `@id`, or else the name, in which case tepui chose `id`. */
  key?: string;
  type: string;
  default: JsonScalar;
  /** The override has no default, so `default` means nothing. */
  required?: boolean;
  /** From WGSL to WGSL, whether the entry point statically uses the override. */
  used?: boolean;
  /** False if the target could not leave the constant overridable, so that its default is compiled in. */
  overridable: boolean;
}
