/** The target for WebGL 2, whose language is GLSL ES 3.00. */

import { WEBGL2 } from '../../target/profiles.js';
import { describe, printGlsl } from './emit/index.js';
import { legalize } from './legalize.js';

export const GLSL_ES_TARGET = {
  name: 'WebGL 2',
  features: WEBGL2,
  intrinsics: {},
  legalize,
  print: printGlsl,
  describe,
};
