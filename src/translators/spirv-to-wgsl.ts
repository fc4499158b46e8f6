/** `tepui/spirv-to-wgsl`: SPIR-V for WebGPU. */
import { frontEndOf, readSpirv } from '../driver/front-ends.js';
import { wgslTargetFor } from '../driver/targets.js';
import { type Translator, translator } from './translator.js';

export { CompileError } from '../source/diagnostics.js';

export const { compile, compileProgram }: Translator<Uint32Array | Uint8Array> = translator({
  from: 'spirv',
  to: 'wgsl',
  frontEnd: frontEndOf(readSpirv),
  target: wgslTargetFor,
});
