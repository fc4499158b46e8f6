import type { Capabilities, Capability } from './capabilities.js';

/** Core WGSL. */
export const WGSL: Readonly<Capabilities> = {
  multiLevelExits: false,
  mergedValues: false,
  terminatingDiscard: false,
  unprovenUniformity: false,
  lenientConstants: false,

  flooredMod: false,
  floatClassTests: false,
  scalarGeometry: false,
  inverse: false,
  outerProduct: false,
  carry: false,
  mulHigh: false,
  halfDerivatives: false,
  allSubgroupOperations: false,
  fences: false,
  debugPrint: false,

  int8: false,
  int16: false,
  int64: false,
  float64: false,
  geometry: false,
  tessellation: false,
  specializedTypes: false,

  implicitBindings: false,
  looseUniforms: false,
  pushConstants: false,
  atomicCounters: false,
  resourceArrays: false,
  untypedMemory: false,
  unrestrictedAccess: false,
  earlyFragmentTests: false,
  vertexStores: false,
  floatAtomics: false,
  strongCompareExchange: false,

  combinedSamplers: false,
  untypedComparison: false,
  allImageShapes: false,
  allImageOperands: false,
  allImageFormats: false,
  texelBuffers: false,
  allMultisampledImages: false,
  imageAtomics: false,

  implicitLocations: false,
  interfaceVariables: false,
  drawParameters: false,
  subgroupIds: false,
  allBuiltins: false,
  interpolationFunctions: false,
};

export const CAPABILITY_NAMES = Object.keys(WGSL) as Capability[];

/** The IR itself, of which nothing needs lowering. */
export const IR = Object.fromEntries(CAPABILITY_NAMES.map((name) => [name, true])) as unknown as Readonly<Capabilities>;

/** What runs the IR directly. It lacks only what a caller could not bind by number: every resource and varying gets one. */
export const CPU: Readonly<Capabilities> = {
  ...IR,
  implicitBindings: false,
  looseUniforms: false,
  pushConstants: false,
  atomicCounters: false,
  resourceArrays: false,
  implicitLocations: false,
};
