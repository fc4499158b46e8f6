import { describe, expect, it } from 'vitest';
import { loadShader, type RenderOptions } from '../../../src/cpu/index.js';
import { compile } from '../../../src/index.js';
import { asFloats, compute, draw, drawAlike, QUAD } from '../../link/lowered.js';
import { wgslErrors } from '../../support/dawn.js';
import { errorsOf, folded } from './front-end.js';

const SHADER4 = '#version 120\n#extension GL_EXT_gpu_shader4 : require\n';

describe('EXT_gpu_shader4', () => {
  const vertex = `${SHADER4}attribute vec4 position; flat varying unsigned int id; noperspective centroid varying float t;
    void main() { gl_Position = position; id = unsigned int(gl_InstanceID) + 0xf0u; t = 0.25; }`;
  const shade = (declarations: string, value: string, options: Partial<RenderOptions> = {}): number[] => {
    const fragment = `${SHADER4}flat varying unsigned int id; noperspective centroid varying float t;
      varying out vec4 color; ${declarations} void main() { color = vec4(${value}); }`;
    return drawAlike({ vertex, fragment }, { attributes: { position: QUAD }, ...options });
  };

  it('has unsigned integers, bitwise operators and the functions of integers', () => {
    const twice = 'unsigned int twice(const unsigned int x) { unsigned int y[1]; y[0] = x << 1; return y[0]; }';
    expect(shade(twice, 'twice(id), ~id >> 24, id % 7u, (uvec2(id, 1) ^ 0x11u).x')).toEqual([480, 255, 2, 225]);
    expect(shade('', 'abs(-int(id)), clamp(id, 1u, 9u), truncate(t - 2.0), round(t + 2.5)')).toEqual([240, 9, -1, 3]);
  });

  it('looks textures up by the functions that name their shape', () => {
    const data = Float32Array.from({ length: 32 }, (_, i) => i >> 2);
    const textures = { map: { width: 4, height: 2, data } };
    const map = 'uniform sampler2D map; const vec2 first = vec2(0.125, 0.25);';
    const fetches = 'texelFetch2D(map, ivec2(1), 0).x, texelFetch2DOffset(map, ivec2(1), 0, ivec2(2, -1)).x';
    expect(shade(map, `${fetches}, textureSize2D(map, 0)`, { textures })).toEqual([5, 3, 4, 2]);
    const lookups = `texture2DOffset(map, first, ivec2(1, 0)).x, texture2DLodOffset(map, first, 0.0, ivec2(2, 1)).x,
      texture2DGrad(map, first + 0.5, vec2(0), vec2(0)).x,
      texture2DProjGradOffset(map, 2.0 * vec3(first, 1), vec2(0), vec2(0), ivec2(3, 1)).x`;
    expect(shade(map, lookups, { textures })).toEqual([1, 6, 6, 7]);
  });

  it.each([
    ['isampler2D', 'ivec4 v = texture2DLod(s, vec2(0), 1.0)'],
    ['usampler3D', 'uvec4 v = texture3DProjOffset(s, vec4(1), ivec3(1), 0.5)'],
    ['usamplerCube', 'uvec4 v = textureCubeGrad(s, vec3(1), vec3(0), vec3(0))'],
    ['isampler2DRect', 'ivec4 v = texelFetch2DRectOffset(s, textureSize2DRect(s) - textureSize2DRect(s, 0), ivec2(1))'],
    ['usampler1DArray', 'uvec4 v = texelFetch1DArray(s, textureSize1DArray(s, 0), 0)'],
    ['isamplerBuffer', 'ivec4 v = texelFetchBuffer(s, textureSizeBuffer(s) - 1)'],
    ['samplerCubeShadow', 'vec4 v = shadowCube(s, vec4(1)) + shadowCubeGrad(s, vec4(1), vec3(0), vec3(0))'],
    ['sampler2DArrayShadow', 'vec4 v = shadow2DArrayGradOffset(s, vec4(1), vec2(0), vec2(0), ivec2(1))'],
    ['sampler1DShadow', 'vec4 v = shadow1DProjLodOffset(s, vec4(1), 0.0, 1)'],
    ['sampler2D', 'int v = gl_PrimitiveID'],
  ])('has %s with %s', (type, statement) => {
    const body = `uniform ${type} s; void main() { ${statement}; }`;
    expect(errorsOf(SHADER4 + body)).toEqual([]);
    expect(errorsOf(`#version 120\n${body}`)).not.toEqual([]);
  });

  it.each([
    ['unsigned x;', /expected 'int'/],
    ['varying int i;', /cannot be interpolated/],
    ['uniform sampler3D s; vec4 f() { return texelFetch2D(s, ivec3(0), 0); }', /no function matches/],
  ])('refuses %s', (text, message) => {
    expect(errorsOf(`${SHADER4}${text} void main() {}`).join()).toMatch(message);
  });
});

