/** On Dawn's null backend, which validates and draws nothing. `judges/webgpu.ts` checks the probes on a driver. */
import { beforeAll, expect, it } from 'vitest';
import type { Backend } from '../../src/shader-test/backend.js';
import { runTest } from '../../src/shader-test/run.js';
import { webgpuBackend } from '../../src/shader-test/webgpu/backend.js';

let backend: Backend;

beforeAll(async () => {
  backend = await webgpuBackend(['backend=null']);
});

const POINT = 'void main() { gl_FragColor = gl_SamplePosition.xyxy; }';

it.each([
  ['link success', 'void main() { gl_FragColor = vec4(1); }', 'pass', ''],
  ['link error', 'in vec4 missing; void main() { gl_FragColor = missing; }', 'pass', ''],
  ['link success', 'in vec4 missing; void main() { gl_FragColor = missing; }', 'fail', "'missing' is read"],
  ['link success', POINT, 'skip', 'more than WebGPU has'],
  ['link error', POINT, 'skip', 'more than WebGPU has'],
  ['uniform vec2 c 0 0', 'uniform vec4 c; void main() { gl_FragColor = c; }', 'fail', 'do not fill'],
  [
    'texture rgbw 0 (8, 4)\ndraw rect -1 -1 2 2',
    'uniform samplerCube sky; void main() { gl_FragColor = texture(sky, vec3(1)); }',
    'fail',
    'WebGPU reports',
  ],
])('%j with %j is a %s', async (commands, fragment, status, message) => {
  const text = `[require]\nGLSL >= 4.00\n[vertex shader passthrough]\n[fragment shader]\n${fragment}\n[test]\n${commands}`;
  const result = await runTest({ name: 'a.shader_test', text, stage: undefined }, backend, {});
  expect(result).toEqual({ status, message: expect.stringContaining(message) });
});
