/**
 * NaN comparisons, `precise`, -0.0 and the bits of halves, on the drivers that change them when they are not guarded:
 * Dawn on lavapipe and on SwiftShader, wgpu on lavapipe, and WebGL 2 in Chromium, which is on SwiftShader too.
 */
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CompileOptions } from '../src/index.js';
import { RemoteGl } from '../src/shader-test/webgl/remote-gl.js';
import { openDevice } from '../test/support/dawn.js';
import {
  BOUND_CASE,
  computeShader,
  FLOAT_CASES,
  type FloatCase,
  fragmentShader,
  wordsOf,
} from '../test/targets/float-cases.js';
import { compile, scratchFolder } from './packed.js';
import { Score, useLavapipe, useSwiftShader } from './setup.js';
import { glslang } from './vulkan/glslang.js';
import { drawWords } from './webgl/draw-words.js';
import { runCompute } from './wgsl/validate.js';
import { Wgpu } from './wgsl/wgpu.js';

const VARIANTS: Record<string, CompileOptions> = {
  '': {},
  ' -O0': { optimize: false },
  ' --minify': { minify: true },
};

// Lavapipe is loaded first, since it needs newer X libraries than the system's, which SwiftShader would bring in.
useLavapipe();
const lavapipe = await openDevice();
useSwiftShader();
const swiftShader = await openDevice();
const wgpu = new Wgpu();
const gl = await RemoteGl.open();

/** Each with what it lacks. SwiftShader has no 16-bit floats. */
const WEBGPU: [name: string, run: Wgpu['runCompute'], lower: CompileOptions['lower']][] = [
  ['Dawn on lavapipe', (code, buffers) => runCompute(lavapipe, code, buffers), []],
  ['Dawn on SwiftShader', (code, buffers) => runCompute(swiftShader, code, buffers), ['float16']],
  ['wgpu', (code, buffers) => wgpu.runCompute(code, buffers), []],
];

const ownSpirv = (tested: FloatCase): Uint32Array =>
  compile(computeShader(tested), { stage: 'compute', target: 'spirv' }).code;

const file = join(scratchFolder(), 'case.comp');
const score = new Score();
for (const tested of FLOAT_CASES) {
  const input = Uint32Array.from(tested.input);
  const expected = wordsOf(tested);
  const check = (title: string, run: () => Promise<ArrayLike<number>>): Promise<boolean> =>
    score.check(`${tested.name}, ${title}`, async () => {
      const words = await run();
      const wrong = tested.results.flatMap(([text, word], k) => (words[k] === word ? [] : `${text} is ${words[k]}`));
      assert.deepEqual(wrong, []);
    });
  writeFileSync(file, computeShader(tested));
  const sources = { GLSL: computeShader(tested), 'SPIR-V': tested === BOUND_CASE ? ownSpirv(tested) : glslang(file) };
  for (const [flag, options] of Object.entries(VARIANTS)) {
    for (const [language, source] of Object.entries(sources)) {
      for (const [driver, run, lower] of WEBGPU) {
        if (tested.packsInfinity && driver.includes('SwiftShader')) continue;
        await check(`from ${language}${flag}, ${driver}`, async () => {
          const { code } = compile(source, { ...options, lower, stage: 'compute', target: 'wgsl' });
          return (await run(code, [input, new Uint32Array(expected.length)]))[1];
        });
      }
    }
    if (tested.packsInfinity) continue;
    await check(`WebGL 2${flag}`, () => {
      const settings = { ...options, stage: 'fragment', dialect: 'opengl', target: 'glsl-es' } as const;
      return drawWords(gl, compile(fragmentShader(tested), settings).code, input, expected.length);
    });
  }
}
wgpu.close();
await gl.close();
for (const device of [lavapipe, swiftShader]) device.destroy();
score.finish('floats');
