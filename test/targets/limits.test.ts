/** Long shaders stay within what Dawn takes, and deep ones are refused before it would. `judges/webgl.ts` asks Chromium. */
import { expect, it } from 'vitest';
import { compile } from '../../src/index.js';
import { wgslErrors } from '../support/dawn.js';
import { DEEP, LONG } from '../support/long-shaders.js';
import { repeat } from '../support/repeat.js';

const stage = 'fragment';

it.each(Object.keys(LONG))('takes many of: %s', async (name) => {
  for (const options of [{}, { optimize: false }, { minify: true }])
    expect(await wgslErrors(compile(LONG[name](200), { stage, ...options }).code)).toEqual([]);
});

it.each([
  ['ifs', 62, 'shader:65:12: error: WGSL takes branches and loops nested at most 62 deep'],
  ['loops', 61, 'shader:64:'],
  ['loops that continue', 61, 'nested at most 62 deep'],
  ['switches', 41, 'shader:44:'],
  ['parameters', 255, 'WGSL takes functions of at most 255 parameters'],
])('takes %s up to %i, as Dawn does', async (name, most, message) => {
  const source = DEEP[name];
  expect(await wgslErrors(compile(source(most), { stage }).code)).toEqual([]);
  expect(() => compile(source(most + 1), { stage })).toThrow(message);
});

it.each([
  'void main() { float a[N]; a[k] = 1.0; f = a[k + 1]; }',
  'shared float a[N]; void main() { a[k] = 1.0; f = a[k + 1]; }',
  'layout(binding = 1) uniform U { vec4 a[N]; }; void main() { f = a[k].x; }',
])('takes arrays up to 65,535 elements in %s', async (text) => {
  const source = `#version 450\nlayout(local_size_x = 1) in; buffer B { int k; float f; float any[1 << 20]; };\n${text}`;
  const withLength = (N: number): string => compile(source, { stage: 'compute', defines: { N } }).code;
  expect(await wgslErrors(withLength(65535))).toEqual([]);
  expect(() => withLength(65536)).toThrow(/shader:3:\d+: error: WGSL takes arrays of at most 65535 elements/);
});

it("takes no longer array in a library's parameter", () => {
  const withLength = (N: number): string =>
    compile('float first(float a[N]) { return a[0]; }', { exports: 'all', defines: { N } }).code;
  expect(withLength(65535)).toContain('array<f32, 65535>');
  expect(() => withLength(65536)).toThrow(/:1:\d+: error: WGSL takes arrays of at most 65535 elements/);
});

it.each([
  ['at most 16382 cases', `void main() { switch (k) { ${repeat(16383, (i) => `case ${i}: `)} o = 1; } }`],
  [
    'structs of at most 16383 members',
    `uniform B { int ${repeat(16383, (i) => `m${i}, `)}m; }; void main() { o = m; }`,
  ],
  ['at most 32767 values', `const int a[] = int[](${'0, '.repeat(32767)}1); void main() { o = a[k]; }`],
  ['arrays and structs nested at most 32 deep', `int a${'[1]'.repeat(33)}; void main() { o = a${'[k]'.repeat(33)}; }`],
  [
    'at most 255 inputs',
    `${repeat(255, (i) => `flat in ivec4 v${i}; `)}void main() { o = k${repeat(255, (i) => ` + v${i}.x`)}; }`,
  ],
])('says at the line that WGSL takes %s', (what, text) => {
  const source = `#version 450\nflat in int k; out int o;\n${text}`;
  expect(() => compile(source, { stage, optimize: false })).toThrow(
    new RegExp(`shader:3:\\d+: error: WGSL takes ${what}`),
  );
});
