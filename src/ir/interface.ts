/** The types that describe a shader's interface: its stage, its execution modes, and the decorations of its globals. */
import type { Layout } from './layout.js';
import type { Reach } from './op.js';
import type { Override, Precision, Space, Varying } from './types.js';

export const RAY_STAGES = ['ray_generation', 'closest_hit', 'any_hit', 'miss', 'intersection', 'callable'] as const;

export const STAGES = [
  'vertex',
  'fragment',
  'compute',
  'geometry',
  'tess_control',
  'tess_evaluation',
  'task',
  'mesh',
  ...RAY_STAGES,
] as const;

export type Stage = (typeof STAGES)[number];

/** Names a stage in a message: "a vertex shader", or "an any_hit shader". */
export function aShader(stage: string): string {
  return `${/^[ai]/.test(stage) ? 'an' : 'a'} ${stage} shader`;
}

export function isRayStage(stage: Stage): boolean {
  return RAY_STAGES.some((one) => one === stage);
}

export function isVulkanOnly(stage: Stage): boolean {
  return stage === 'task' || stage === 'mesh' || isRayStage(stage);
}

/** Whether the stage runs in workgroups, which have a size, shared memory and barriers. */
export function hasWorkgroup(stage: Stage): boolean {
  return stage === 'compute' || stage === 'task' || stage === 'mesh';
}

/** Whether a shader can only read the space. If its stage is left out, that must hold in every stage. */
export function isReadOnlySpace(space: Space, stage?: Stage): boolean {
  if (space === 'hitAttribute') return stage === 'any_hit' || stage === 'closest_hit';
  if (space === 'taskPayload') return stage === 'mesh';
  return space === 'input' || space === 'uniform' || space === 'push' || space === 'shaderRecord';
}

/** Whether the invocations of a patch or workgroup all write to the same outputs. */
export function sharesOutputs(stage: Stage): boolean {
  return stage === 'tess_control' || stage === 'mesh';
}

/**
 * The limits of the device that WebGL 2 and its extensions show to a shader. In the IR they are built-in inputs of
 * those names.
 */
export const DEVICE_LIMITS = [
  'gl_MaxVertexAttribs',
  'gl_MaxVertexUniformVectors',
  'gl_MaxVertexOutputVectors',
  'gl_MaxFragmentInputVectors',
  'gl_MaxVertexTextureImageUnits',
  'gl_MaxCombinedTextureImageUnits',
  'gl_MaxTextureImageUnits',
  'gl_MaxFragmentUniformVectors',
  'gl_MaxDrawBuffers',
  'gl_MinProgramTexelOffset',
  'gl_MaxProgramTexelOffset',
  'gl_MaxSamples',
  'gl_MaxClipDistances',
  'gl_MaxCullDistances',
  'gl_MaxCombinedClipAndCullDistances',
  'gl_MaxDualSourceDrawBuffersEXT',
] as const;

export type DeviceLimit = (typeof DEVICE_LIMITS)[number];

/**
 * Built-in inputs and outputs, which have the types that GLSL gives them. `vertexIndex` counts from the draw's base
 * vertex in every API; `instanceIndex` counts from its base instance and OpenGL's `instanceId` from 0.
 * The compatibility profile's attributes, varyings and uniforms are not here: they are ordinary variables, which are
 * marked as `Predeclared`.
 */
