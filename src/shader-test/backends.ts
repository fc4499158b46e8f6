import type { Backend } from './backend.js';

/** The backends, by their `--backend` names. Each is loaded on demand, since some need optional packages. */
export const BACKENDS = new Map<string, () => Promise<Backend>>([
  ['interpreter', async () => (await import('./interpreter-backend.js')).interpreterBackend()],
  ['simd', async () => (await import('./simd-backend.js')).simdBackend()],
  ['webgl', async () => (await import('./webgl/backend.js')).webglBackend()],
  ['webgpu', async () => (await import('./webgpu/backend.js')).webgpuBackend()],
]);
