/**
 * What a target can say for itself. A lowering is chosen by a capability that is off, never by a target's name, and
 * `--lower NAME` turns one off to test that lowering where the feature is native.
 */
export interface Capabilities {
  // Control flow
  /** A jump may leave several constructs at once, or leave a `block`. Without it only `break` and `continue` remain. */
  multiLevelExits: boolean;
  /** Constructs have results. Without it, values that depend on control flow live in variables. */
  mergedValues: boolean;
  /** A discarded fragment does not keep a loop running. */
  terminatingDiscard: boolean;
  /** Barriers may stand in control flow that is uniform without provably being so. */
  unprovenUniformity: boolean;
  /** Infinities, and operations on constants outside their domain, are not compile errors. */
  lenientConstants: boolean;

  // Operations
  /** `mod`: the remainder with the divisor's sign. */
  flooredMod: boolean;
  /** `isNan` and `isInf`. */
  floatClassTests: boolean;
  /** `normalize`, `faceForward`, `reflect`, `refract` and `dot` on scalars. */
  scalarGeometry: boolean;
  inverse: boolean;
  outerProduct: boolean;
  /** `addCarry` and `subBorrow`. */
  carry: boolean;
  mulHigh: boolean;
  /** Derivatives of 16-bit floats. */
  halfDerivatives: boolean;
  /** Subgroup operations on bools, every kind of scan, clusters, and broadcasts from a lane that is not constant. */
  allSubgroupOperations: boolean;
  /** Memory barriers at which nobody waits, and subgroup barriers. */
  fences: boolean;
  debugPrint: boolean;

  // Types and stages
  int8: boolean;
  int16: boolean;
  int64: boolean;
  float64: boolean;
  geometry: boolean;
  tessellation: boolean;
  /** A specialization constant may size any array, and stand wherever a constant must. */
  specializedTypes: boolean;

  // Resources
  /** Resources need no binding, and each kind of resource numbers its bindings apart, as in OpenGL. */
  implicitBindings: boolean;
  /** Uniforms may stand outside any block. */
  looseUniforms: boolean;
  pushConstants: boolean;
  atomicCounters: boolean;
  /** Arrays of blocks, and images and samplers in arrays and structs. */
  resourceArrays: boolean;
  /** A buffer may have any offsets and strides and hold bools, and atomics work on plain integers. */
  untypedMemory: boolean;
  /** A resource that may be written costs nothing if it is not. Without it, each is declared with the access it needs. */
  unrestrictedAccess: boolean;
  /** Depth and stencil tests can be made to come before the fragment shader. */
  earlyFragmentTests: boolean;
  /** A vertex shader may write to buffers and images. */
  vertexStores: boolean;
  floatAtomics: boolean;
  /** `atomicCompareExchange`, which never fails while the values are equal. */
  strongCompareExchange: boolean;

  // Images
  combinedSamplers: boolean;
  /** Any texture and sampler can be used to compare depths, whatever their types say. */
  untypedComparison: boolean;
  /** 1D, rectangle and external textures, cubes as storage images, and input attachments. */
  allImageShapes: boolean;
  /** Every image operation takes all the operands that the IR allows it, and works on integer textures. */
  allImageOperands: boolean;
  /** Storage images need no format, and may be read and written in any. */
  allImageFormats: boolean;
  texelBuffers: boolean;
  /** Multisampled arrays and storage images. */
  allMultisampledImages: boolean;
  imageAtomics: boolean;

  // Inputs and outputs
  /** Inputs and outputs need no location: they are matched by name. */
  implicitLocations: boolean;
  /**
   * Inputs and outputs are variables like any other: of any type, several to a location, open to every function.
   * Without it they are the entry point's parameters and results, at most 16 scalars or vectors between two stages.
   */
  interfaceVariables: boolean;
  /** The base vertex, the base instance and the index of the draw are built-ins. */
  drawParameters: boolean;
  /** `subgroupId` and `numSubgroups`. */
  subgroupIds: boolean;
  /** Every built-in exists, with the type that GLSL gives it. Without it there are WebGPU's, with unsigned indices. */
  allBuiltins: boolean;
  /** `interpolateAtCentroid`, `interpolateAtSample` and `interpolateAtOffset`. */
  interpolationFunctions: boolean;
}

export type Capability = keyof Capabilities;
