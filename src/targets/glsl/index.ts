/** The target for WebGL 2, whose language is GLSL ES 3.00. */

import { CONVENTIONS } from '../../ir/conventions.js';
import { READABLE_COSTS } from '../../opt/costs.js';
import type { CodeTarget } from '../target.js';
import type { Style } from '../text/style.js';
import { CHECK } from './check.js';
import { requiredExtensions } from './emit/extensions.js';
import { printGlsl } from './emit/index.js';
import { InterfaceNames } from './emit/interface-names.js';
import { FRONT_END, WEBGL2 } from './features.js';
import { legalize } from './legalize.js';
import { describeForWebGl } from './reflect.js';

export function glslEsTarget(style: Style): CodeTarget<string> {
  return {
    name: 'WebGL 2',
    features: WEBGL2,
    costs: READABLE_COSTS,
    intrinsics: {},
    conventions: CONVENTIONS.opengl,
    frontEnd: FRONT_END,
    needs: ['noMergedValues', 'structuredJumps'] as const,
    legalize,
    check: CHECK,
    reflect: (module, context) => {
      const names = new InterfaceNames(module, context, style);
      const features = requiredExtensions(module, context);
      return { features, renamed: names.renamed, webgl: describeForWebGl(module, names) };
    },
    emit: (module, context) => printGlsl(module, context, style),
  };
}
