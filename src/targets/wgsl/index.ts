/** The target for WebGPU. */

import type { Module } from '../../ir/module.js';
import { READABLE_COSTS } from '../../opt/costs.js';
import type { Context } from '../../target/context.js';
import { WGSL } from '../../target/profiles.js';
import type { Style } from '../text/style.js';
import { printWgsl } from './emit/index.js';
import { WGSL_INTRINSICS } from './emit/operations.js';
import { legalize } from './legalize.js';

export function wgslTarget(style: Style) {
  return {
    name: 'WGSL',
    features: WGSL,
    costs: READABLE_COSTS,
    intrinsics: WGSL_INTRINSICS,
    legalize,
    print: (module: Module, context?: Context) => printWgsl(module, context, style),
  };
}

/** The target with readable output and no source map. */
export const WGSL_TARGET = wgslTarget({});
