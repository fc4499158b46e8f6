/** `judges/limits.ts` has the larger sizes, and the time and memory that they take. */
import { expect, test } from 'vitest';
import { loadShader } from '../../../src/cpu/index.js';
import type { Region } from '../../../src/ir/nodes.js';
import { LIMITS } from '../../../src/source/limits.js';
import { EXCESSES, include, LENGTHS } from '../../support/large-inputs.js';
import { build, errorsOf } from './front-end.js';

const SLOW: number[] = [LIMITS.instructions, LIMITS.tokens, LIMITS.expandedTokens];

test.each(EXCESSES.filter(([name, limit]) => !SLOW.includes(limit) && !name.startsWith('many comparisons')))(
  '%s: the error names the limit and the line',
  (_, limit, line, source) => {
    expect(errorsOf(source(), { include })[0]).toMatch(new RegExp(`:${line}:\\d+ .*limit of ${limit}\\b`));
  },
);

test.each(Object.entries(LENGTHS))('200 %s give the right value', (_, [source, result]) => {
  const text = source(200)
    .replace(/^layout.*/m, 'int u, o;')
    .replace('void main()', 'void run()');
  const shader = loadShader(`${text} int f(int x) { u = x; run(); return o; } void main() {}`, {
    stage: 'compute',
    engine: 'interpreter',
  });
  for (const u of [0, 7, 150, 999]) expect(shader.call('f', u)).toBe(result(200, u));
});

function depthOf(region: Region): number {
  let deepest = 0;
  for (let inst = region.first; inst; inst = inst.next)
    deepest = Math.max(deepest, ...inst.regions.map((inner) => 1 + depthOf(inner)));
  return deepest;
}

test('ladders within ladders do not multiply their depths', () => {
  const ladder = `${'if (u == 1) o++; else '.repeat(15)}{`;
  const { entry } = build(`#version 450\nint u, o; void main() { ${ladder.repeat(100)}${'}'.repeat(100)} }`);
  expect(depthOf(entry.body)).toBeLessThan(LIMITS.nesting);
});

test('constants over specialization constants nest as if they were written out', () => {
  const chain = (count: number, depth: number): string[] => {
    const links = Array.from(
      { length: count },
      (_, i) => `a${i + 1} = ${'a0 * ('.repeat(depth)}a${i}${')'.repeat(depth)}`,
    );
    const first = 'layout(constant_id = 0) const int a0 = 1;';
    return errorsOf(`#version 450\n${first} const int ${links}; out int o; void main() { o = a${count}; }`);
  };
  expect(chain(190, 0)).toEqual([]);
  expect(chain(3, 100)).toEqual([expect.stringContaining('limit of 200')]);
});
