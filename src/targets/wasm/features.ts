/** The capabilities of the engine `simd`. It has only 32-bit numbers and plain buffers, so images become buffers. */

import { profileOf } from '../../features/capabilities.js';
import { type Costs, MACHINE_COSTS } from '../../opt/costs.js';

export const WASM = profileOf(
  ['floatClassTests', 'strictFloats', 'scalarGeometry', 'mulHigh', 'integerDivision', 'signedRemainder'],
  ['halfDerivatives', 'subgroups', 'allSubgroupOperations', 'subgroupIds', 'variablePointers'],
  ['demote', 'debugPrint', 'reconvergence', 'compute', 'geometry', 'tessellation', 'specialization'],
  ['uniformInitializers', 'storageResources', 'earlyFragmentTests', 'vertexStores', 'floatAtomics'],
  ['combinedSamplers', 'allImageShapes', 'openGlTextures', 'texelBuffers', 'allMultisampledImages'],
  ['imageReadWithoutFormat', 'imageWriteWithoutFormat', 'imageAtomics'],
  ['drawParameters', 'multiview', 'vertexLayers', 'interpolationFunctions', 'sampleShading', 'noPerspective'],
  ['clipDistances', 'dualSourceBlending', 'conservativeDepth'],
);

/** More inlining or unrolling takes longer to compile and runs no faster: the engine unrolls small loops itself. */
export const WASM_COSTS: Costs = { ...MACHINE_COSTS, inlineGrowth: 100 };
