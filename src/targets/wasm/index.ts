/** The target for the CPU engine `simd`, which runs several invocations at once in WebAssembly. */

import { reflectGeometry } from '../../reflect/emitted-vertices.js';
import type { Target } from '../target.js';
import { WASM_INTRINSICS } from './emit/neighbours.js';
import { WASM, WASM_COSTS } from './features.js';
import { legalize } from './legalize.js';

export const WASM_TARGET: Target = {
  name: "the engine 'simd'",
  features: WASM,
  costs: WASM_COSTS,
  intrinsics: WASM_INTRINSICS,
  needs: ['barriersInEntryPoint', 'noLooseUniforms', 'locations'],
  legalize,
  reflect: reflectGeometry,
};
