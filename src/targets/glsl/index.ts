/** The target for WebGL 2, whose language is GLSL ES 3.00. */

import type { Module } from '../../ir/module.js';
import { READABLE_COSTS } from '../../opt/costs.js';
import type { Context } from '../../target/context.js';
import { WEBGL2 } from '../../target/profiles.js';
import type { Style } from '../text/style.js';
import { describe, printGlsl } from './emit/index.js';
import { legalize } from './legalize.js';

export function glslEsTarget(style: Style) {
  return {
    name: 'WebGL 2',
    features: WEBGL2,
    costs: READABLE_COSTS,
    intrinsics: {},
    legalize,
    print: (module: Module, context: Context) => printGlsl(module, context, style),
    describe: (module: Module, context: Context) => describe(module, context, style),
  };
}
