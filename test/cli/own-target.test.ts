/** A user's target, reached through a config file from the command line and the plugin. */
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { loadConfig } from '../../src/node/config.js';
import { loadModule } from '../../src/plugin/load.js';
import { folderWith, GOOD, shader, tepui } from './call.js';

const FILES = {
  'targets.mjs': `import { javascript } from '${pathToFileURL(resolve('examples/javascript-target.mjs'))}';
    export const targets = [javascript];`,
  'terrain.glsl': readFileSync('examples/terrain.glsl', 'utf8'),
  'twice.wgsl': 'fn twice(x: f32) -> f32 { return 2 * x; }',
  'a.frag': GOOD,
  'slope.frag': shader('color = dFdx(gl_FragCoord * gl_FragCoord);'),
  'map.frag': shader('color = texture(map, vec2(0.5));', 'layout(binding = 0) uniform sampler2D map;'),
};

it('is chosen by the extension of the output, or by name', async () => {
  const library = await tepui('compile terrain.glsl --config targets.mjs --exports height,normal -o t.js', FILES);
  expect(library.read('t.js').match(/(?<= as )\w+/g)).toEqual(['height', 'normal']);
  const build = await tepui('compile a.frag --config targets.mjs --target javascript --out-dir out', FILES);
  expect(build.read('out/a.frag.js')).toMatch('as main');
});

it.each([
  ['compile a.frag --target javascript', 2, "unknown target 'javascript'"],
  ['compile a.frag --target js --config targets.mjs', 2, 'spirv, ir, javascript'],
  ['compile terrain.glsl --exports all --target spirv', 2, 'needs an entry point'],
  ['compile twice.wgsl --exports all --target spirv', 2, 'needs an entry point'],
  ['check map.frag --target javascript --config targets.mjs', 1, 'javascript has no images'],
])('%s fails', async (line, status, message) => {
  expect(await tepui(line, FILES)).toMatchObject({ status, stderr: expect.stringContaining(message) });
});

it('is shown by info, and traced', async () => {
  const { stdout } = await tepui('info --config targets.mjs --target javascript', FILES);
  expect(stdout).toMatch(/^javascript:\n.*int64 +no\n.*float64 +yes\n.*SPV_EXT_shader_atomic_float_add/s);
  expect((await tepui('info map.frag --config targets.mjs', FILES)).stdout).toMatch(
    'javascript: javascript has no images',
  );
  expect((await tepui('info slope.frag --config targets.mjs', FILES)).stdout).toMatch("it has no 'ddx'");
  const traced = await tepui('compile a.frag --config targets.mjs -o a.js --print-after lower-to-registers', FILES);
  expect(traced.stderr).toMatch('// a.frag after lower-to-registers');
});

it('gives the plugin the imported module, if it writes JavaScript', async () => {
  const folder = folderWith(FILES);
  const config = join(folder, 'targets.mjs');
  await loadConfig(config);
  for (const [file, name] of Object.entries({ 'terrain.glsl': 'height', 'twice.wgsl': 'twice' })) {
    const { code, diagnostics } = loadModule(`${join(folder, file)}?target=javascript&exports=${name}`, { config });
    expect(diagnostics).toEqual([]);
    expect(code).toMatch(`as ${name} };`);
  }
});
