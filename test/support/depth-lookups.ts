/** Lookups in mipmapped depth textures, as shaders that draw the number of the level that they read. */
import type { TextureData } from '../../src/cpu/bindings.js';

export type Shape = '2D' | '2DArray' | 'Cube';

/** In `call`, `S` is the sampler and `R` the depth to compare with. A pixel is one texel of level 0 in `p` and in `d`. */
export type Lookup = readonly [shape: Shape, call: string, level: number];

export const PLAIN_READS: readonly Lookup[] = [
  ['2D', 'texture(S, p, two)', 2],
  ['2D', 'texture(S, p * 8.0, -two)', 1],
  ['2D', 'textureOffset(S, p, ivec2(1), 1.2)', 1],
  ['2D', 'textureProj(S, vec3(p * 8.0, 2), 1.0)', 3],
  ['2D', 'textureGrad(S, p, vec2(0.125, 0), vec2(0, 0.5))', 2],
  ['2D', 'textureGrad(S, p, vec2(100), vec2(0))', 4],
  ['2D', 'textureGrad(S, p, vec2(two - 2.0), vec2(0))', 0],
  ['2D', 'textureLod(S, p, two + 0.7)', 3],
  ['2DArray', 'texture(S, vec3(p, 1), 3.0)', 3],
  ['2DArray', 'textureGradOffset(S, vec3(p, 1), vec2(0.125, 0), vec2(0), ivec2(1))', 1],
  ['Cube', 'texture(S, d, two)', 2],
  ['Cube', 'textureGrad(S, vec3(-0.5, 0.5, -4), vec3(4, 0, 0), vec3(0, 1, 0))', 3],
  ['Cube', 'textureGrad(S, vec3(0, 4, 3), vec3(0), vec3(0, 2.7, 0))', 2],
];

/** WGSL can only compare at level 0 in place of these. */
export const COMPARISONS: readonly Lookup[] = [
  ['2D', 'texture(S, vec3(p, R), two)', 2],
  ['2D', 'textureLod(S, vec3(p, R), 1.0)', 1],
  ['2D', 'textureGrad(S, vec3(p, R), vec2(0.5, 0), vec2(0))', 3],
  ['2DArray', 'texture(S, vec4(p, 1, R), two)', 2],
  ['2DArray', 'textureLod(S, vec4(p, 1, R), two)', 2],
  ['2DArray', 'textureLodOffset(S, vec4(p, 1, R), 3.0, ivec2(1))', 3],
  ['Cube', 'texture(S, vec4(d, R), two)', 2],
  ['Cube', 'textureLod(S, vec4(d, R), two)', 2],
  ['Cube', 'textureLod(S, vec4(0.1, -7, 0.2, R), 3.0)', 3],
  ['Cube', 'textureLod(S, vec4(0.01, 0.02, 0.25, R), 1.0)', 1],
];

export const EXACT_COMPARISONS: readonly Lookup[] = [
  ['2D', 'texture(S, vec3(p * 4.0, R), 0.0)', 2],
  ['2D', 'textureLod(S, vec3(p * 4.0, R), -1.0)', 0],
  ['2DArray', 'textureGrad(S, vec4(p * 4.0, 1, R), vec2(0), vec2(0))', 0],
  ['Cube', 'textureLod(S, vec4(d, R), 0.0)', 0],
];

export const LEVELS = 5;
export const depthAt = (level: number): number => (level + 1) / 8;
export const compares = ([, call]: Lookup): boolean => call.includes('R');

/** The line of `shaderFor` that has the lookup. */
export const LOOKUP_LINE = 9;

/** The texture is always compared with too, so that it is a depth texture. The first pixel's `x` is 0.5. */
export function shaderFor(lookup: Lookup): string {
  const [shape, call] = lookup;
  const shadow = `sampler${shape}Shadow(map, comparing)`;
  const read = call.replace('S', compares(lookup) ? shadow : `sampler${shape}(map, plain)`);
  return `#version 450
    #extension GL_EXT_texture_shadow_lod : require
    layout(binding = 0) uniform texture${shape} map;
    layout(binding = 1) uniform samplerShadow comparing;
    layout(binding = 2) uniform sampler plain;
    layout(location = 0) out vec4 color;
    float lookUp(float R) {
      vec2 p = gl_FragCoord.xy / vec2(16, 8); vec3 d = vec3(2, gl_FragCoord.xy / 4.0); float two = ceil(p.x) + 1.0;
      return vec4(${read}).x;
    }
    void main() {
      float level = ${compares(lookup) ? 'lookUp(0.2) + lookUp(0.3) + lookUp(0.45) + lookUp(0.55)' : 'lookUp(0.0) * 8.0 - 1.0'};
      color = vec4(round(level), texture(${shadow}, vec${shape === '2D' ? 3 : 4}(1)), 0, 0) / 255.0;
    }`;
}

export function sizeOf(shape: Shape, level = 0): { width: number; height: number; depth: number } {
  const height = Math.max(1, (shape === 'Cube' ? 16 : 8) >> level);
  return { width: 16 >> level, height, depth: { '2D': 1, '2DArray': 2, Cube: 6 }[shape] };
}

export function depthTexture(shape: Shape): TextureData {
  const [data, ...mipmaps] = Array.from({ length: LEVELS }, (_, level) => {
    const { width, height, depth } = sizeOf(shape, level);
    return new Float32Array(width * height * depth).fill(depthAt(level));
  });
  return { ...sizeOf(shape), data, mipmaps };
}
