import type { Backend } from './backend.js';

/** By the name that `--backend` takes. Each is loaded when it is asked for, since some need optional packages. */
export const BACKENDS = new Map<string, () => Promise<Backend>>([
  ['interpreter', async () => (await import('./interpreter-backend.js')).interpreterBackend()],
  ['simd', async () => (await import('./simd-backend.js')).simdBackend()],
  ['webgl', async () => (await import('./webgl/backend.js')).webglBackend()],
  ['webgpu', async () => (await import('./webgpu/backend.js')).webgpuBackend()],
]);
