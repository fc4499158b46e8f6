/** The extensions that change a workgroup's invocations and its memory. */

import { NO_SPAN } from '../../../source/files.js';
import { allowOnly } from '../check/qualifiers.js';
import { COMPUTE_DERIVATIVES } from '../language/gates.js';
import type { Feature } from './feature.js';

/** The gate `DERIVATIVES` opens the functions that need quads. */
export const DERIVATIVE_GROUPS: Feature = {
  extensions: 'KHR_compute_shader_derivatives',
  capability: 'computeDerivatives',
  modes: [
    ['derivative_group_quadsKHR', COMPUTE_DERIVATIVES, 'in', { derivativeGroup: 'quads' }],
    ['derivative_group_linearKHR', COMPUTE_DERIVATIVES, 'in', { derivativeGroup: 'linear' }],
  ],
  checkStage({ derivativeGroup, workgroupSize = [] }, _, diagnostics) {
    if (!derivativeGroup) return;
    // A size that can be specialized may yet get a value that fits.
    const [x, y, z] = workgroupSize.map((size) => (typeof size === 'number' ? size : 4));
    if (derivativeGroup === 'quads' && (x % 2 !== 0 || y % 2 !== 0))
      diagnostics.error(NO_SPAN, "'derivative_group_quadsKHR' needs an even 'local_size_x' and 'local_size_y'");
    else if ((x * y * z) % 4 !== 0)
      diagnostics.error(NO_SPAN, "'derivative_group_linearKHR' needs a multiple of 4 invocations in a workgroup");
  },
};

export const SHARED_BLOCKS: Feature = {
  extensions: 'EXT_shared_memory_block',
  capability: 'workgroupLayouts',
  spaceOf(c, q, type) {
    if (type || q.storage !== 'shared') return undefined;
    c.require('compute&EXT_shared_memory_block', q.span, "a 'shared' block");
    allowOnly(c, q, "a 'shared' block", ['storage', 'memory'], ['packing', 'order', 'align']);
    return 'workgroup';
  },
  checkStage(_, variables, diagnostics) {
    const shared = variables.filter(({ space }) => space === 'workgroup');
    const loose = shared.find(({ global }) => !global?.block);
    if (loose && shared.some(({ global }) => global?.block))
      diagnostics.error(loose.span, `'${loose.name}' must be in a block, since other 'shared' variables are`);
  },
};
