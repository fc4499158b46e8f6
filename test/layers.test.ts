import { expect, it } from 'vitest';
import { importFault, importFaults } from './support/layers.mjs';

it('imports run one way', () => {
  expect(importFaults('src')).toEqual([]);
});

it.each([
  ['ir/builder.ts', '../opt/simplify.js'],
  ['front/glsl/index.ts', '../../targets/wgsl/emit/index.js'],
  ['targets/wgsl/emit/index.ts', '../../../driver/legalize.js'],
  ['opt/simplify.ts', 'node:fs'],
  ['elsewhere/file.ts', '../ir/op.js'],
])('%s may not import %s', (path, specifier) => {
  expect(importFault(path, specifier)).toBeDefined();
});
