/** What the interpreter runs. It lacks mainly the kinds of resource that a caller could not bind by one number. */

import { BIT_OPERATIONS, NUMBER_TYPES, profileOf } from '../../features/capabilities.js';

export const CPU = profileOf(
  BIT_OPERATIONS,
  NUMBER_TYPES,
  ['flooredMod', 'floatClassTests', 'strictFloats', 'scalarGeometry', 'inverse', 'outerProduct', 'carry', 'borrow'],
  ['mulHigh', 'integerDivision', 'signedRemainder', 'frexp', 'ldexp', 'fma', 'pack4x8', 'pack2x16', 'quantizeToF16'],
  ['transcendentals', 'halfDerivatives', 'subgroups', 'allSubgroupOperations', 'subgroupIds', 'variablePointers'],
  ['demote', 'debugPrint', 'reconvergence', 'compute', 'geometry', 'tessellation', 'specialization'],
  ['uniformInitializers', 'storageResources', 'earlyFragmentTests', 'vertexStores', 'floatAtomics', 'int64Atomics'],
  ['imageUnits', 'combinedSamplers', 'allImageShapes', 'openGlTextures', 'texelBuffers', 'allMultisampledImages'],
  ['imageReadWithoutFormat', 'imageWriteWithoutFormat', 'int64Images', 'imageAtomics'],
  ['drawParameters', 'multiview', 'vertexLayers', 'interpolationFunctions', 'sampleShading', 'noPerspective'],
  ['clipDistances', 'dualSourceBlending', 'conservativeDepth', 'vulkanMemoryModel'],
);
