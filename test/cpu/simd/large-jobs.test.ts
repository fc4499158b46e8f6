/** The kernels for large jobs run several quads at once and inline calls. They must give what the quick ones give. */
import { describe, expect, it } from 'vitest';
import { loadShader } from '../../../src/cpu/index.js';
import { compute, ramp } from './compare.js';

const LARGE = 2 ** 16;
const DECLARATIONS = `
  layout(binding = 0) buffer Results { uint results[]; };
  shared uint tile[64];
  uint twice(inout uint x, uint n) { uint a[5]; for (uint i = 0; i < 5; i++) a[i] = x + i; if (n == 3) return 7; x += 2; return a[n % 5]; }`;

describe('a large dispatch', () => {
  it.each([
    ['64', 'while (x > 1) x = x % 2 == 0 ? x / 2 : x % 7 == 0 ? 1 : x - 1; x += twice(x, i) + twice(x, x);'],
    ['8', 'for (uint k = 0; k < i; k++) { if (k == x % 5) break; x += twice(x, k); }'],
    ['4, local_size_y = 4', 'if (id.y == 0) tile[id.x] = x; barrier(); x = tile[3 - id.x] + id.y;'],
    ['4, local_size_y = 8', 'if (id.y == 1) tile[id.y] = 9; barrier(); x = tile[1] + gl_SubgroupID;'],
    [
      '32, local_size_y = 2',
      'tile[i] = x; for (uint s = 32; s > 0; s /= 2) { barrier(); if (i < s) tile[i] += tile[i + s]; } barrier(); x = tile[id.y];',
    ],
    ['16', 'atomicAdd(tile[i % 3], x); barrier(); x = tile[i % 4];'],
    ['16', 'x = subgroupAdd(x) + subgroupBallot(x % 3 == 0).x;'],
  ])('agrees with a small one, in workgroups of %s: %s', async (size, body) => {
    const invocations = size.match(/\d+/g)?.reduce((product, side) => product * Number(side), 1) as number;
    const source = `layout(local_size_x = ${size}) in; ${DECLARATIONS}
      void main() {
        uvec3 id = gl_LocalInvocationID;
        uint i = gl_LocalInvocationIndex, at = ${invocations} * gl_WorkGroupID.x + i, x = results[at];
        ${body}
        results[at] = x;
      }`;
    const shader = compute(source);
    const run = async (count: number): Promise<Uint32Array> => {
      // The buffer ends in the middle of a quad.
      const results = ramp(250, (i) => 3 * i + 1);
      await shader.dispatch([count / invocations], { buffers: { 0: results } });
      return results;
    };
    const small = await run(256);
    expect(small).not.toEqual(ramp(250, (i) => 3 * i + 1));
    expect(await run(LARGE)).toEqual(small);
  });

  it('names the invocation that does not end', async () => {
    const source = `layout(local_size_x = 16) in; layout(binding = 0) buffer Results { uint results[]; };
      void main() { while (gl_GlobalInvocationID.x == 29) results[0]++; }`;
    const run = compute(source, { maxSteps: 1e5 }).dispatch([LARGE / 16], { buffers: { 0: ramp(1) } });
    await expect(run).rejects.toThrow('invocation (29, 0, 0)');
  });
});

describe('a large picture', () => {
  const vertex = `#version 450
    in vec3 position; uniform float scale; out vec2 uv; flat out int corner;
    void main() { uv = position.xy / 9; corner = gl_VertexID; gl_Position = vec4(position.xy * scale - 1, position.z, 1); }`;
  const fragment = `#version 450
    in vec2 uv; flat in int corner; uniform sampler2D map; out vec4 color;
    vec4 lookUp(vec2 at) { if (at.x > 2.5 && at.y > 2) discard; return texture(map, at); }
    void main() { color = lookUp(uv) + lookUp(uv.yx * 3) + vec4(dFdx(uv.x * uv.y), corner, 0, 0); }`;
  const position = [1, 2, 0.5, 31, 5, -0.5, 7, 30, 0, 30, 29, 0, 2, 9, 0.2, 21, 0, 0.1];
  // The first triangle is drawn again at the same depth.
  position.push(...position.slice(0, 9));
  const map = {
    ...{
      width: 2,
      height: 2,
      data: Uint8Array.from(ramp(16, (i) => 15 * i)),
      mipmaps: [Uint8Array.of(9, 99, 199, 255)],
    },
    sampler: { magFilter: 'linear', minFilter: 'linear', mipmapFilter: 'linear', wrap: 'repeat' },
  } as const;

  const blended = { fragment, blend: { color: { dstFactor: 'one' } }, depthTest: 'less' } as const;
  // With no discard or blending, a costly shader runs only for the fragments that end up visible.
  const opaque = { fragment: fragment.replace('discard', 'at = sin(at) + cos(at.yx) + tan(at)') };

  // A cheap shader runs one quad more at a time.
  const cheap = {
    ...blended,
    fragment: fragment.replace(' + lookUp(uv.yx * 3)', '').replace('texture(map, at)', 'at.xyyx'),
  };

  it.each([blended, cheap, { ...opaque, depthTest: 'less' }, { ...opaque, depthTest: 'less-equal' }] as const)(
    'agrees with a small one, case %#',
    async ({ fragment, ...state }) => {
      const shader = loadShader({ vertex, fragment }, { engine: 'simd', dialect: 'opengl' });
      const corner = async (side: number): Promise<number[]> => {
        const { data } = await shader.render({
          ...{ width: side, height: side, convention: 'vulkan', format: 'float', ...state },
          ...{ attributes: { position: position.map((x, i) => (i % 3 === 2 ? x / 2 + 0.5 : x)) } },
          ...{ uniforms: { scale: 2 / side }, textures: { map } },
        });
        return [...ramp(32)].flatMap((y) => [...data.subarray(4 * side * y, 4 * (side * y + 32))]);
      };
      const [small, large] = [await corner(32), await corner(256)];
      expect(new Set(small).size).toBeGreaterThan(500);
      expect(large).toEqual(small.map((x) => expect.closeTo(x, 4)));
    },
  );
});
