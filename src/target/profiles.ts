import type { Capabilities, Capability } from './capabilities.js';

/** Core WGSL. */
export const WGSL: Readonly<Capabilities> = {
  multiLevelExits: false,
  mergedValues: false,
  terminatingDiscard: false,
  demote: true,
  unprovenUniformity: false,
  lenientConstants: false,

  flooredMod: false,
  floatClassTests: false,
  scalarGeometry: false,
  inverse: false,
  outerProduct: false,
  bitfieldExtract: true,
  bitfieldInsert: true,
  bitReverse: true,
  bitCount: true,
  findLsb: true,
  findMsb: true,
  carry: false,
  borrow: false,
  mulHigh: false,
  integerDivision: true,
  signedRemainder: true,
  frexp: true,
  ldexp: true,
  fma: true,
  pack4x8: true,
  allOperandTypes: true,
  indexedValues: true,
  allArguments: true,
  variablePointers: false,
  halfDerivatives: false,
  subgroups: true,
  allSubgroupOperations: false,
  fences: false,
  debugPrint: false,

  int8: false,
  int16: false,
  int64: false,
  float16: true,
  float64: false,
  storage8: false,
  storage16: false,
  geometry: false,
  tessellation: false,
  specializedTypes: false,

  implicitBindings: false,
  aliasedBindings: false,
  looseUniforms: false,
  pushConstants: false,
  atomicCounters: false,
  resourceArrays: false,
  nestedResources: false,
  descriptorIndexing: false,
  untypedMemory: false,
  unrestrictedAccess: false,
  earlyFragmentTests: false,
  vertexStores: false,
  floatAtomics: false,
  int64Atomics: false,
  strongCompareExchange: false,

  combinedSamplers: false,
  untypedComparison: false,
  allImageShapes: false,
  openGlTextures: false,
  allImageOperands: false,
  allImageFormats: false,
  imageReadWithoutFormat: false,
  imageWriteWithoutFormat: false,
  int64Images: false,
  texelBuffers: false,
  allMultisampledImages: false,
  imageAtomics: false,

  implicitLocations: false,
  interfaceVariables: false,
  drawParameters: false,
  multiview: false,
  vertexLayers: false,
  openGlBuiltins: false,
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
  nestedResources: false,
  aliasedBindings: false,
  implicitLocations: false,
};

export const VULKAN_VERSIONS = ['1.0', '1.1', '1.2', '1.3', '1.4'] as const;

export type VulkanVersion = (typeof VULKAN_VERSIONS)[number];

/** All that a device of Vulkan 1.1 or later can offer, by its features and extensions. A shader declares what it uses. */
export const VULKAN: Readonly<Capabilities> = {
  ...IR,
  multiLevelExits: false,
  allOperandTypes: false,
  indexedValues: false,
  allArguments: false,
  halfDerivatives: false,
  implicitBindings: false,
  looseUniforms: false,
  atomicCounters: false,
  nestedResources: false,
  openGlTextures: false,
  implicitLocations: false,
  openGlBuiltins: false,
};

export const VULKAN_1_0: Readonly<Capabilities> = { ...VULKAN, subgroups: false };

/** What each target supports natively. `spirv` is for Vulkan 1.1 and later. */
export const profiles = { wgsl: WGSL, spirv: VULKAN, 'vulkan1.0': VULKAN_1_0, cpu: CPU } as const;
