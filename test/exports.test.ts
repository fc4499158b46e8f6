import { describe, expect, it } from 'vitest';
import { loadShader } from '../src/cpu/index.js';
import { type CompileOptions, compile, compileProgram } from '../src/index.js';
import { checkEachPass } from './support/run-ir.js';

const LIBRARY = `
uniform float scale;
float twice(float x) { return x + x; }
float height(vec2 p) { return twice(p.x) * scale; }
float height(float x) { return height(vec2(x)); }
float unused() { return 1.0; }`;

const SHADER = `#version 450
layout(location = 0) out vec4 color;
float pure(float x) { return x * x; }
float row() { return gl_FragCoord.y; }
void main() { color = vec4(pure(row())); }`;

function library(source: string | Uint32Array, options: CompileOptions<'ir'>): { names: string[]; code: string } {
  const { code, reflection } = compile(source, { target: 'ir', afterPass: checkEachPass, ...options });
  expect(code).not.toMatch(/^entry /m);
  expect(reflection).toMatchObject({ entryPoint: '', inputs: [], outputs: [] });
  return { names: reflection.exports ?? [], code };
}

describe('the option exports', () => {
  it('needs no main and no stage, and keeps every overload of a name', () => {
    const { names, code } = library(LIBRARY, { exports: ['height'] });
    expect(names).toEqual(['height', 'height']);
    expect(code).not.toMatch(/@unused|@twice/);
    expect(library(LIBRARY, { exports: 'all' }).names).toEqual(['twice', 'height', 'height', 'unused']);
  });

  it('takes functions out of a whole shader, in GLSL or in SPIR-V', () => {
    const { code } = compile(SHADER, { stage: 'fragment', target: 'spirv', optimize: false, debug: 'names' });
    for (const source of [SHADER, code]) expect(library(source, { exports: ['pure'] }).names).toEqual(['pure']);
  });

  it.each([
    [{ exports: ['row'] }, /shader:4:\d+: error: a library has no inputs or outputs, but 'row' uses 'gl_FragCoord'/],
    [{ exports: ['purr'] }, /no function 'purr' to export.*did you mean 'pure'/s],
    [{ exports: [] }, /no function to export/],
    [{ exports: 'pure' }, /exports must be 'all' or an array of function names/],
    [{ exports: ['pure'], target: 'spirv' }, /needs an entry point/],
  ])('refuses %j', (options, message) => {
    expect(() => compile(SHADER, { target: 'ir', ...(options as CompileOptions) })).toThrow(message);
  });

  it('is not for programs', () => {
    expect(() => compileProgram({ fragment: SHADER }, { exports: 'all' })).toThrow('a program has entry points');
  });

  it('limits what the CPU builds', () => {
    const source = `float missing();\nfloat broken() { return missing(); }${LIBRARY}`;
    const shader = loadShader(source, { exports: ['twice'] });
    expect(shader.call('twice', 4)).toBe(8);
    expect(() => shader.call('unused')).toThrow("no function 'unused'");
  });

  it('initializes the globals before any function runs, even one that an initializer calls', () => {
    const source = `
      uniform float scale;
      float twice(float x) { return x + x; }
      float amplitude = twice(scale);
      float height(float x) { return amplitude * twice(x); }`;
    const shader = loadShader(source).with({ uniforms: { scale: 1.5 } });
    expect(shader.call('height', 2)).toBe(12);
    expect(library(source, { exports: 'all' }).names).toEqual(['twice', 'height']);
  });
});