export type Builtin =
  | 'position'
  | 'pointSize'
  | 'clipDistance'
  | 'cullDistance'
  | 'clipVertex'
  | 'vertexIndex'
  | 'instanceIndex'
  | 'instanceId'
  | 'baseVertex'
  | 'baseInstance'
  | 'drawIndex'
  | 'viewIndex'
  | 'primitiveId'
  | 'invocationId'
  | 'layer'
  | 'viewportIndex'
  | 'tessLevelOuter'
  | 'tessLevelInner'
  | 'tessCoord'
  | 'patchVertices'
  | 'fragCoord'
  | 'frontFacing'
  | 'pointCoord'
  | 'fragDepth'
  | 'sampleId'
  | 'samplePosition'
  | 'sampleMask'
  | 'helperInvocation'
  | 'numWorkgroups'
  | 'workgroupId'
  | 'localInvocationId'
  | 'localInvocationIndex'
  | 'globalInvocationId'
  | 'subgroupSize'
  | 'subgroupInvocationId'
  | 'numSubgroups'
  | 'subgroupId'
  | 'deviceIndex'
  | 'barycentrics'
  | 'linearBarycentrics'
  | 'shadingRate'
  | 'primitiveShadingRate'
  | 'fragSize'
  | 'fragInvocationCount'
  | 'fragStencilRef'
  | 'pointIndices'
  | 'lineIndices'
  | 'triangleIndices'
  | 'cullPrimitive'
  | 'launchId'
  | 'launchSize'
  | 'worldRayOrigin'
  | 'worldRayDirection'
  | 'objectRayOrigin'
  | 'objectRayDirection'
  | 'rayTmin'
  | 'rayTmax'
  | 'incomingRayFlags'
  | 'cullMask'
  | 'hitInstance'
  | 'instanceCustomIndex'
  | 'geometryIndex'
  | 'objectToWorld'
  | 'worldToObject'
  | 'hitKind'
  | 'hitTriangleVertexPositions'
  // Only the signature of an entry point has these two.
  | 'workgroupIndex'
  | 'globalInvocationIndex'
  | DeviceLimit;

/**
 * Identifies a variable that the language declares, but that is bound and linked like a user's. `color` and
 * `secondaryColor` are fragment inputs, fed by the front or back colour of the previous stage.
 */
export type Predeclared =
  | 'color'
  | 'frontColor'
  | 'backColor'
  | 'secondaryColor'
  | 'frontSecondaryColor'
  | 'backSecondaryColor'
  | 'texCoord'
  | 'fogFragCoord'
  | 'pointCoord'
  | 'depthRange'
  | 'numSamples'
  | 'other';

/** The properties of a global variable other than its name, address space and type. They must be plain JSON. */
export interface Decorations extends Varying {
  builtin?: Builtin;
  predeclared?: Predeclared;
  /** The name of the interface block, if the variable is one or an array of them. */
  block?: string;
  /** The block has no instance name, so its members are known by their bare names. */
  anonymous?: boolean;
  /** The compiler made this block, to hold the loose uniforms or the atomic counters of one binding. */
  gathers?: 'uniforms' | 'atomic-counters';
  /** For a resource that was split from an array or struct, the indices and member names that lead to it there. */
  path?: readonly (number | string)[];
  /** For a sampler that was split from a combined image, the name of that image. */
  samplerOf?: string;
  /**
   * For a variable in a buffer: its layout, or for an array of blocks that of one block. All the workgroup variables that
   * have a layout start at the same address.
   */
  layout?: Layout;
  set?: number;
  binding?: number;
  /**
   * For a varying that was moved from the location where a separately compiled stage expects it, the distance moved.
   */
  displacement?: number;
  /** The source does not declare this input. It only reserves the locations of an output of the previous stage. */
  placeholder?: boolean;
  /** The input stays in the interface even if the code does not read it. */
  alwaysActive?: boolean;
  /** A flat varying may take its value from the first or the last vertex, as the device prefers. */
  fromEitherVertex?: boolean;
  /** The byte offset of an atomic counter in its buffer. */
  offset?: number;
  /** The index of a fragment output in dual-source blending. */
  index?: number;
  /** `gl_FragColor`: the output goes to every colour attachment. */
  broadcast?: boolean;
  /**
   * Where transform feedback captures an output. `offsets` has one entry, or one for each member of a block; null means
   * not captured.
   */
  feedback?: { buffer: number; stride: number; offsets: (number | null)[] };
  /** The vertex stream of a geometry shader's output, if not 0. */
  stream?: number;
  /** The input attachment that a subpass image reads. */
  attachment?: number;
  readonly?: boolean;
  writeonly?: boolean;
  /** `coherent` or `volatile`: other invocations' writes may show between two reads. */
  coherent?: boolean;
  /**
   * The variable is coherent, and every load must reach memory, as a loop that waits for another workgroup needs. On a
   * built-in input, it means that the value may change while the invocation runs.
   */
  volatile?: boolean;
  /** For a coherent variable, how far the coherence must reach. The default is the queue family. */
  reach?: Reach;
  /** No buffer reference leads to the memory of this storage buffer. */
  restrict?: boolean;
  /** Another variable may be bound to the same memory. The optimizer assumes so in any case, but a driver does not. */
  aliased?: boolean;
  /** A hint that accesses to this image are not worth caching. */
  nontemporal?: boolean;
  precision?: Precision;
  /** For a combined image that a lowering made, the names of the original texture and sampler. */
  combines?: { texture: string; sampler?: string };
  /** For such an image, the set and binding that its sampler had. */
  samplerAt?: { set?: number; binding?: number };
  /** For a texture that a lowering made of a buffer: its texels are the buffer's bytes. */
  holdsBuffer?: boolean;
  /** What a lowering made this resource do, since the target lacks it. */
  emulates?: 'float-atomics' | 'image-atomics' | 'read-write-image' | 'texel-buffer';
  /** For a loose uniform that a lowering added: the application sets it to this fact about the resource at a binding. */
  measures?: { what: 'buffer-size' | 'level-count'; set?: number; binding?: number };
  /** The source statically uses the variable, even if only in dead code. Link errors depend on this. */
  referenced?: boolean;
}

