/**
 * A capability is a feature of a device, or an operation that has a lowering. A target lists the ones that it has, and
 * a caller may take some away. What a shader needs and the target lacks is lowered, or else is an error.
 *
 * The shape of a target's language is not a capability: the target's `legalize` calls the passes that give that shape.
 */

/** Each capability, with the words that messages and `tepui info` use for it. */
export const CAPABILITIES = {
  // Operations
  flooredMod: "the remainder with the divisor's sign",
  floatClassTests: 'isnan and isinf',
  /** The driver keeps the rounding and the NaNs of a `precise` operation, and does not take `x == x` for true. */
  strictFloats: 'exact results of precise operations',
  scalarGeometry: 'geometric functions on scalars',
  inverse: 'matrix inversion',
  outerProduct: 'outer products',
  bitfieldExtract: 'extracting a bit field',
  bitfieldInsert: 'inserting a bit field',
  bitReverse: 'reversing bits',
  bitCount: 'counting bits',
  findLsb: 'finding the lowest bit',
  findMsb: 'finding the highest bit',
  carry: 'addition with carry',
  borrow: 'subtraction with borrow',
  mulHigh: 'the high word of a product',
  integerDivision: 'division of integers',
  signedRemainder: 'remainders of negative integers',
  frexp: 'frexp',
  ldexp: 'ldexp',
  fma: 'fused multiply-add',
  pack4x8: 'packing four floats into a word',
  /** Only the software lowerings in `lower/software` can replace these operations. */
  pack2x16: 'packing two floats into a word',
  /** Subnormal float16 results are flushed to zero. */
  quantizeToF16: "rounding to a 16-bit float's precision",
  /** Exponentials, logarithms, `pow`, and the circular and hyperbolic functions. Only `lower/software` lowers them. */
  transcendentals: 'transcendental functions',
  integerDotProducts: 'dot products of integers',
  halfDerivatives: 'derivatives of 16-bit floats',
  subgroups: 'subgroup operations',
  /**
   * Subgroup operations on bools, every kind of scan, clusters, and broadcasts from an invocation that is not constant.
   */
  allSubgroupOperations: 'every form of subgroup operation',
  subgroupIds: 'numbered subgroups',
  /** No target ever sees such a pointer, because the SPIR-V front end turns them into indices. */
  variablePointers: 'pointers that are chosen at run time',
  demote: 'demotion to a helper invocation',
  debugPrint: 'debug printing',
  reconvergence: 'promises that diverged invocations reconverge',
  floatControls: 'choice of rounding, subnormals and fast math',
  /** Without this capability, memory that any access shares is coherent, and barriers order all that they can. */
  vulkanMemoryModel: 'the Vulkan memory model',

  // Types and stages
  int8: 'arithmetic on 8-bit integers',
  int16: 'arithmetic on 16-bit integers',
  int64: '64-bit integers',
  float16: 'arithmetic on 16-bit floats',
  float64: '64-bit floats',
  storage8: '8-bit numbers in buffers',
  storage16: '16-bit numbers in buffers, inputs and outputs',
  compute: 'compute shaders',
  geometry: 'geometry shaders',
  tessellation: 'tessellation shaders',
  specialization: 'specialization constants that stay open',

  // Resources
  looseUniforms: 'uniforms outside blocks',
  uniformInitializers: 'initial values of uniforms',
  pushConstants: 'push constants',
  storageResources: 'storage buffers and images',
  atomicCounters: 'atomic counters',
  resourceArrays: 'arrays of resources',
  descriptorIndexing: 'arrays of resources with no length or a non-uniform index',
  earlyFragmentTests: 'depth and stencil tests before the fragment shader',
  vertexStores: 'stores from a vertex shader',
  floatAtomics: 'atomic operations on floats',
  int64Atomics: 'atomic operations on 64-bit integers',

  // Images
  /** Without this capability, `lower/software` must keep texels and sampler state in buffers. */
  imageUnits: 'images and samplers',
  combinedSamplers: 'textures combined with their samplers',
  allImageShapes: '1D textures, storage cubes and input attachments',
  openGlTextures: 'rectangle and external textures',
  clampedSampling: 'lookups that stay inside the edge of a texture',
  texelBuffers: 'texel buffers',
  allMultisampledImages: 'multisampled image arrays and storage images',
  imageReadWithoutFormat: 'reading an image that has no format',
  imageWriteWithoutFormat: 'writing an image that has no format',
  int64Images: 'images of 64-bit integers',
  imageAtomics: 'atomic operations on images',

  // Inputs and outputs
  /** The base vertex, the base instance and the index of the draw are built-ins. */
  drawParameters: 'draw parameters',
  /**
   * Even without `drawParameters`, a shader that enables `ANGLE_multi_draw` has the index of the draw as a built-in.
   */
  multiDraw: 'the index of a draw in a multi-draw call',
  multiview: 'multiview rendering',
  vertexLayers: 'layers and viewports chosen before the geometry stage',
  /** `interpolateAtCentroid`, `interpolateAtSample` and `interpolateAtOffset`. */
  interpolationFunctions: 'interpolation functions',
  sampleShading: 'shading and masking of single samples',
  /** Without this capability, both stages multiply a `noperspective` varying by their `w`. */
  noPerspective: 'interpolation without perspective',
  clipDistances: 'clip and cull distances',
  dualSourceBlending: 'a second source of blending',
  /** Without this capability, a fragment shader's depth layout qualifier is dropped. */
  conservativeDepth: 'conservative depth',

  // Vulkan's extensions, which have no lowering. `vulkan.ts` says what needs each.
  bufferReferences: 'buffer references',
  meshShading: 'task and mesh shaders',
  rayTracing: 'ray tracing shaders',
  rayQuery: 'ray queries',
  cooperativeMatrices: 'cooperative matrices',
  shaderClock: 'shader clocks',
  sparseImages: 'sparse images',
  barycentrics: 'barycentric coordinates',
  shadingRate: 'fragment shading rates',
  fragmentDensity: 'fragment density maps',
  interlock: 'fragment shader interlock',
  stencilExport: 'stencil export',
  postDepthCoverage: 'post-depth coverage',
  computeDerivatives: 'derivatives outside fragment shaders',
  workgroupLayouts: 'workgroup memory with a layout',
  quadControl: 'quad control',
  subgroupRotate: 'subgroup rotation',
  deviceGroups: 'groups of devices',
};

export type Capabilities = { -readonly [Name in keyof typeof CAPABILITIES]: boolean };

export type Capability = keyof Capabilities;

export const CAPABILITY_NAMES = Object.keys(CAPABILITIES) as Capability[];

export const BIT_OPERATIONS: readonly Capability[] = [
  'bitfieldExtract',
  'bitfieldInsert',
  'bitReverse',
  'bitCount',
  'findLsb',
  'findMsb',
];

/** The capabilities for number types other than the 32-bit ones, in arithmetic and in buffers. */
export const NUMBER_TYPES: readonly Capability[] = [
  'int8',
  'int16',
  'int64',
  'float16',
  'float64',
  'storage8',
  'storage16',
];

/** A profile has the listed capabilities and no others, so that a new one is off until a target claims it. */
export function profileOf(...groups: (readonly Capability[])[]): Readonly<Capabilities> {
  const listed = new Set(groups.flat());
  return Object.fromEntries(CAPABILITY_NAMES.map((name) => [name, listed.has(name)])) as Capabilities;
}
