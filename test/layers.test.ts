import { expect, it } from 'vitest';
import { importFault, importFaults } from './support/layers.js';

it('imports run one way', () => {
  expect(importFaults('src')).toEqual([]);
});

it.each([
  ['ir/builder.ts', '../opt/simplify.js'],
  ['front/glsl/index.ts', '../../targets/wgsl/emit/index.js'],
  ['targets/wgsl/emit/index.ts', '../../../driver/legalize.js'],
  ['lower/io/split-varyings.ts', '../../targets/context.js'],
  ['reflect/reflect.ts', '../targets/wgsl/features.js'],
  ['features/needs.ts', '../targets/glsl/check.js'],
  ['targets/glsl/legalize.ts', '../wgsl/passes/merge-fences.js'],
  ['targets/hlsl/index.ts', '../glsl/features.js'],
  ['targets/text/names.ts', '../wgsl/emit/reserved.js'],
  ['targets/schedules.ts', './wgsl/features.js'],
  ['opt/simplify.ts', 'node:fs'],
  ['elsewhere/file.ts', '../ir/op.js'],
])('%s may not import %s', (path, specifier) => {
  expect(importFault(path, specifier)).toBeDefined();
});
