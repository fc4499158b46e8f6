/** The value cases of ../shared/cases and ../shared/faults give their words on wgpu, which Firefox and Deno have. */
import assert from 'node:assert/strict';
import type { CompileOptions } from '../src/index.js';
import { compile } from './packed.js';
import { cases, Score } from './setup.js';
import { Wgpu } from './wgsl/wgpu.js';

const VARIANTS: Record<string, CompileOptions> = {
  '': {},
  ' -O0': { optimize: false },
  ' --minify': { minify: true },
  ' --lower all': { lower: 'all' },
};

const wgpu = new Wgpu();
const score = new Score();
for (const { name, text, stage, input, output } of [...cases(), ...cases('faults')]) {
  if (!input || !output) continue;
  for (const [flag, options] of Object.entries(VARIANTS)) {
    await score.check(name + flag, async () => {
      const { code } = compile(text, { ...options, stage, target: 'wgsl' });
      assert.deepEqual((await wgpu.runCompute(code, [input, new Uint32Array(output.length)]))[1], output);
    });
  }
}
wgpu.close();
score.finish('wgpu');
