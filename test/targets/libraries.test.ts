import { describe, expect, it } from 'vitest';
import { loadShader } from '../../src/cpu/index.js';
import { type CompileOptions, check, compile } from '../../src/index.js';
import { wgslErrors } from '../support/dawn.js';

const GLSL = `
#define PI 3.14159265
struct Ray { vec3 origin; vec3 direction; };
float wave(float x) { for (int i = 0; i < 9; i++) x = sin(x * PI); return x; }
float noise(float x) { return wave(x) + wave(-x); }
float noise(vec2 p, int n) { return wave(p.x) * wave(p.y) + float(n); }
float ripple(float x) { return wave(x) - wave(2.0 * x); }
float saturate(float x) { return clamp(x, 0.0, 1.0); }
void march(inout Ray ray, out float far) { ray.origin += ray.direction; far = length(ray.origin); }
vec4 blur(sampler2D map, vec2 uv) { return uv.x > 0.5 ? texture(map, uv) : vec4(0.0); }`;

const WGSL = `
struct Ray { origin: vec3f, direction: vec3f }
fn wave(x: f32) -> f32 { var y = x; for (var i = 0; i < 9; i++) { y = sin(y); } return y; }
fn noise(x: f32) -> f32 { return wave(x) + wave(-x); }
fn march(ray: ptr<function, Ray>) { ray.origin += ray.direction; }
fn look(map: texture_2d<f32>, soft: sampler, uv: vec2f) -> vec4f { return textureSample(map, soft, uv); }
fn twice(map: texture_2d<f32>, a: sampler, b: sampler) -> vec4f {
  return textureSample(map, a, vec2f()) + textureSample(map, b, vec2f());
}
@compute @workgroup_size(1) fn main() {}`;

const library = (
  source: string,
  exports: CompileOptions['exports'],
  options: CompileOptions<'wgsl' | 'glsl-es'> = {},
) => compile(source, { ...options, exports });

describe('a library in WGSL', () => {
  it.each([{}, { optimize: false }, { minify: true }])('has the same names with %o', async (options) => {
    const { code, reflection } = library(GLSL, ['noise', 'saturate', 'march', 'blur'], options);
    expect(reflection.exports).toEqual(['noise_f32', 'noise_vec2f_i32', 'saturate_', 'march', 'blur']);
    const caller = `
      @group(0) @binding(0) var map: texture_2d<f32>;
      @group(0) @binding(1) var soft: sampler;
      const PI = 3.0;
      fn wave() {}
      @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
        var ray = Ray(vec3f(), vec3f(1));
        var far: f32;
        march(&ray, &far);
        return blur(map, soft, uv) * saturate_(noise_f32(ray.origin.x) + noise_vec2f_i32(uv, 2));
      }`;
    expect(await wgslErrors(caller + code)).toEqual([]);
  });

  it('can be joined to another that has the same private functions, and computes what the source does', () => {
    const joined = library(GLSL, ['noise']).code + library(GLSL, ['ripple']).code;
    const [ours, source] = [loadShader(joined), loadShader(GLSL)];
    expect(ours.call('noise_vec2f_i32', [0.25, 0.5], 3)).toBeCloseTo(source.call('noise', [0.25, 0.5], 3) as number);
    expect(ours.call('ripple', 0.25)).toBeCloseTo(source.call('ripple', 0.25) as number);
  });

  it.each(['noise_vec2f_i32', 'blur'])('starts with %s if that is all it exports, as wgslFn wants', (name) => {
    const { code, reflection } = library(GLSL, [name]);
    expect(reflection.exports).toEqual([name]);
    expect(code.startsWith(`fn ${name}(`)).toBe(true);
    expect(check(code, { language: 'wgsl' })).toEqual([]);
  });

  it('from WGSL has no entry point, and keeps the structs of its signatures when minified', async () => {
    const { code, reflection } = library(WGSL, ['noise', 'march'], { minify: true });
    expect(reflection.exports).toEqual(['noise', 'march']);
    const caller = 'fn wave() {} fn main() { var ray: Ray; march(&ray); _ = noise(ray.direction.x); }';
    expect(await wgslErrors(code + caller)).toEqual([]);
  });

  it('cannot compare with a texture whose type does not say so', () => {
    const source = 'float lit(texture2D map, samplerShadow s) { return texture(sampler2DShadow(map, s), vec3(0)); }';
    expect(() => library(`#version 450\n${source}`, 'all')).toThrow(/:2:\d+: error: .*must say whether it compares/);
  });

  it('may wait at a barrier', async () => {
    const source = 'shared float sums[4]; float swap(int i) { sums[i] = 1.0; barrier(); return sums[3 - i]; }';
    const { code } = library(`#version 450\n${source}`, 'all', { stage: 'compute' });
    expect(code).toContain('workgroupBarrier()');
    expect(await wgslErrors(code)).toEqual([]);
  });
});

