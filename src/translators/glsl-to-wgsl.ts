/** `tepui/glsl-to-wgsl`: GLSL for WebGPU. Like `tepui/webgpu`, it refuses Vulkan's extensions by name. */
import { frontEndOf } from '../driver/front-ends.js';
import { readGlsl } from '../driver/sources.js';
import { wgslTargetFor } from '../driver/targets.js';
import { TYPICAL_GLSL } from '../driver/typical-shaders.js';
import { type Translator, translator } from './translator.js';

export { CompileError } from '../source/diagnostics.js';

const TRANSLATOR = translator<string>({
  from: 'glsl',
  to: 'wgsl',
  frontEnd: frontEndOf(readGlsl),
  target: wgslTargetFor,
});

export const compile: Translator<string>['compile'] = TRANSLATOR.compile;
export const compileProgram: Translator<string>['compileProgram'] = TRANSLATOR.compileProgram;

/** Does the one-time work of a first compile, for a page that is waiting anyway. */
export function warmUp(): void {
  compileProgram(TYPICAL_GLSL);
}
