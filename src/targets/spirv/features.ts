/** All that a Vulkan device can offer, by its features and extensions. A shader declares what it uses. */

import { BIT_OPERATIONS, type Capability, NUMBER_TYPES, profileOf } from '../../features/capabilities.js';
import { VULKAN_FEATURE_NAMES } from '../../features/vulkan.js';

const IN_EVERY_VERSION: (readonly Capability[])[] = [
  BIT_OPERATIONS,
  NUMBER_TYPES,
  ['flooredMod', 'floatClassTests', 'strictFloats', 'scalarGeometry', 'inverse', 'outerProduct', 'carry', 'borrow'],
  ['mulHigh', 'integerDivision', 'signedRemainder', 'frexp', 'ldexp', 'fma', 'pack4x8', 'pack2x16', 'quantizeToF16'],
  ['transcendentals', 'variablePointers', 'demote', 'debugPrint', 'floatControls'],
  ['compute', 'geometry', 'tessellation', 'specialization', 'pushConstants', 'storageResources', 'resourceArrays'],
  ['descriptorIndexing', 'earlyFragmentTests', 'vertexStores', 'floatAtomics', 'int64Atomics'],
  ['imageUnits', 'combinedSamplers', 'allImageShapes', 'texelBuffers', 'allMultisampledImages'],
  ['imageReadWithoutFormat', 'imageWriteWithoutFormat', 'int64Images', 'imageAtomics'],
  ['drawParameters', 'multiview', 'vertexLayers', 'interpolationFunctions', 'sampleShading', 'noPerspective'],
  ['clipDistances', 'dualSourceBlending', 'conservativeDepth', 'bufferReferences'],
  ['shaderClock', 'sparseImages', 'barycentrics', 'shadingRate', 'fragmentDensity', 'interlock', 'stencilExport'],
  ['postDepthCoverage', 'computeDerivatives', 'deviceGroups', 'integerDotProducts'],
];

export const VULKAN_1_0 = profileOf(...IN_EVERY_VERSION);

/** Vulkan 1.1 and later. */
export const VULKAN = profileOf(
  ...IN_EVERY_VERSION,
  ['subgroups', 'allSubgroupOperations', 'subgroupIds', 'reconvergence', 'vulkanMemoryModel'],
  VULKAN_FEATURE_NAMES,
);