/** Whether the invocations of an entry point run in quads, which derivatives and implicit levels of detail need. */
export function hasDerivatives({ stage, modes }: { readonly stage: Stage; readonly modes: Modes }): boolean {
  return stage === 'fragment' || modes.derivativeGroup !== undefined;
}

/** A float control for one bit width. The modes and the fast-math bits in `licences` are SPIR-V's. */
export type FloatControl =
  | {
      mode: 'DenormPreserve' | 'DenormFlushToZero' | 'SignedZeroInfNanPreserve' | 'RoundingModeRTE' | 'RoundingModeRTZ';
      bits: number;
    }
  | { mode: 'FPFastMathDefault'; bits: number; licences: number };

/** The execution modes: the properties that a shader declares for its stage as a whole. */
export interface Modes {
  /** Some named constant has this precision, and passes it on to the operations that it is used in. */
  highpConstants?: boolean;
  mediumpConstants?: boolean;
  workgroupSize?: (number | Override)[];
  /** The size of subgroup that a compute shader must run with. */
  subgroupSize?: number | Override;
  /** Invocations may differ in the element that they pick from an array of resources: `nonuniformEXT`. */
  nonUniformResources?: boolean;
  /** `num_views`: how many views a vertex shader draws at once. Vulkan keeps that in the render pass. */
  views?: number;
  /** Invocations that have diverged run together again as soon as they can. */
  maximalReconvergence?: boolean;
  /** Diverged invocations reconverge at least wherever the whole subgroup was converged before. */
  subgroupUniformControlFlow?: boolean;
  floatControls?: FloatControl[];
  /** SPIR-V output uses the Vulkan memory model, in which each access says how coherent it is. */
  vulkanMemoryModel?: boolean;
  earlyFragmentTests?: boolean;
  /** The input `sampleMask` has only the samples that passed the early tests. */
  postDepthCoverage?: boolean;
  /** Which fragments exclude each other between `beginInterlock` and `endInterlock`, and whether they keep their order. */
  interlock?: `${'pixel' | 'sample' | 'shading_rate'}_${'ordered' | 'unordered'}`;
  /** Helper invocations fill every quad of fragments. */
  fullQuads?: boolean;
  /** Derivatives need only the invocations of their own quad to be active. */
  quadDerivatives?: boolean;
  /** How the invocations of a workgroup form quads. Without this, only a fragment shader has derivatives. */
  derivativeGroup?: 'quads' | 'linear';
  depth?: 'any' | 'greater' | 'less' | 'unchanged';
  /** `fragCoord` counts rows from the bottom, as in OpenGL. */
  originLowerLeft?: boolean;
  pixelCenterInteger?: boolean;
  /** Primitives of the geometry, tessellation and mesh stages, as GLSL spells them. */
  inputPrimitive?: string;
  outputPrimitive?: string;
  outputVertices?: number;
  /** The most primitives that a mesh shader's workgroup makes. */
  outputPrimitives?: number;
  /** Ray flags may skip all triangles or all boxes. */
  primitiveCulling?: boolean;
  /** The ray tracing stage is that of NVIDIA's extension, and not of Khronos's. */
  nvRayTracing?: boolean;
  /** Ray flags may refer to opacity micromaps. */
  opacityMicromaps?: boolean;
  invocations?: number;
  spacing?: string;
  vertexOrder?: 'cw' | 'ccw';
  pointMode?: boolean;
}
