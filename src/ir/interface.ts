/** What a shader shows to the pipeline around it: its stage, its built-in variables and how its globals are bound. */
import type { Layout } from './layout.js';
import type { Override, Precision, Varying } from './types.js';

export const STAGES = ['vertex', 'fragment', 'compute', 'geometry', 'tess_control', 'tess_evaluation'] as const;

export type Stage = (typeof STAGES)[number];

/** The limits of the device that WebGL 2 and its extensions show to a shader. In the IR they are built-in inputs of those names. */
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
  | DeviceLimit;

/**
 * What a variable is that the language declares, but that is bound and linked as the author's are. `color` and
 * `secondaryColor` are inputs, which the fragment stage gets from the front or the back colour of the stage before.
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
  | 'depthRange'
  | 'numSamples'
  | 'other';

/** All that is said of a global variable besides its name, space and type. Plain JSON. */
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
  /** For a variable in a buffer: its layout, or for an array of blocks that of one block. */
  layout?: Layout;
  set?: number;
  binding?: number;
  /** For a varying that is not at the location where a stage compiled apart expects it, by how many it has moved. */
  displacement?: number;
  /** The source does not declare this input. It only takes up the room of an output of the stage before. */
  placeholder?: boolean;
  /** The input stays in the interface even if the code does not read it. */
  alwaysActive?: boolean;
  /** Where an atomic counter lies in its buffer. */
  offset?: number;
  /** Which blend source a fragment output is. */
  index?: number;
  /** `gl_FragColor`: the output goes to every colour attachment. */
  broadcast?: boolean;
  /** Where transform feedback puts an output. `offsets` has its own, or one for each member of a block; null for none. */
  feedback?: { buffer: number; stride: number; offsets: (number | null)[] };
  /** The vertex stream of a geometry shader's output, if not 0. */
  stream?: number;
  /** The input attachment that a subpass image reads. */
  attachment?: number;
  readonly?: boolean;
  writeonly?: boolean;
  /** `coherent` or `volatile`: other invocations' writes may show between two reads. */
  coherent?: boolean;
  /** Besides being coherent, it must be read anew each time, as a loop that waits for another workgroup needs. */
  volatile?: boolean;
  precision?: Precision;
  /** What a lowering has made this combined image of. */
  combines?: { texture: string; sampler?: string };
  /** The source mentions it, be it in dead code. Link errors depend on that. */
  referenced?: boolean;
}

/** How the floats of one width are computed. The names and the licences of fast math are SPIR-V's. */
export type FloatControl =
  | {
      mode: 'DenormPreserve' | 'DenormFlushToZero' | 'SignedZeroInfNanPreserve' | 'RoundingModeRTE' | 'RoundingModeRTZ';
      bits: number;
    }
  | { mode: 'FPFastMathDefault'; bits: number; licences: number };

/** What a shader declares of its stage as a whole. */
export interface Modes {
  /** Some named constant has this precision, and passes it on to the operations that it is used in. */
  highpConstants?: boolean;
  mediumpConstants?: boolean;
  workgroupSize?: (number | Override)[];
  /** Invocations may differ in the element that they pick from an array of resources: `nonuniformEXT`. */
  nonUniformResources?: boolean;
  /** `num_views`: how many views a vertex shader draws at once. Vulkan keeps that in the render pass. */
  views?: number;
  /** Invocations that have diverged run together again as soon as they can. */
  maximalReconvergence?: boolean;
  /** They do so at least where the whole subgroup ran together before. */
  subgroupUniformControlFlow?: boolean;
  floatControls?: FloatControl[];
  earlyFragmentTests?: boolean;
  depth?: 'any' | 'greater' | 'less' | 'unchanged';
  /** `fragCoord` counts rows from the bottom, as in OpenGL. */
  originLowerLeft?: boolean;
  pixelCenterInteger?: boolean;
  /** Primitives of the geometry and tessellation stages, as GLSL spells them. */
  inputPrimitive?: string;
  outputPrimitive?: string;
  outputVertices?: number;
  invocations?: number;
  spacing?: string;
  vertexOrder?: 'cw' | 'ccw';
  pointMode?: boolean;
}
