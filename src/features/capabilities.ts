/**
 * A capability is a feature of a device, or an operation that has a lowering. A target lists the ones that it has, and
 * a caller may take some away. What a shader needs and the target lacks is lowered, or else is an error.
 *
 * The shape of a target's language is not a capability: the target's `legalize` calls the passes that give that shape.
 */

/** `capability-words.ts` says in a few words what each is. */
const NAMES = [
  // Operations
  'flooredMod',
  'floatClassTests',
  /** The driver keeps the rounding and the NaNs of a `precise` operation, and does not take `x == x` for true. */
  'strictFloats',
  'scalarGeometry',
  'inverse',
  'outerProduct',
  'bitfieldExtract',
  'bitfieldInsert',
  'bitReverse',
  'bitCount',
  'findLsb',
  'findMsb',
  'carry',
  'borrow',
  'mulHigh',
  'integerDivision',
  'signedRemainder',
  'frexp',
  'ldexp',
  'fma',
  'pack4x8',
  /** Only the software lowerings in `lower/software` can replace these operations. */
  'pack2x16',
  /** Subnormal float16 results are flushed to zero. */
  'quantizeToF16',
  /** Exponentials, logarithms, `pow`, and the circular and hyperbolic functions. Only `lower/software` lowers them. */
  'transcendentals',
  'integerDotProducts',
  'halfDerivatives',
  'subgroups',
  /**
   * Subgroup operations on bools, every kind of scan, clusters, and broadcasts from an invocation that is not constant.
   */
  'allSubgroupOperations',
  'subgroupIds',
  /** No target ever sees such a pointer, because the SPIR-V front end turns them into indices. */
  'variablePointers',
  'demote',
  'debugPrint',
  'reconvergence',
  'floatControls',
  /** Without this capability, memory that any access shares is coherent, and barriers order all that they can. */
  'vulkanMemoryModel',

  // Types and stages
  'int8',
  'int16',
  'int64',
  'float16',
  'float64',
  'storage8',
  'storage16',
  'compute',
  'geometry',
  'tessellation',
  'specialization',

  // Resources
  'looseUniforms',
  'uniformInitializers',
  'pushConstants',
  'storageResources',
  'atomicCounters',
  'resourceArrays',
  'descriptorIndexing',
  'earlyFragmentTests',
  'vertexStores',
  'floatAtomics',
  'int64Atomics',

  // Images
  /** Without this capability, `lower/software` must keep texels and sampler state in buffers. */
  'imageUnits',
  'combinedSamplers',
  'allImageShapes',
  'openGlTextures',
  'clampedSampling',
  'texelBuffers',
  'allMultisampledImages',
  'imageReadWithoutFormat',
  'imageWriteWithoutFormat',
  'int64Images',
  'imageAtomics',

  // Inputs and outputs
  /** The base vertex, the base instance and the index of the draw are built-ins. */
  'drawParameters',
  /**
   * Even without `drawParameters`, a shader that enables `ANGLE_multi_draw` has the index of the draw as a built-in.
   */
  'multiDraw',
  'multiview',
  'vertexLayers',
  /** `interpolateAtCentroid`, `interpolateAtSample` and `interpolateAtOffset`. */
  'interpolationFunctions',
  'sampleShading',
  /** Without this capability, both stages multiply a `noperspective` varying by their `w`. */
  'noPerspective',
  'clipDistances',
  'dualSourceBlending',
  /** Without this capability, a fragment shader's depth layout qualifier is dropped. */
  'conservativeDepth',

  // Vulkan's extensions, which have no lowering. `vulkan.ts` says what needs each.
  'bufferReferences',
  'meshShading',
  'rayTracing',
  'rayQuery',
  'cooperativeMatrices',
  'shaderClock',
  'sparseImages',
  'barycentrics',
  'shadingRate',
  'fragmentDensity',
  'interlock',
  'stencilExport',
  'postDepthCoverage',
  'computeDerivatives',
  'workgroupLayouts',
  'quadControl',
  'subgroupRotate',
  'deviceGroups',
] as const;

export type Capabilities = { [Name in (typeof NAMES)[number]]: boolean };

export type Capability = keyof Capabilities;

export const CAPABILITY_NAMES: readonly Capability[] = NAMES;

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
