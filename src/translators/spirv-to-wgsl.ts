/** `tepui/spirv-to-wgsl`: SPIR-V for WebGPU. */
import { frontEndOf, readSpirv } from '../driver/front-ends.js';
import { wgslTargetFor } from '../driver/targets.js';
import { type Translator, translator } from './translator.js';

export { CompileError } from '../source/diagnostics.js';

const TRANSLATOR = translator<Uint32Array | Uint8Array>({
  from: 'spirv',
  to: 'wgsl',
  frontEnd: frontEndOf(readSpirv),
  target: wgslTargetFor,
});

export const compile: Translator<Uint32Array | Uint8Array>['compile'] = TRANSLATOR.compile;
export const compileProgram: Translator<Uint32Array | Uint8Array>['compileProgram'] = TRANSLATOR.compileProgram;
