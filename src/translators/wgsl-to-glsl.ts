/** `tepui/wgsl-to-glsl`: the WebGL 2 fallback of a WebGPU application. */
import { frontEndOf, readWgsl } from '../driver/front-ends.js';
import { glslEsTargetFor } from '../driver/targets.js';
import { TYPICAL_WGSL } from '../driver/typical-shaders.js';
import { type Translator, translator } from './translator.js';

export { CompileError } from '../source/diagnostics.js';

const TRANSLATOR = translator<string>({
  from: 'wgsl',
  to: 'glsl-es',
  frontEnd: frontEndOf(readWgsl),
  target: glslEsTargetFor,
});

export const compile: Translator<string>['compile'] = TRANSLATOR.compile;
export const compileProgram: Translator<string>['compileProgram'] = TRANSLATOR.compileProgram;

/** Does the one-time work of a first compile, for a page that is waiting anyway. */
export function warmUp(): void {
  compileProgram({ vertex: TYPICAL_WGSL, fragment: TYPICAL_WGSL });
}
