/** How the driver tells the language of a source, checks it, and picks its entry points. */
import { describe, expect, it } from 'vitest';
import { languageOf } from '../src/driver/language.js';
import { check, compile, compileProgram } from '../src/index.js';

it.each([
  ['wgsl', '@fragment fn main() {}'],
  ['wgsl', '\uFEFF// void main() {}\r\n/* #version 450 */ enable f16;'],
  ['wgsl', 'struct Light { color: vec3f }'],
  ['wgsl', 'const größe=2;'],
  ['wgsl', '/* a /* nested */ comment */ fn f() {}'],
  ['wgsl', 'fun f() {}\nfn g() {}'],
  ['glsl', '// fn main() {}\n#version 450\n'],
  ['glsl', 'struct Light { vec3 color; };'],
  ['glsl', 'const float size = 2.0;'],
  ['glsl', 'varying vec2 uv; // fn f()\nvoid main() {}'],
])('takes for %s the text %j', (language, text) => {
  expect(languageOf({ name: 'shader', text })).toBe(language);
});

it('goes by the option before the extension, and by the extension before the text', () => {
  expect(languageOf({ name: 'water.frag.WGSL', text: '' })).toBe('wgsl');
  expect(languageOf({ name: 'water.frag', text: 'fn f() {}' })).toBe('glsl');
  expect(languageOf({ name: 'water.wgsl', text: '' }, 'glsl')).toBe('glsl');
});

describe('check', () => {
  it('returns the errors of each language, and does not throw them', () => {
    expect(check('fn f() {\n  let x = y;\n  z();\n}').map(({ line }) => line)).toEqual([2, 3]);
    expect(check('void f() { y; }', { stage: 'fragment' })).toMatchObject([{ severity: 'error', line: 1 }]);
    expect(check(new Uint32Array(5))).toMatchObject([{ severity: 'error' }]);
  });

  it('asks nothing of a target or of entry points', () => {
    const geometry = '#version 450\nlayout(points) in; layout(points, max_vertices = 1) out; void main() {}';
    expect(check(geometry, { stage: 'geometry' })).toEqual([]);
    expect(check('', { language: 'wgsl' })).toEqual([]);
  });

  it('throws for options that make no sense', () => {
    expect(() => check('void main() {}')).toThrow('GLSL does not say its stage');
    expect(() => check('', { langauge: 'wgsl' } as object)).toThrow("did you mean 'language'?");
  });
});

describe('a WGSL module with several entry points', () => {
  const text = `diagnostic(off, no_such_rule);
    @vertex fn place() -> @builtin(position) vec4f { return vec4f(); }
    @fragment fn red() -> @location(0) vec4f { return vec4(1, 0, 0, 1); }
    @fragment fn blue() -> @location(0) vec4f { return vec4(0, 0, 1, 1); }`;

  it('keeps all of them in WGSL, unless one is chosen', () => {
    expect(compile(text).code.match(/fn \w+/g)).toEqual(['fn place', 'fn red', 'fn blue']);
    expect(compile(text, { entryPoint: 'red' }).code.match(/fn \w+/g)).toEqual(['fn red']);
  });

  it('needs a choice for another target', () => {
    expect(() => compile(text, { target: 'spirv' })).toThrow("'place' (vertex), 'red' (fragment), 'blue' (fragment)");
    expect(compile(text, { target: 'spirv', stage: 'vertex' }).reflection.entryPoint).toBe('place');
  });

  it.each(['wgsl', 'glsl-es', 'spirv'] as const)('serves both stages of a program for %s, and warns once', (target) => {
    const program = compileProgram({ vertex: text, fragment: { text, entryPoint: 'blue' } }, { target });
    expect([program.vertex.reflection.stage, program.fragment.reflection.stage]).toEqual(['vertex', 'fragment']);
    expect(program.diagnostics).toHaveLength(1);
  });
});
