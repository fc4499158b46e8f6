import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { importFault, importFaults } from './support/layers.mjs';

it('imports run one way', () => {
  expect(importFaults('src')).toEqual([]);
});

it.each([
  ['ir/builder.ts', '../opt/simplify.js'],
  ['front/glsl/index.ts', '../../back/wgsl/index.js'],
  ['back/wgsl/index.ts', '../../pipeline.js'],
  ['opt/simplify.ts', 'node:fs'],
  ['elsewhere/file.ts', '../ir/op.js'],
])('%s may not import %s', (path, specifier) => {
  expect(importFault(path, specifier)).toBeDefined();
});

it('no function is made in an assignment to a property, where V8 would keep a whole compile alive by it', () => {
  const assignsFunction = /^(?: {2}(?:private |readonly )*| +\w+\.)\w+ = (?:async )?\(.*\)(?:: .*)? =>.*[{;]$/gm;
  expect('  private readonly f = (x: Inst): boolean => x;\n    a.f = () => {'.match(assignsFunction)).toHaveLength(2);
  const files = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((file) =>
    /^(analysis|back|front|ir|link|lower|opt|reflect|source|spirv|target)\W.*\.ts$/.test(file),
  );
  expect(files.flatMap((file) => readFileSync(`src/${file}`, 'utf8').match(assignsFunction) ?? [])).toEqual([]);
});
