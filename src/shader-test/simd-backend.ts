/** Runs tests as WebAssembly. */
import { SIMD } from '../cpu/simd/engine.js';
import type { Backend } from './backend.js';
import { cpuBackend } from './cpu-backend.js';

export const simdBackend = (): Backend => cpuBackend(SIMD);
