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
  strictFloats: false,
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
  unfusedArithmetic: true,
  pack4x8: true,
  pack2x16: true,
  transcendentals: true,
  allOperandTypes: true,
  indexedValues: true,
  allArguments: true,
  variablePointers: false,
  halfDerivatives: false,
  halfBitcasts: false,
  subgroups: true,
  allSubgroupOperations: false,
  fences: false,
  debugPrint: false,
  laneLogic: true,
  explicitPrecision: true,
  fullPrecision: true,

  int8: false,
  int16: false,
  int64: false,
  float16: true,
  float64: false,
  storage8: false,
  storage16: false,
  beyondEs3: true,
  compute: true,
  geometry: false,
  tessellation: false,
  specialization: true,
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

  imageUnits: true,
  combinedSamplers: false,
  separateSamplers: true,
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
  locatedVaryings: true,
  drawParameters: false,
  multiDraw: false,
  multiview: false,
  vertexLayers: false,
  openGlBuiltins: false,
  upperLeftOrigin: true,
  subgroupIds: false,
  allBuiltins: false,
  interpolationFunctions: false,
  sampleShading: true,
  noPerspective: true,
  clipDistances: true,
  dualSourceBlending: true,
  conservativeDepth: false,
};

export const CAPABILITY_NAMES = Object.keys(WGSL) as Capability[];

function allBut(lacking: readonly Capability[]): Readonly<Capabilities> {
  const profile = {} as Capabilities;
  for (const name of CAPABILITY_NAMES) profile[name] = !lacking.includes(name);
  return profile;
}

/** The IR itself, of which nothing needs lowering. */
export const IR = allBut([]);

/** What runs the IR directly. It lacks only what a caller could not bind by number: every resource and varying gets one. */
export const CPU = allBut([
  'implicitBindings',
  'looseUniforms',
  'pushConstants',
  'atomicCounters',
  'resourceArrays',
  'nestedResources',
  'aliasedBindings',
  'implicitLocations',
  'multiDraw',
]);

export const VULKAN_VERSIONS = ['1.0', '1.1', '1.2', '1.3', '1.4'] as const;

export type VulkanVersion = (typeof VULKAN_VERSIONS)[number];

const NOT_IN_VULKAN: readonly Capability[] = [
  'multiLevelExits',
  'unfusedArithmetic',
  'allOperandTypes',
  'indexedValues',
  'allArguments',
  'fullPrecision',
  'halfDerivatives',
  'implicitBindings',
  'looseUniforms',
  'atomicCounters',
  'nestedResources',
  'openGlTextures',
  'implicitLocations',
  'multiDraw',
  'openGlBuiltins',
];

/** All that a device of Vulkan 1.1 or later can offer, by its features and extensions. A shader declares what it uses. */
export const VULKAN = allBut(NOT_IN_VULKAN);

export const VULKAN_1_0 = allBut([...NOT_IN_VULKAN, 'subgroups']);

/**
 * GLSL ES 3.00, as WebGL 2 takes it, with the extensions that reflection then lists. What `beyondEs3` refuses is left
 * on, so that nothing tries to lower it first.
 */
export const WEBGL2 = allBut([
  'multiLevelExits',
  'mergedValues',
  'demote',
  'lenientConstants',
  'strictFloats',
  'bitfieldExtract',
  'bitfieldInsert',
  'bitReverse',
  'bitCount',
  'findLsb',
  'findMsb',
  'carry',
  'borrow',
  'mulHigh',
  'signedRemainder',
  'frexp',
  'ldexp',
  'fma',
  'pack4x8',
  'variablePointers',
  'halfDerivatives',
  'subgroups',
  'debugPrint',
  'laneLogic',
  'explicitPrecision',
  'fullPrecision',
  'int8',
  'int16',
  'int64',
  'float16',
  'float64',
  'storage8',
  'storage16',
  'beyondEs3',
  'compute',
  'geometry',
  'tessellation',
  'specialization',
  'specializedTypes',
  'implicitBindings',
  'pushConstants',
  'resourceArrays',
  'nestedResources',
  'descriptorIndexing',
  'separateSamplers',
  'allImageShapes',
  'openGlTextures',
  'texelBuffers',
  'locatedVaryings',
  'drawParameters',
  'vertexLayers',
  'openGlBuiltins',
  'upperLeftOrigin',
]);

/** What each target supports natively. `spirv` is for Vulkan 1.1 and later. */
export const profiles = { wgsl: WGSL, 'glsl-es': WEBGL2, spirv: VULKAN, 'vulkan1.0': VULKAN_1_0, cpu: CPU } as const;
