/** The default optimizations may change rounding, but not what a NaN, an infinity or the sign of a zero does. */
import { describe, expect, it } from 'vitest';
import { type LoadOptions, loadShader } from '../../src/cpu/index.js';
import { compile } from '../../src/index.js';
import { RISKY_EXPRESSIONS, SPECIAL_PAIRS } from '../support/special-floats.js';

const COUNT = SPECIAL_PAIRS.length / 2;

const shader = (expression: string, statements = ''): string => `#version 450
  layout(local_size_x = ${COUNT}) in;
  layout(binding = 0) buffer In { vec2 pairs[]; };
  layout(binding = 1) buffer Out { float results[]; };
  void main() {
    float x = pairs[gl_LocalInvocationIndex].x, y = pairs[gl_LocalInvocationIndex].y;
    ${statements}
    results[gl_LocalInvocationIndex] = ${expression};
  }`;

async function run(source: string | Uint32Array, options: LoadOptions): Promise<number[]> {
  const results = new Float32Array(COUNT);
  await loadShader(source, { stage: 'compute', ...options }).dispatch([1, 1, 1], {
    buffers: { 0: SPECIAL_PAIRS, 1: results },
  });
  return [...results];
}

async function expectSameResults(source: string): Promise<void> {
  const expected = await run(source, { engine: 'interpreter', optimize: false });
  expect(await run(source, { engine: 'interpreter' })).toEqual(expected);
  expect(await run(source, { engine: 'simd' })).toEqual(expected);
  // Only SPIR-V gets the rules that make `fma`.
  const { code } = compile(source, { stage: 'compute', target: 'spirv' });
  expect(await run(code, { engine: 'interpreter', optimize: false })).toEqual(expected);
}

/** With `x` and `y` in place of the loads that they are printed as. */
function wgsl(expression: string, statements = ''): string {
  const { code } = compile(shader(expression, statements), { stage: 'compute' });
  return code.replaceAll('in.pairs[localInvocationIndex].', '');
}

it.each([
  ...RISKY_EXPRESSIONS,
  'min(x, y)',
  'max(x, 0.0)',
  'max(0.0, x)',
  'clamp(x, 0.0, 1.0)',
  'reflect(x, y)',
  'normalize(x)',
])('%s gives what it gives unoptimized', (expression) => expectSameResults(shader(expression)));

it.each([
  [
    'a loop',
    'float z = 1.0, w = 0.0; for (int i = 0; i < int(pairs[5].y) + 2; i++) { w = 1.0 / z; z = -(x - y); }',
    'w',
  ],
  ['a branch', 'float z = 1.0; if (y < 0.75) { results[gl_LocalInvocationIndex] = y; z = -(x - y); }', '1.0 / z'],
  ['an equal value', 'float z = 0.0; if (y < 0.75) z = abs(-(x - y)) > 9.0 ? 1.0 : 1.0 / -(x - y);', 'z'],
])('the sign of a zero is followed through %s', (_, statements, expression) =>
  expectSameResults(shader(expression, statements)),
);

describe('x86 picks by the order of the operands, so', () => {
  it('min(x, y) is not min(y, x)', () => {
    expect(wgsl('min(x, y) - min(y, x)')).toContain('min(x, y) - min(y, x)');
  });

  it.each(['min(2.0, min(1.0, x))', 'min(max(x, 0.0), 1.0)', 'x - floor(x)'])('%s stays', (expression) => {
    expect(wgsl(expression)).toContain(expression);
  });

  it('a test for a NaN does not change the min that it tests', () => {
    expect(wgsl('float(isnan(min(1.0, x)))')).toContain('(min(1.0, x))');
  });

  it('components with opposite orders do not become one vector operation', () => {
    expect(wgsl('0.0', 'vec2 v = pairs[1]; pairs[0] = vec2(min(v.x, 1.0), min(2.0, v.y));')).toContain('min(2.0, ');
  });
});

it.each([
  ['abs(x + 0.0)', 'abs(x)'],
  ['-(x - y) + 1.0', 'y - x + 1.0'],
  ['float(0.0 - x < y)', '-x < y'],
  ['x * x + 0.0', '= x * x;'],
  ['step(x, y) * 0.0', '= 0.0;'],
  ['min(1.0, max(0.0, step(x, y) + step(y, x) - 0.5))', 'saturate('],
])('%s is still simplified', (expression, simplified) => {
  expect(wgsl(expression)).toContain(simplified);
});
