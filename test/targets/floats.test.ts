/**
 * What WGSL and GLSL ES must spell in their own way to keep a float's value. Here the lowered IR is interpreted and the
 * text is checked for the spellings that drivers get wrong; `judges/floats.ts` runs the same cases on the drivers.
 */
import { describe, expect, it } from 'vitest';
import { type CompileOptions, compile } from '../../src/index.js';
import { wgslErrors } from '../support/dawn.js';
import { checkEachPass, interpret } from '../support/run-ir.js';
import {
  BOUND_CASE,
  computeShader,
  FLOAT_CASES,
  type FloatCase,
  fragmentShader,
  HALF_BITCAST_CASES,
  HALF_FREXP_CASE,
  MINUS_ZERO_CASES,
  NAN_CASES,
  PRECISE_CASES,
  wordsOf,
} from './float-cases.js';

const VARIANTS: CompileOptions[] = [{}, { optimize: false }, { minify: true }];

const toWgsl = (source: string | Uint32Array, options: CompileOptions = {}): string =>
  compile(source, { ...options, stage: 'compute', target: 'wgsl' }).code;
const toGlsl = (source: string, options: CompileOptions = {}): string =>
  compile(source, { ...options, stage: 'fragment', dialect: 'opengl', target: 'glsl-es' }).code;
const wgslOf = (tested: FloatCase): string[] => VARIANTS.map((options) => toWgsl(computeShader(tested), options));
const glslOf = (tested: FloatCase): string[] => VARIANTS.map((options) => toGlsl(fragmentShader(tested), options));
const withBody = (body: string, head = ''): FloatCase => ({
  name: '',
  head,
  body,
  input: [0, 0],
  results: [['0u', 0]],
});

it.each(FLOAT_CASES)('$name', async (tested) => {
  for (const options of VARIANTS) {
    let words: number[] = [];
    const code = toWgsl(computeShader(tested), {
      ...options,
      afterPass(name, module, changed) {
        checkEachPass(name, module, changed);
        if (name === 'shield-constants')
          words = interpret(module, Uint32Array.from(tested.input), tested.results.length);
      },
    });
    expect(words).toEqual(wordsOf(tested));
    expect(await wgslErrors(code)).toEqual([]);
  }
});

describe('a test for inequality', () => {
  it.each(NAN_CASES)("is never WGSL's != on floats: $name", (tested) => {
    for (const code of wgslOf(tested)) expect(code).not.toContain('!=');
  });

  it('stays != on integers', () => {
    expect(toWgsl(computeShader(withBody('o[1] = uint(i[0] != i[1]);')))).toContain('[0] != ');
  });

  it.each(VARIANTS)('of a value with itself names NaN or reads the bits, with %o', (options) => {
    const tested = withBody('vec2 v = vec2(f(0), f(1)); if (v.y != v.y) o[0] = 1u;');
    const source = { ...tested, results: [['o[0]', 0]] } satisfies FloatCase;
    expect(toWgsl(computeShader(source), options)).toContain('2139095040');
    expect(toGlsl(fragmentShader(source), options)).toContain('isnan(');
  });

  it('sees a change between two reads of one variable', () => {
    const tested = withBody('float x = f(0); o[1] = uint(x != (x = f(1), x));');
    expect(toWgsl(computeShader(tested), { optimize: false })).not.toContain('2139095040');
  });
});

describe('precise', () => {
  const FENCE = /min\((bitcast<\w+>|floatBitsToUint)\(\w+\), ?(vec\du\()?4294967294/;

  it.each(PRECISE_CASES.filter(({ body }) => !body?.includes('float16_t')))(
    'puts a fence after each rounding: $name',
    (tested) => {
      for (const code of [...wgslOf(tested), ...glslOf(tested)]) expect(code).toMatch(FENCE);
    },
  );

  it("does not leave min and max to the driver, nor SPIR-V's NMin and NMax", () => {
    const spirv = compile(computeShader(BOUND_CASE), { stage: 'compute', target: 'spirv' }).code;
    for (const code of [toWgsl(spirv), ...wgslOf(BOUND_CASE), ...glslOf(BOUND_CASE)])
      expect(code).not.toMatch(/\b(min|max|clamp|saturate)\(/);
  });

  it('rounds a 16-bit result on its bits', () => {
    const tested = withBody('precise float16_t h = float16_t(f(0)); o[1] = floatBitsToUint(float(h));');
    expect(toWgsl(computeShader(tested))).toContain('round_to_half(f32(f16(');
  });

  it('fences the operations that contribute, and no others', () => {
    const body = 'float a = f(0), b = f(1); precise float p = a * b + a; o[1] = floatBitsToUint(p * b - a);';
    const source = computeShader(withBody(body));
    const expected = /rounded\(rounded\(\w+ \* \w+\) \+ \w+\)/;
    expect(toWgsl(source).match(/rounded\(/g)).toHaveLength(3);
    expect(toWgsl(source)).toMatch(expected);
    expect(toWgsl(compile(source, { stage: 'compute', target: 'spirv' }).code)).toMatch(expected);
  });

  it.each([
    ['invariant gl_Position;', '', false],
    ['', 'if (isnan(gl_Position.x)) gl_Position.x = 0.0;', false],
    ['invariant gl_Position; precise gl_Position;', '', true],
  ])('is not implied by invariance or a test for NaN: %s %s', (head, tail, isFenced) => {
    const source = `#version 450\nlayout(location = 0) in vec4 p; ${head} void main() { gl_Position = p * p + p; ${tail} }`;
    expect(FENCE.test(compile(source, { stage: 'vertex' }).code)).toBe(isFenced);
  });
});

describe('a constant -0.0', () => {
  it.each(MINUS_ZERO_CASES)('is never a literal: $name', (tested) => {
    for (const code of [...wgslOf(tested), ...glslOf(tested)]) {
      expect(code).not.toMatch(/-0(\.0?)?h?(?![.\d])/);
      expect(code).toContain('2147483648u');
    }
  });

  it.each([
    ['-0.0', '2147483648u'],
    ['(1.0 / 0.0)', '2139095040'],
  ])('is no default of an override, nor is an infinity: %s', (value, bits) => {
    const tested = withBody('o[1] = floatBitsToUint(X * f(0));', `layout(constant_id = 0) const float X = ${value};`);
    const { code, reflection } = compile(computeShader(tested), { stage: 'compute' });
    expect(code).toContain(bits);
    expect(reflection.overrides).toMatchObject([{ name: 'X', overridable: false }]);
  });

  it('does not repeat its table at each use', () => {
    const tested = withBody('o[1] = uint(T[i[0]] + T[i[1]] + T[i[2]]);', 'const float T[] = float[](-0.0, 77.0, 1.0);');
    expect(toWgsl(computeShader(tested)).match(/77\.0/g)).toHaveLength(1);
  });
});

describe('for naga', () => {
  it('frexp takes no 16-bit floats', () => {
    for (const code of wgslOf(HALF_FREXP_CASE)) expect(code).not.toMatch(/frexp\((?!vec2f\()/);
  });

  it.each(HALF_BITCAST_CASES)('no bitcast gives or takes 16-bit floats: $name', (tested) => {
    for (const optimize of [true, false]) {
      const code = toWgsl(computeShader(tested), { optimize });
      expect(code).not.toMatch(/bitcast<(vec\dh|f16)>|bitcast<\w+>\((vec\dh|h\b|edges)/);
      expect(code).toContain('unpack2x16float(');
    }
  });
});
