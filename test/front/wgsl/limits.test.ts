/** `judges/limits.ts` has the larger sizes, and the time and memory that they take. */
import { expect, test } from 'vitest';
import { loadShader } from '../../../src/cpu/index.js';
import { check, compile } from '../../../src/index.js';
import { LIMITS } from '../../../src/source/limits.js';
import { LENGTHS } from '../../support/large-inputs.js';
import { WGSL_EXCESSES, WGSL_LENGTHS } from '../../support/large-wgsl.js';
import { repeat } from '../../support/repeat.js';

const SLOW: number[] = [LIMITS.tokens, LIMITS.staticUses];

test.each(WGSL_EXCESSES.filter(([name, limit]) => !SLOW.includes(limit) && !name.endsWith('to clear')))(
  '%s: the error names the limit and the line',
  (_, limit, line, source) => {
    const expected = new RegExp(`^shader:${line}:\\d+: .*limit of ${limit}\\b`);
    expect(() => compile(source(), { language: 'wgsl' })).toThrow(expected);
  },
);

test('a far location is past the limit, except in WGSL output, which leaves it to the device', () => {
  const source = '@fragment fn main() -> @location(1 << 30) f32 { return 1; }';
  expect(() => compile(source, { target: 'spirv' })).toThrow(`limit of ${LIMITS.location}`);
  expect(compile(source).code).toContain('@location(1073741824)');
});

test.each(Object.entries(WGSL_LENGTHS))('60 %s give the right value', (unit, source) => {
  const shader = loadShader(source(60), { language: 'wgsl', engine: 'interpreter' });
  for (const u of [0, 7, 45, 999]) expect(shader.call('f', u)).toBe(LENGTHS[unit][1](60, u));
});

test('long chains need no stack', () => {
  const count = 15_000;
  const constants = `${repeat(count, (i) => `const c${i} = c${i + 1};`)} const c${count} = 1;`;
  expect(check(`${constants} const_assert ${'c0 + '.repeat(count)}0 == ${count};`, { language: 'wgsl' })).toEqual([]);
});

test("an attribute's number that no i32 holds stays valid in the output", () => {
  const source = `struct S { @size(3000000000u) a: f32 } @group(4000000000u) @binding(0) var<storage> s: S;
    @fragment fn main() -> @location(0) f32 { return s.a; }`;
  for (const minify of [false, true]) expect(check(compile(source, { minify }).code)).toEqual([]);
});
