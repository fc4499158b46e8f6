/** WebGL 2's capabilities. They include extensions, which reflection lists when a shader needs them. */

import { profileOf } from '../../features/capabilities.js';
import type { FrontEndSettings } from '../target.js';

export const WEBGL2 = profileOf(
  ['flooredMod', 'floatClassTests', 'scalarGeometry', 'inverse', 'outerProduct', 'integerDivision'],
  ['pack2x16', 'transcendentals', 'looseUniforms', 'imageUnits', 'combinedSamplers', 'multiDraw', 'multiview'],
  ['interpolationFunctions', 'sampleShading', 'noPerspective', 'clipDistances', 'dualSourceBlending'],
  ['conservativeDepth'],
);

/** GLSL extensions that came after OpenGL ES 3.0, and for which WebGL 2 has no equivalent. */
const LACKING_EXTENSIONS = [
  /_derivative_control$|_enhanced_layouts$|_gpu_shader5$|_shader_texture_image_samples/,
  /_texture_(cube_map_array|gather|multisample|query_levels|query_lod|shadow_lod|clamp)$/,
  /_fragment_coord_conventions$|_ES3_1_compatibility$|_demote_to_helper_invocation$/,
];

export const FRONT_END: FrontEndSettings = {
  keepsPrecision: true,
  readsDeviceLimits: true,
  lacksExtension: (name) => LACKING_EXTENSIONS.some((pattern) => pattern.test(name)),
};
