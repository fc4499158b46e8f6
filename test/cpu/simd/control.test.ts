/** Random programs cover branches and loops within one quad. Here quads meet at barriers, and the budget runs out. */
import { describe, expect, it } from 'vitest';
import { loadShader, ShaderError } from '../../../src/cpu/index.js';
import { agreed, compute, ramp } from './compare.js';

describe.each([
  [1, 1, 1],
  [6, 1, 1],
  [8, 1, 1],
  [3, 3, 2],
  [4, 3, 2],
  [16, 2, 1],
])('workgroups of %i by %i by %i', (x, y, z) => {
  const size = x * y * z;
  const check = (declarations: string, body: string): Promise<unknown> =>
    agreed(
      `layout(local_size_x = ${x}, local_size_y = ${y}, local_size_z = ${z}) in;
      layout(binding = 0) buffer Data { uint words[]; };
      const uint SIZE = ${size}u;
      shared uint tile[SIZE];
      ${declarations}
      void main() {
        uint i = gl_LocalInvocationIndex, group = gl_WorkGroupID.x + 2u * (gl_WorkGroupID.y + 3u * gl_WorkGroupID.z);
        uint n = words[SIZE * group + i];
        ${body}
        words[SIZE * group + i] = n;
      }`,
      [2, 3, 2],
      ramp(12 * size, (i) => (i * i + 3) % 23),
    );

  it('number their invocations', () =>
    check(
      '',
      `uvec3 ids = gl_GlobalInvocationID + 64u * gl_LocalInvocationID + 7u * gl_NumWorkGroups;
      n = ids.x + 1000u * ids.y + 1000000u * ids.z;`,
    ));

  it('keep their values across barriers in loops, branches and functions', () =>
    check(
      `uint rotated(uint n, uint by) {
        tile[gl_LocalInvocationIndex] = n;
        barrier();
        n = tile[(gl_LocalInvocationIndex + by) % SIZE];
        barrier();
        return n;
      }`,
      `uint history[4] = uint[](0u, 0u, 0u, 0u);
      for (uint round = 0u; round <= group % 3u; round++) {
        for (uint k = 0u; k < n % 4u; k++) history[k] += round + i;
        if (group < 7u) n += rotated(n, round + 1u);
        else if (round == 1u) continue;
        switch (group & 1u) { case 0u: n ^= rotated(history[i & 3u], 5u); default: n++; }
      }`,
    ));

  it('go on past a barrier when some have returned', () =>
    check('', 'tile[i] = n; if (i >= SIZE / 2u + 1u) return; barrier(); n += tile[SIZE - 1u - i];'));

  it('leave loops and functions lane by lane', () =>
    check(
      `uint search(uint n, inout uint steps) {
        for (;; n += 3u) for (uint k = 2u; k < 6u; k++) {
          if (n % k == 1u) continue;
          if (++steps > 9u) return k;
          if (n % k == 0u) break;
        }
      }`,
      'uint steps = i; if (n > 4u) n = search(n, steps) + 10u * search(steps, steps); n += 100u * steps;',
    ));
});

describe('the budget', () => {
  const spinning = (condition: string): string => `layout(local_size_x = 8, local_size_y = 2) in;
    layout(binding = 0) buffer Data { uint n; uint done[]; };
    void main() { while (${condition}) { if (n == 2u) barrier(); } done[gl_WorkGroupID.x] = 1u; }`;

  it('names the invocation that goes on, and keeps what was written before', async () => {
    const words = new Uint32Array(4);
    const shader = compute(spinning('gl_GlobalInvocationID.xy == uvec2(14, 1)'), { maxSteps: 10_000 });
    await expect(shader.dispatch([3], { buffers: { 0: words } })).rejects.toThrow(
      /this loop is still running after 10000 steps, in invocation \(14, 1, 0\)/,
    );
    expect([words[1], words[3]]).toEqual([1, 0]);
  });

  it('ends a loop around a barrier, and the shader can run again', async () => {
    const shader = compute(spinning('n == 2u'), { maxSteps: 100_000 });
    await expect(shader.dispatch([1], { buffers: { 0: Uint32Array.of(2, 0) } })).rejects.toThrow(ShaderError);
    const words = new Uint32Array(2);
    await shader.dispatch([1], { buffers: { 0: words } });
    expect([...words]).toEqual([0, 1]);
  });

  it('is for each workgroup, not for the dispatch', async () => {
    const words = new Uint32Array(400);
    const text = `layout(local_size_x = 4) in; layout(binding = 0) buffer Data { uint words[]; };
      void main() { while (words[gl_GlobalInvocationID.x] < 50u) words[gl_GlobalInvocationID.x]++; }`;
    await compute(text, { maxSteps: 10_000 }).dispatch([100], { buffers: { 0: words } });
    expect(new Set(words)).toEqual(new Set([50]));
  });

  it.each(['uint own[5000]; own[n & 1u] = 1u;', 'a = b;'])(
    'counts each word of a large value: %s',
    async (statement) => {
      const words = new Uint32Array(1);
      const text = `layout(local_size_x = 1) in; layout(binding = 0) buffer Data { uint n; };
      uint a[5000], b[5000]; void main() { for (;; n++) { ${statement} } }`;
      const run = compute(text, { maxSteps: 1_000_000, optimize: false }).dispatch([1], { buffers: { 0: words } });
      await expect(run).rejects.toThrow('still running');
      expect(words[0]).toBeLessThan(100);
    },
  );

  it('ends calls that multiply with no loop', async () => {
    const chain = Array.from({ length: 40 }, (_, i) => `uint f${i + 1}(uint n) { return f${i}(f${i}(n) + 1u); }`);
    const text = `layout(local_size_x = 1) in; layout(binding = 0) buffer Data { uint n; };
      uint f0(uint n) { return n * n + 3u; } ${chain.join('\n')} void main() { n = f40(n); }`;
    const run = compute(text, { maxSteps: 1_000_000, optimize: false }).dispatch([1], { buffers: { 0: ramp(1) } });
    await expect(run).rejects.toThrow('this call is still running');
  });

  it.each([
    ['while (gl_VertexID == 2) {}', '', 'vertex 2'],
    ['', 'while (gl_FragCoord.xy == vec2(2.5, 1.5)) {}', 'the fragment at (2.5, 1.5)'],
  ])('ends a draw: %s%s', async (inVertex, inFragment, who) => {
    const vertex = `#version 330
      void main() { ${inVertex} gl_Position = vec4(4 * (gl_VertexID & 1) - 1, 2 * (gl_VertexID & 2) - 1, 0, 1); }`;
    const fragment = `#version 330\nout vec4 color; void main() { ${inFragment} color = vec4(1); }`;
    const shader = loadShader({ vertex, fragment }, { engine: 'simd', maxSteps: 10_000 });
    await expect(shader.render({ width: 4, height: 4, vertexCount: 3 })).rejects.toThrow(who);
  });
});