describe('a library in GLSL ES', () => {
  const inShader = (code: string, colour: string) =>
    check(`#version 300 es\n${code}\nout highp vec4 c; uniform sampler2D map; void main() { c = ${colour}; }`, {
      stage: 'fragment',
      dialect: 'es',
    });

  it.each([false, true])('keeps its overloads, and needs no default precision (minify: %s)', (minify) => {
    const { code } = library(GLSL, ['noise', 'march'], { target: 'glsl-es', minify });
    expect(code).not.toContain('precision');
    expect(inShader(code, 'vec4(noise(1.0), noise(vec2(1.0), 2), Ray(vec3(0), vec3(1)).origin.xy)')).toEqual([]);
  });

  it('compares with a level of a shadow array by gradients', () => {
    const source = `#version 450
      #extension GL_EXT_texture_shadow_lod : require
      float lit(sampler2DArrayShadow map, vec4 p) { return textureLod(map, p, 0.0); }`;
    expect(library(source, 'all', { target: 'glsl-es' }).code).toContain('textureGrad(map');
  });

  it('has no shared memory', () => {
    const source = 'var<workgroup> sum: f32;\nfn get_sum() -> f32 { return sum; }';
    expect(() => library(source, 'all', { language: 'wgsl', target: 'glsl-es' })).toThrow(/:2:\d+: error: .*workgroup/);
  });

  it('renames an overload that would have the parameters of another', () => {
    const source = `#version 450
      #extension GL_EXT_shader_explicit_arithmetic_types : require
      float f(float16_t x) { return 1.0; } float f(float x) { return 2.0; } float f(double x) { return 3.0; }`;
    const { code, reflection } = library(source, 'all', { target: 'glsl-es' });
    expect(reflection.exports).toEqual(['f_f16', 'f', 'f']);
    expect(inShader(code, 'vec4(f_f16(1.0), f(1.0), f(uvec2(1)), 0)')).toEqual([]);
  });

  it('takes a texture and its sampler as one', () => {
    const { code } = library(WGSL, ['look'], { target: 'glsl-es' });
    expect(inShader(code, 'look(map, vec2(0.5))')).toEqual([]);
    expect(() => library(WGSL, ['twice'], { target: 'glsl-es' })).toThrow(/:8:\d+: error: .*has its own sampler/);
  });
});

describe.each(['wgsl', 'glsl-es'] as const)('a library for %s', (target) => {
  const compiled = (source: string, options: CompileOptions<typeof target> = {}) =>
    library(`#version 450\n${source}`, 'all', { target, ...options });

  it('looks a rectangle texture up by texels', () => {
    const { code } = compiled('vec4 look(sampler2DRect map, vec2 p) { return texture(map, p); }');
    expect(code).toMatch(/p \/ vec2f?\(.*(textureDimensions|textureSize)\(map/);
  });

  it('takes a 1D texture and a texel buffer as 2D textures', () => {
    const { code } = compiled('vec4 f(sampler1D a, samplerBuffer b) { return texture(a, 0.5) + texelFetch(b, 9); }');
    const shader = target === 'wgsl' ? code : `#version 300 es\n${code}\nvoid main() {}`;
    expect(code.match(/texture_2d|sampler2D/g)).toHaveLength(2);
    expect(check(shader, target === 'wgsl' ? { language: 'wgsl' } : { stage: 'fragment' })).toEqual([]);
  });

  it('turns its derivatives over with flipY', () => {
    const { code } = compiled('float slope(float x) { return dFdy(x); }', { flipY: 'fragCoord' });
    expect(code).toMatch(/return -(dpdy|dFdy)\(x\)/);
  });

  it.each([
    'writeonly image2D a',
    'sampler2DMSArray a',
    'atomic_uint a',
    'sampler2DRect a[2]',
    target === 'wgsl' ? 'sampler2D a[2]' : 'samplerCubeArray a',
  ])('refuses the parameter %s at its line', (parameter) => {
    expect(() => compiled(`void f(${parameter}) {}`)).toThrow(/:2:\d+: error: .*cannot be passed .* 'a'/);
  });
});

describe("what a library cannot know of its caller's shader", () => {
  const glsl = (source: string, options: CompileOptions<'wgsl' | 'glsl-es'>) =>
    library(`#version 450\n${source}`, 'all', options);

  it('may be a buffer that its barrier orders', () => {
    const { code } = glsl('void sync() { memoryBarrierBuffer(); barrier(); }', { stage: 'compute' });
    expect(code).toContain('storageBarrier()');
    expect(code).not.toContain('textureBarrier()');
  });

  it('is the index that a clustered operation needs', () => {
    const source = `#extension GL_KHR_shader_subgroup_clustered : require
      uint sum(uint x) { return subgroupClusteredAdd(x, 4); }`;
    expect(() => glsl(source, {})).toThrow(/:3:\d+: error: a library has no inputs/);
  });

  it('is the number of levels of a texture, in GLSL ES', () => {
    const source = 'int count(sampler2D map) { return textureQueryLevels(map); }';
    expect(() => glsl(source, { target: 'glsl-es' })).toThrow(/:2:\d+: error: .*cannot count the levels/);
  });

  it('is its end, so that a function in GLSL ES discards at its own, after its derivatives', () => {
    const source = 'fn cut(x: f32) { if x < 0 { discard; } } fn slope(x: f32) -> f32 { cut(x); return dpdx(x); }';
    const { code } = library(source, 'all', { language: 'wgsl', target: 'glsl-es', optimize: false });
    expect(code.slice(code.indexOf('float slope')).match(/cut\(|dFdx|discard/g)).toEqual(['dFdx', 'discard']);
  });
});
