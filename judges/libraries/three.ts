/** Calls libraries through three.js's `wgslFn`, with its WebGPU renderer on Dawn. */
import type { Signature } from './lygia.js';

/** Each function gets a `vec2` of the same two numbers, and must give a float. Returns one result for each. */
export async function callInThree(
  device: GPUDevice,
  libraries: readonly string[],
  point: readonly number[],
): Promise<Float32Array> {
  const canvas = { width: 1, height: 1, style: {}, getContext: () => ({ configure() {} }), addEventListener() {} };
  Object.assign(globalThis, { self: { requestAnimationFrame() {}, cancelAnimationFrame() {} } });
  const gpu = { getPreferredCanvasFormat: () => 'bgra8unorm', wgslLanguageFeatures: new Set() };
  Object.defineProperty(globalThis, 'navigator', { value: { gpu, userAgent: '' }, configurable: true });
  // three.js has no types of its own.
  const [{ WebGPURenderer }, tsl] = await Promise.all(['webgpu', 'tsl'].map((entry) => import(`three/${entry}`)));
  const renderer = new WebGPURenderer({ device, canvas });
  await renderer.init();
  const results = tsl.instancedArray(libraries.length, 'float');
  const kernel = tsl.Fn(() => {
    for (const [i, code] of libraries.entries()) results.element(i).assign(tsl.wgslFn(code)(tsl.vec2(...point)));
  });
  renderer.compute(kernel().compute(1));
  return new Float32Array(await renderer.getArrayBufferAsync(results.value));
}

export function suitsThree({ parameters, result }: Signature): boolean {
  return parameters.length === 1 && parameters[0].glsl === 'vec2' && result.glsl === 'float';
}
