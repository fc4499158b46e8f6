/** The extensions that change a workgroup's invocations and its memory. */

import { NO_SPAN } from '../../../source/files.js';
import { derivativeGroupNeeds } from '../../shared/derivative-groups.js';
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
  checkStage(modes, _, diagnostics) {
    const needed = derivativeGroupNeeds(modes);
    if (needed) diagnostics.error(NO_SPAN, `'derivative_group_${modes.derivativeGroup}KHR' needs ${needed}`);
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
