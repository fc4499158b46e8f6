import { spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { runInNewContext } from 'node:vm';
import { transformSync } from 'esbuild';
import { expect, it, onTestFinished } from 'vitest';
import { loadModule, type PluginOptions } from '../../src/plugin/load.js';
import { scratchFolder, writeFiles } from '../support/folders.js';

const FILES = {
  'a.frag': `#version 300 es\nprecision highp float; in vec4 b; out vec4 c; uniform float time;
#ifdef FOG
uniform float density;
#else
const float density = 1.0;
#endif
void main() { c = b * density * time * float(LIGHTS); }`,
  'a.vert':
    '#version 300 es\n#ifdef SKIN\nout vec4 a[7];\n#endif\nout vec4 b; void main() { b = gl_Position = vec4(1); }',
  'b.wgsl': 'override gain = 1.0; @fragment fn main() -> @location(0) vec4f { return vec4f(gain); }',
};

const MATRIX = {
  defines: { FOG: [false, true], SKIN: [false, true], UNUSED: [false, true], LIGHTS: [1, 4] },
  exclude: [{ FOG: true, LIGHTS: 4 }],
};

const project = (): string => scratchFolder({ ...FILES, 'v.json': JSON.stringify(MATRIX) }, onTestFinished);

function imported(id: string, options: PluginOptions = {}) {
  const { code, diagnostics } = loadModule(id, options);
  expect(diagnostics).toEqual([]);
  const module = { exports: { default: undefined } };
  runInNewContext(transformSync(code as string, { format: 'cjs' }).code, { module, Uint32Array });
  return Object(module.exports.default);
}

it.each([{}, { link: () => 'a.vert' }])('gives each variant as its own import would (%#)', (options) => {
  const path = join(project(), 'a.frag');
  const { variants, select } = imported(path, { ...options, variants: () => MATRIX });
  expect(variants).toHaveLength(12);
  for (const { choice, shader } of variants) {
    const macros = Object.entries(choice).flatMap(([name, value]) => (value ? `define=${name}=${Number(value)}` : []));
    expect(JSON.stringify(shader)).toBe(JSON.stringify(imported(`${path}?${macros.join('&')}`, options)));
    expect(select(choice)).toBe(shader);
  }
  expect(select({ LIGHTS: 1 })).toBe(select({ LIGHTS: 1, UNUSED: true }));
  expect(() => select({ FOG: true, LIGHTS: 4 })).toThrow('the shader has no variant {"FOG":true,"LIGHTS":4}');
});

it('fixes overrides, and refuses one that the shader lacks', () => {
  const path = join(project(), 'b.wgsl');
  const { select } = imported(path, { target: 'glsl-es', variants: () => ({ specialization: { gain: [null, 3] } }) });
  expect([select().code, select({ gain: 3 }).entryPoints.main.code]).toEqual([
    expect.stringContaining('vec4(1.0)'),
    expect.stringContaining('vec4(3.0)'),
  ]);
  const { diagnostics } = loadModule(path, { variants: () => ({ specialization: { gian: [3] } }) });
  expect(diagnostics).toMatchObject([{ message: "no variant has the specialization constant 'gian'" }]);
});

it('watches a matrix in a file, reads it only if it may, and names the variant that fails', () => {
  const folder = project();
  const id = join(folder, 'a.frag?variants=v.json');
  expect(loadModule(id, {}).paths.get(join(folder, 'v.json'))).toBe(true);
  expect(loadModule(id, {}, (path) => !path.endsWith('.json')).diagnostics[0].message).toContain('does not allow');
  writeFiles(folder, { 'v.json': '{ "defines": { "LIGHTS": [1, false] } }' });
  expect(loadModule(id, {}).diagnostics).toMatchObject([{ message: expect.stringContaining("the variant 'default'") }]);
});

it('writes types that know the choices, and what all variants have', () => {
  const folder = project();
  loadModule(join(folder, 'a.frag'), { variants: () => 'v.json' });
  writeFiles(folder, {
    'node_modules/tepui/index.d.ts': 'export interface Reflection {}',
    'tsconfig.json': '{ "compilerOptions": { "strict": true, "noEmit": true, "lib": ["es2022"], "types": [] } }',
    'main.ts': `import water from './a.frag';
      const { code, uniforms } = water.select({ LIGHTS: 4, SKIN: true });
      const facts: [string, number] = [code, uniforms.time.offset];
      if ('density' in uniforms) uniforms.density.offset;
      // @ts-expect-error
      uniforms.density;
      // @ts-expect-error
      water.select({ LIGHTS: 2 });
      // @ts-expect-error
      water.select({ FOG: true });`,
  });
  const tsc = resolve('node_modules/typescript/bin/tsc');
  expect(spawnSync(process.execPath, [tsc, '-p', folder], { encoding: 'utf8' })).toMatchObject({
    stdout: '',
    status: 0,
  });
});
