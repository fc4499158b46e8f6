/** The entries for one translation, and `warmUp`. */
import { expect, test } from 'vitest';
import { TYPICAL_GLSL, TYPICAL_WGSL } from '../src/driver/typical-shaders.js';
import { compile, compileProgram, warmUp } from '../src/index.js';
import * as glslToWgsl from '../src/translators/glsl-to-wgsl.js';
import * as spirvToWgsl from '../src/translators/spirv-to-wgsl.js';
import * as wgslToGlsl from '../src/translators/wgsl-to-glsl.js';
import * as wgslToWgsl from '../src/translators/wgsl-to-wgsl.js';
import * as webgpu from '../src/webgpu/index.js';

const { vertex, fragment } = compileProgram(TYPICAL_GLSL, { target: 'spirv' });
const SPIRV = { vertex: vertex.code, fragment: fragment.code };
const WGSL = { vertex: TYPICAL_WGSL, fragment: TYPICAL_WGSL };

test.each([
  ['glsl-to-wgsl', glslToWgsl, TYPICAL_GLSL, 'wgsl'],
  ['spirv-to-wgsl', spirvToWgsl, SPIRV, 'wgsl'],
  ['wgsl-to-wgsl', wgslToWgsl, WGSL, 'wgsl'],
  ['wgsl-to-glsl', wgslToGlsl, WGSL, 'glsl-es'],
])('tepui/%s gives what tepui gives', (_, entry, sources, target) => {
  for (const options of [{}, { optimize: false }, { minify: true, sourceMap: true }]) {
    expect(entry.compileProgram(sources, options)).toEqual(compileProgram(sources, { ...options, target }));
    const one = { ...options, stage: 'fragment' };
    expect(entry.compile(sources.fragment, one)).toEqual(compile(sources.fragment, { ...one, target }));
  }
});

test('such an entry says what it does not take', () => {
  expect(() => glslToWgsl.compile(SPIRV.vertex)).toThrow(
    "takes only GLSL text: for anything else, import compile from 'tepui'",
  );
  expect(() => spirvToWgsl.compileProgram(WGSL)).toThrow('takes only SPIR-V');
  expect(() => wgslToGlsl.compile(TYPICAL_WGSL, { target: 'spirv' })).toThrow("compile has no option 'target'");
  expect(() => wgslToWgsl.compile(TYPICAL_GLSL.vertex)).toThrow(wgslToWgsl.CompileError);
});

test('warmUp works for every translation, and changes no later result', () => {
  const before = compileProgram(TYPICAL_GLSL);
  for (const language of ['glsl', 'wgsl', 'spirv'])
    for (const target of ['wgsl', 'glsl-es', 'spirv']) warmUp({ language, target });
  for (const entry of [webgpu, glslToWgsl, wgslToWgsl, wgslToGlsl]) entry.warmUp();
  expect(compileProgram(TYPICAL_GLSL)).toEqual(before);
  expect(() => warmUp({ language: 'hlsl' })).toThrow("unknown language 'hlsl'");
});
