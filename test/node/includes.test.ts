import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { compile } from '../../src/index.js';
import { includeFrom } from '../../src/node/includes.js';
import { scratchFolder } from '../support/folders.js';

const FILES = {
  'app/shaders/near.glsl': 'beside',
  'app/include/near.glsl': 'in a folder',
  'app/include/once.glsl': '#pragma once\nfloat one() { return 1.0; }',
  'app/include/noise/shadowed.glsl': 'in a folder',
  'node_modules/noise/shadowed.glsl': 'in a package',
  'node_modules/noise/perlin.glsl': 'perlin',
  'node_modules/@scope/sky/sun.glsl': 'sun',
  'store/node_modules/linked/a.glsl': 'a',
  'store/node_modules/hidden/b.glsl': 'b',
};
const root = scratchFolder(FILES, afterAll);
symlinkSync(join(root, 'store/node_modules/linked'), join(root, 'node_modules/linked'), 'junction');

const shader = join(root, 'app/shaders/a.frag');
const folders = [join(root, 'app/include')];

it.each([
  ['near.glsl', 'quoted', 'beside'],
  ['near.glsl', 'system', 'in a folder'],
  ['noise/shadowed.glsl', 'quoted', 'in a folder'],
  ['noise/perlin.glsl', 'quoted', 'perlin'],
  ['@scope/sky/sun.glsl', 'system', 'sun'],
  ['./noise/perlin.glsl', 'quoted', undefined],
  ['noise', 'quoted', undefined],
] as const)('resolves %s, %s, to: %s', (path, kind, text) => {
  expect((includeFrom(folders)(path, shader, kind) as { text: string } | undefined)?.text).toBe(text);
});

it('finds what a linked package depends on', () => {
  const found = includeFrom([])('hidden/b.glsl', join(root, 'node_modules/linked/a.glsl'), 'quoted');
  expect(found).toMatchObject({ text: 'b' });
});

it('tells of each path that it tried, relative if the shader is', () => {
  const tried: [string, boolean][] = [];
  includeFrom([], (path, found) => tried.push([path, found]))('noise/perlin.glsl', relative('', shader), 'quoted');
  expect(tried).toEqual([
    [relative('', join(root, 'app/shaders/noise/perlin.glsl')), false],
    [relative('', join(root, 'node_modules/noise/perlin.glsl')), true],
  ]);
});

it('includes a file once, however its path is spelled', () => {
  const source = '#include <once.glsl>\n#include "../include/once.glsl"\nvoid main() { gl_FragColor = vec4(one()); }';
  const options = { stage: 'fragment', fileName: relative('', shader), include: includeFrom(folders) } as const;
  expect(compile(`precision highp float;\n${source}`, options).code).toContain('1.0');
});
