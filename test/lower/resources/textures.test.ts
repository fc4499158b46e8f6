import { describe, expect, it } from 'vitest';
import type { Bindings, TextureData } from '../../../src/cpu/bindings.js';
import { drawAlike, lower } from '../../link/lowered.js';

const fragment = (declarations: string, color: string): { fragment: string } => ({
  fragment: `${declarations} layout(location = 0) out vec4 color; void main() { color = ${color}; }`,
});
const solid = (value: number): TextureData => ({ width: 1, data: Float32Array.of(value) });
const ramp = (width: number, height: number): TextureData => ({
  width,
  height,
  data: Float32Array.from({ length: width * height }, (_, i) => i),
});

function red(declarations: string, value: string, bindings: Bindings): number {
  return drawAlike(fragment(declarations, `vec4(${value})`), bindings)[0];
}

describe('samplers', () => {
  it('pass through functions', () => {
    const declarations = `uniform sampler2D a, b;
      float tap(float k, sampler2D s, float l) { return k * texture(s, vec2(0)).x + l * float(textureSize(s, 0).x); }
      float both(sampler2D s) { return tap(1.0, s, 0.0) + tap(0.0, s, 100.0); }`;
    expect(red(declarations, 'both(a) + 10.0 * both(b)', { textures: { a: solid(1), b: solid(2) } })).toBe(1121);
  });

  it('are picked from arrays and structs by any index', () => {
    const declarations = `struct Layer { float before; sampler2D maps[2]; vec2 after; }; uniform Layer layers[2]; uniform int i, j;
      float read(Layer layer, int k) { if (k > 0) layer.before += 1000.0; return layer.before + texture(layer.maps[k], vec2(0)).x + layer.after.y; }`;
    const textures = Object.fromEntries([0, 1, 2, 3].map((n) => [`layers[${n >> 1}].maps[${n & 1}]`, solid(n)]));
    const uniforms = { 'layers[1]': { before: 10, after: [0, 100] }, i: 1 };
    expect(red(declarations, 'read(layers[i], j)', { textures, uniforms })).toBe(112);
    expect(red(declarations, 'read(layers[i], j)', { textures, uniforms: { ...uniforms, j: 1 } })).toBe(1113);
    expect(red(declarations, 'texture(layers[j].maps[i], vec2(0)).x', { textures, uniforms })).toBe(1);
  });

  it('that compare make depth textures of separate ones', () => {
    const declarations = `layout(binding = 0) uniform texture2D map; layout(binding = 1) uniform samplerShadow lookup;
      layout(binding = 2) uniform sampler plain;
      float lit(texture2D t, float z) { return texture(sampler2DShadow(t, lookup), vec3(0, 0, z)); }`;
    const value = 'lit(map, 0.25) + 10.0 * lit(map, 0.75) + texture(sampler2D(map, plain), vec2(0)).x';
    expect(red(declarations, value, { textures: { map: solid(0.5) } })).toBe(1.5);
    expect(lower(fragment(declarations, `vec4(${value})`)).reflections[0].bindings).toMatchObject([
      { texture: { sampleType: 'depth' } },
      { sampler: { type: 'comparison' } },
      { sampler: { type: 'non-filtering' } },
    ]);
  });

  it('that compare make a depth texture of one that is only asked its size', () => {
    const declarations = 'layout(binding = 0) uniform texture2D map; layout(binding = 1) uniform samplerShadow lookup;';
    const [{ bindings }] = lower(
      fragment(declarations, 'textureSize(sampler2DShadow(map, lookup), 0).xyxy'),
    ).reflections;
    expect(bindings[0]).toMatchObject({ texture: { sampleType: 'depth' } });
  });
});

describe('lookups', () => {
  it.each([
    ['sampler2D', 'textureProj(s, vec3(1.25, 0.75, 2))', 6],
    ['sampler2D', 'texelFetchOffset(s, ivec2(1, 1), 0, ivec2(2, 1))', 11],
    ['sampler2D', 'textureGatherOffset(s, vec2(0.25), ivec2(two, 1))', 10],
    ['sampler2D', 'textureQueryLod(s, gl_FragCoord.xy * 2.0).y', 3],
    ['sampler2DRect', 'texture(s, vec2(3.5, 1.5))', 7],
    ['sampler2DRect', 'textureProj(s, vec3(5, 5, 2)) + float(textureSize(s).x)', 14],
    ['sampler2DShadow', 'textureProj(s, vec4(1.25, 0.75, 11, 2)) + 2.0 * textureProj(s, vec4(1.25, 0.75, 13, 2))', 1],
  ])('in a %s: %s', (type, lookup, expected) => {
    const bindings = { textures: { s: ramp(4, 4) }, uniforms: { two: 2 } };
    expect(red(`uniform ${type} s; uniform int two;`, lookup, bindings)).toBe(expected);
  });

  it('in one dimension', () => {
    const value =
      'textureProjOffset(s, vec2(0.75, 2), 2).x + 10.0 * texelFetch(s, 2, 0).x + 100.0 * float(textureSize(s, 0))';
    expect(red('uniform sampler1D s;', value, { textures: { s: ramp(4, 1) } })).toBe(423);
  });

  it('in integer textures wrap, or find their level', () => {
    const t: TextureData = { width: 2, height: 2, data: Int32Array.of(1, 2, 3, 4), mipmaps: [Int32Array.of(-9)] };
    const bindings: Bindings = { textures: { t }, samplers: { s: { wrap: 'repeat' } } };
    const declarations = 'layout(binding = 0) uniform itexture2D t; layout(binding = 1) uniform sampler s;';
    expect(red(declarations, 'texture(isampler2D(t, s), vec2(1.25, -0.25)).x', bindings)).toBe(3);
    expect(red(declarations, 'textureLod(isampler2D(t, s), vec2(0.5), 0.8).x', bindings)).toBe(-9);
  });
});
