/** `tepui/wgsl-to-wgsl`: the optimizer and minifier of WGSL. */
import { compileAnyShader, compileAnyStages } from '../driver/compile-any.js';
import { frontEndOf, readWgsl } from '../driver/front-ends.js';
import { wgslTargetFor } from '../driver/targets.js';
import { TYPICAL_WGSL } from '../driver/typical-shaders.js';
import { type Translator, translator } from './translator.js';

export { CompileError } from '../source/diagnostics.js';

const TRANSLATOR = translator<string>({
  from: 'wgsl',
  to: 'wgsl',
  frontEnd: frontEndOf(readWgsl),
  target: wgslTargetFor,
  compileShader: compileAnyShader,
  compileStages: compileAnyStages,
});

export const compile: Translator<string>['compile'] = TRANSLATOR.compile;
export const compileProgram: Translator<string>['compileProgram'] = TRANSLATOR.compileProgram;

/** Does the one-time work of a first compile, for a page that is waiting anyway. */
export function warmUp(): void {
  compile(TYPICAL_WGSL);
}
