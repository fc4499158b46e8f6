/** WebGPU's capabilities. They include optional features, which reflection lists when a shader needs them. */

import { BIT_OPERATIONS, profileOf } from '../../features/capabilities.js';
import type { FrontEndSettings } from '../target.js';

export const WGSL = profileOf(
  BIT_OPERATIONS,
  ['integerDivision', 'signedRemainder', 'frexp', 'ldexp', 'fma', 'pack4x8', 'pack2x16', 'transcendentals'],
  ['subgroups', 'demote', 'float16', 'compute', 'specialization', 'storageResources', 'imageUnits'],
  ['sampleShading', 'noPerspective', 'clipDistances', 'dualSourceBlending', 'clampedSampling'],
);

/** GLSL extensions that need built-ins, formats or forms of lookup that WGSL lacks. */
const LACKING_EXTENSIONS = [
  /_texture_(query_lod|shadow_lod|clamp)$|_image_formats$|_sample_(shading|variables)$/,
  /_ES3_1_compatibility$|_demote_to_helper_invocation$/,
  // ANGLE's extension is not among these, since it lets a device have no cull distances.
  /^(ARB|EXT_clip)_cull_distance$/,
];

export const FRONT_END: FrontEndSettings = {
  lacksExtension: (name, stage) =>
    LACKING_EXTENSIONS.some((pattern) => pattern.test(name)) ||
    (stage === 'vertex' && /subgroup|_shader_(ballot|group_vote)$/.test(name)),
};
