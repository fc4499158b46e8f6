import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { ModuleCache } from '../../src/plugin/cache.js';
import { scratchFolder, writeFiles } from '../support/folders.js';

it('loads a shader again only when something that it was made from has changed', () => {
  const folder = scratchFolder(
    {
      'a.frag': '#version 450\n#include "k.h"\nin vec4 b; out vec4 c; void main() { c = b * K; }',
      'include/k.h': '#define K 2',
    },
    onTestFinished,
  );
  let values = [1];
  const cache = new ModuleCache({
    includePaths: [join(folder, 'include')],
    variants: () => ({ defines: { N: values } }),
  });
  let last = cache.load(join(folder, 'a.frag'));
  const reloadsAfter = (change: () => unknown): boolean => {
    change();
    const before = last;
    last = cache.load(join(folder, 'a.frag'));
    expect(last.diagnostics).toEqual([]);
    return last !== before;
  };
  const save = (name: string, text: string) => () => writeFiles(folder, { [name]: text });

  expect(reloadsAfter(save('other.frag', ''))).toBe(false);
  expect(reloadsAfter(save('include/k.h', '#define K 33'))).toBe(true);
  expect(reloadsAfter(save('k.h', '#define K 444'))).toBe(true);
  expect(last.code).toContain('444');
  expect(reloadsAfter(save('a.vert', '#version 450\nout vec4 b; void main() { b = vec4(1); }'))).toBe(true);
  expect(reloadsAfter(save('a.vert', '#version 450\nout vec4 a, b; void main() { b = vec4(1); }'))).toBe(true);
  expect(reloadsAfter(() => (values = [2]))).toBe(true);
  expect(reloadsAfter(() => rmSync(join(folder, 'a.frag.d.ts')))).toBe(true);
  expect(existsSync(join(folder, 'a.frag.d.ts'))).toBe(true);
  expect(reloadsAfter(() => {})).toBe(false);
});
