/**
 * On wgpu, which Firefox and Deno have: the value cases of ../shared/cases give their words, and the judges of buffer
 * layouts and of `tepui/webgpu` pass in Deno as they do on Dawn. `faults.ts` runs its own inputs on wgpu.
 */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import type { CompileOptions } from '../src/index.js';
import { compile } from './packed.js';
import { cases, Score } from './setup.js';
import { spawnDeno } from './wgsl/deno.js';
import { Wgpu } from './wgsl/wgpu.js';

const VARIANTS: Record<string, CompileOptions> = {
  '': {},
  ' -O0': { optimize: false },
  ' --minify': { minify: true },
  ' --lower all': { lower: 'all' },
};

const wgpu = new Wgpu();
const score = new Score();
for (const { name, text, stage, input, output } of cases()) {
  if (!input || !output) continue;
  for (const [flag, options] of Object.entries(VARIANTS)) {
    await score.check(name + flag, async () => {
      const { code } = compile(text, { ...options, stage, target: 'wgsl' });
      assert.deepEqual((await wgpu.runCompute(code, [input, new Uint32Array(output.length)]))[1], output);
    });
  }
}
wgpu.close();
for (const judge of ['layouts', 'webgpu']) {
  await score.check(`the judge ${judge} in Deno`, async () => {
    const [status] = await once(spawnDeno(`judges/${judge}.ts`, process.argv.slice(2), 'inherit'), 'close');
    assert.equal(status, 0);
  });
}
score.finish('wgpu');
