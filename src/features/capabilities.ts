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
  /** A fragment can be discarded and yet be sure to run on as a helper. */
  demote: boolean;
  /** Barriers may stand in control flow that is uniform without provably being so. */
  unprovenUniformity: boolean;
  /** Infinities, and operations on constants outside their domain, are not compile errors, and -0.0 keeps its sign. */
  lenientConstants: boolean;

  // Operations
  /** `mod`: the remainder with the divisor's sign. */
  flooredMod: boolean;
  /** `isNan` and `isInf`. */
  floatClassTests: boolean;
  /** The driver keeps the rounding and the NaNs of a `precise` operation, and does not take `x == x` for true. */
  strictFloats: boolean;
  /** `normalize`, `faceForward`, `reflect`, `refract` and `dot` on scalars. */
  scalarGeometry: boolean;
  inverse: boolean;
  outerProduct: boolean;
  bitfieldExtract: boolean;
  bitfieldInsert: boolean;
  bitReverse: boolean;
  bitCount: boolean;
  findLsb: boolean;
  findMsb: boolean;
  /** `addCarry`. */
  carry: boolean;
  /** `subBorrow`. */
  borrow: boolean;
  mulHigh: boolean;
  /** Quotients and remainders of integers. */
  integerDivision: boolean;
  /** The remainder of a negative integer, or by one. */
  signedRemainder: boolean;
  frexp: boolean;
  ldexp: boolean;
  fma: boolean;
  /** Two operations cost no more than one that does both. Without it, `fma` is made wherever it saves an instruction. */
  unfusedArithmetic: boolean;
  /** Packing four floats into a word, and unpacking them. */
  pack4x8: boolean;
  /** Likewise two floats, as halves or normalized. */
  pack2x16: boolean;
  /** Rounding a single to a half's precision, with subnormals flushed. WGSL's function of that name need not flush them. */
  quantizeToF16: boolean;
  /** Exponentials, logarithms, `pow`, and the circular and hyperbolic functions with their inverses. */
  transcendentals: boolean;
  /** Sums of matrices, `dot` on integers, and bit counts, searches and fields on integers that are not 32 bits wide. */
  allOperandTypes: boolean;
  /** An array or a matrix can be indexed at run time without being in memory. */
  indexedValues: boolean;
  /** Any pointer, image or sampler may be passed to a function. Without it, only a whole variable of the shader's own. */
  allArguments: boolean;
  /** Pointers may be chosen at run time. No target is given one: reading SPIR-V turns them into indices. */
  variablePointers: boolean;
  /** Derivatives of 16-bit floats. */
  halfDerivatives: boolean;
  /** The operations that take a 16-bit float apart or put it together: `bitcast` and `frexp`. */
  halfBits: boolean;
  subgroups: boolean;
  /** Subgroup operations on bools, every kind of scan, clusters, and broadcasts from a lane that is not constant. */
  allSubgroupOperations: boolean;
  /** Memory barriers at which nobody waits, and subgroup barriers. */
  fences: boolean;
  debugPrint: boolean;
  /** A shader can ask that invocations which have diverged run together again as soon as they can. */
  reconvergence: boolean;
  /** A shader can choose the rounding mode, what becomes of subnormals, and the licences of fast math. */
  floatControls: boolean;
  /** `and`, `or` and `select` lane by lane on any type, `rem` on floats, and `mod` and `dot` on integers. */
  laneLogic: boolean;
  /** An operation's precision is its own. Without it, it is the highest among its operands, as in GLSL ES. */
  explicitPrecision: boolean;
  /** Everything is computed in full, so that nothing is gained by noting where `mediump` would do. */
  fullPrecision: boolean;

  // Types and stages
  int8: boolean;
  int16: boolean;
  int64: boolean;
  float16: boolean;
  float64: boolean;
  /** Buffers may hold 8-bit integers, even where there is no arithmetic on them. */
  storage8: boolean;
  /** Likewise 16-bit integers and floats, in inputs and outputs too. */
  storage16: boolean;
  /** What came after OpenGL ES 3.0: storage buffers and images, gathers, multisampling, and layouts besides std140. */
  beyondEs3: boolean;
  compute: boolean;
  geometry: boolean;
  tessellation: boolean;
  /** A specialization constant may stay open. */
  specialization: boolean;
  /** A specialization constant may size any array, and stand wherever a constant must. */
  specializedTypes: boolean;

  // Resources
  /** Resources need no binding, and each kind of resource numbers its bindings apart, as in OpenGL. */
  implicitBindings: boolean;
  /** Resources of any kinds may share a binding, and there is no highest one. */
  aliasedBindings: boolean;
  /** Uniforms may stand outside any block. */
  looseUniforms: boolean;
  /** A uniform that the application does not set has the value of its initializer. */
  uniformInitializers: boolean;
  pushConstants: boolean;
  atomicCounters: boolean;
  /** Arrays of blocks, images and samplers. */
  resourceArrays: boolean;
  /** Images and samplers in structs, and resources in arrays of arrays. */
  nestedResources: boolean;
  /** An array of resources needs no length, and invocations may differ in the element that they pick. */
  descriptorIndexing: boolean;
  /** A buffer may have any offsets and strides and hold bools, and atomics work on plain integers. */
  untypedMemory: boolean;
  /** Arrays and outputs that nothing has set may hold anything. Without it they start at zero, as other variables do. */
  undefinedMemory: boolean;
  /** A resource that may be written costs nothing if it is not. Without it, each is declared with the access it needs. */
  unrestrictedAccess: boolean;
  /** Depth and stencil tests can be made to come before the fragment shader. */
  earlyFragmentTests: boolean;
  /** A vertex shader may write to buffers and images. */
  vertexStores: boolean;
  floatAtomics: boolean;
  int64Atomics: boolean;
  /** `atomicCompareExchange`, which never fails while the values are equal. */
  strongCompareExchange: boolean;

  // Images
  /** There are images and samplers at all. Without it their texels and settings lie in buffers. */
  imageUnits: boolean;
  combinedSamplers: boolean;
  separateSamplers: boolean;
  /** Any texture and sampler can be used to compare depths, whatever their types say. */
  untypedComparison: boolean;
  /** 1D textures, cubes as storage images, and input attachments. */
  allImageShapes: boolean;
  /** Rectangle and external textures. */
  openGlTextures: boolean;
  /** Every image operation takes all the operands that the IR allows it, and works on integer textures. */
  allImageOperands: boolean;
  /** Storage images may have any format, and be both read and written in it. */
  allImageFormats: boolean;
  imageReadWithoutFormat: boolean;
  imageWriteWithoutFormat: boolean;
  int64Images: boolean;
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
  /** Varyings are matched by location, and inputs and outputs may be blocks or any aggregates. */
  locatedVaryings: boolean;
  /** The base vertex, the base instance and the index of the draw are built-ins. */
  drawParameters: boolean;
  /** Even without `drawParameters`, a shader that enables `ANGLE_multi_draw` has the index of the draw as a built-in. */
  multiDraw: boolean;
  /** `viewIndex`. */
  multiview: boolean;
  /** A stage before the geometry stage may choose the layer and the viewport. */
  vertexLayers: boolean;
  /** `instanceId`, `clipVertex`, and pixel centres at whole numbers. */
  openGlBuiltins: boolean;
  /** `layout(origin_upper_left)`, where rows otherwise count from the bottom. */
  upperLeftOrigin: boolean;
  /** The depth of a position may span 0 to 1. */
  zeroToOneDepth: boolean;
  /** It may span -1 to 1. */
  minusOneToOneDepth: boolean;
  /** Flat varyings may come from the first vertex of a primitive. */
  provokingVertexFirst: boolean;
  /** They may come from the last. */
  provokingVertexLast: boolean;
  /** The code can read the device's limits, as `gl_MaxDrawBuffers` does. Without it they have fixed values. */
  limitConstants: boolean;
  /** `subgroupId` and `numSubgroups`. */
  subgroupIds: boolean;
  /** Every built-in exists, with the type that GLSL gives it. Without it there are WebGPU's, with unsigned indices. */
  allBuiltins: boolean;
  /** `interpolateAtCentroid`, `interpolateAtSample` and `interpolateAtOffset`. */
  interpolationFunctions: boolean;
  /** A fragment shader may run for each sample, and read and write the mask of samples. */
  sampleShading: boolean;
  /** `noperspective`. Without it, both ends of such a varying multiply it by their `w`. */
  noPerspective: boolean;
  /** `clipDistance`, and `cullDistance` where there are `allBuiltins`. */
  clipDistances: boolean;
  /** A fragment shader may give a second colour to blend with: `layout(index = 1)`. */
  dualSourceBlending: boolean;
  /** A fragment shader may promise which way it moves the depth. Without it, the promise is left out. */
  conservativeDepth: boolean;
}

export type Capability = keyof Capabilities;