describe('AMD_shader_trinary_minmax', () => {
  const extension = '#extension GL_AMD_shader_trinary_minmax : require\n';

  it('orders three numbers in whatever order they come', () => {
    const source = `#version 450\n${extension}layout(local_size_x = 6) in; buffer Out { vec4 results[6]; };
      void main() {
        uint i = gl_LocalInvocationIndex, a = i / 2u, b = (a + 1u + i % 2u) % 3u;
        uvec3 u = uvec3(a, b, 3u - a - b);
        vec3 f = vec3(u) - 1.5;
        ivec3 s = ivec3(u) - 2;
        results[i] = vec4(min3(f.x, f.y, f.z), mid3(f.xx, f.yy, f.zz).y, mid3(s.x, s.y, s.z), max3(u.x, u.y, u.z));
      }`;
    expect(asFloats(compute(source, 24))).toEqual(new Array(6).fill([-1.5, -0.5, -1, 2]).flat());
  });

  it('folds, and leaves the names to a shader that does not enable it', () => {
    expect(folded('int', 'mid3(7, -2, 3)', extension)).toBe(3);
    expect(
      errorsOf('#version 330\nfloat max3(vec3 v) { return v.x; } void main() { float mid3 = max3(vec3(1)); }'),
    ).toEqual([]);
  });
});

describe('ARB_shader_ballot', () => {
  const source = `#version 450
    #extension GL_ARB_shader_ballot : require
    #extension GL_ARB_gpu_shader_int64 : require
    layout(local_size_x = 128) in;
    struct Result { uint64_t ballot, below, from; uint place, size, first, third; };
    layout(binding = 0) buffer Out { Result results[128]; };
    uint place() { return gl_SubGroupInvocationARB; }
    void main() {
      uint i = gl_LocalInvocationIndex;
      if (gl_SubGroupInvocationARB == 0u) return;
      results[i] = Result(ballotARB(i % 3u == 0u), gl_SubGroupLtMaskARB, gl_SubGroupGeMaskARB,
        place(), gl_SubGroupSizeARB, readFirstInvocationARB(i), readInvocationARB(i, 2u));
    }`;

  it.each([4, 32, 64, 128])('counts every invocation where subgroups have %d', async (subgroupSize) => {
    const Out = new Uint32Array(128 * 10);
    await loadShader(source, { stage: 'compute', engine: 'interpreter', subgroupSize }).dispatch([1], {
      buffers: { Out },
    });
    const size = Math.min(subgroupSize, 64);
    for (let i = 0; i < 128; i++) {
      const place = i % size;
      if (place === 0) continue;
      const start = i - place;
      const mask = (test: (lane: number) => boolean): bigint =>
        BigInt(`0b${Array.from({ length: size }, (_, k) => Number(test(size - 1 - k))).join('')}`);
      const masks = [mask((k) => k > 0 && (start + k) % 3 === 0), mask((k) => k < place), mask((k) => k >= place)];
      expect([...new BigUint64Array(Out.buffer, 40 * i, 3)]).toEqual(masks);
      expect([...Out.subarray(10 * i + 6, 10 * i + 10)]).toEqual([place, size, start + 1, start + 2]);
    }
  });

  it('gives valid WGSL', async () => {
    expect(await wgslErrors(compile(source, { stage: 'compute' }).code)).toEqual([]);
  });
});

describe("ANGLE's draw parameters", () => {
  it.each([
    ['100', 'attribute vec4 position; varying vec4 v;', 'varying highp vec4 v; void main() { gl_FragColor = v; }'],
    ['300 es', 'in vec4 position; out vec4 v;', 'in highp vec4 v; out highp vec4 color; void main() { color = v; }'],
  ])('are uniforms on WebGPU, in version %s', (version, declarations, rest) => {
    const vertex = `#version ${version}
      #extension GL_ANGLE_multi_draw : require
      #extension GL_ANGLE_base_vertex_base_instance : require
      ${declarations} void main() { gl_Position = position; v = vec4(gl_DrawID, gl_BaseVertex, gl_BaseInstance, 1); }`;
    const uniforms = { gl_DrawID: 2, gl_BaseVertex: 3, gl_BaseInstance: 5 };
    const fragment = `#version ${version}\n${rest}`;
    expect(draw({ vertex, fragment }, { attributes: { position: QUAD }, uniforms })).toEqual([[2, 3, 5, 1]]);
  });
});

describe('gl_NumSamples', () => {
  it('is 1 until it is set', () => {
    const fragment = '#version 400\nout vec4 color; void main() { color = vec4(gl_NumSamples); }';
    expect(draw({ fragment })).toEqual([[1, 1, 1, 1]]);
  });
});
