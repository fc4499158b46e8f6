/** The target for WebGPU. */

import { CONVENTIONS } from '../../ir/conventions.js';
import { READABLE_COSTS } from '../../opt/costs.js';
import type { CodeTarget } from '../target.js';
import type { Style } from '../text/style.js';
import { CHECK } from './check.js';
import { printWgsl } from './emit/index.js';
import { WGSL_INTRINSICS } from './emit/operations.js';
import { FRONT_END, WGSL } from './features.js';
import { legalize } from './legalize.js';
import { completeReflection } from './reflect.js';
import { requiredFeatures } from './required-features.js';

export function wgslTarget(style: Style): CodeTarget<string> {
  return {
    name: 'WGSL',
    features: WGSL,
    costs: READABLE_COSTS,
    intrinsics: WGSL_INTRINSICS,
    // WebGPU has Vulkan's origin, depth range and provoking vertex.
    conventions: CONVENTIONS.webgpu,
    provokingVertex: ({ pointSprites, compatibility }) =>
      pointSprites ? undefined : compatibility ? 'either' : 'first',
    frontEnd: FRONT_END,
    needs: [
      'noMergedValues',
      'structuredJumps',
      'separateSamplers',
      'noLooseUniforms',
      'bindings',
      'locations',
      'scalarOrVectorIo',
    ] as const,
    legalize,
    check: CHECK,
    reflect: (module) => ({ features: requiredFeatures(module) }),
    completeReflection,
    emit: (module, context) => printWgsl(module, context, style),
  };
}

/** The target with readable output and no source map. */
export const WGSL_TARGET = wgslTarget({});
