import { describe, expect, it } from 'vitest';
import { loadShader, ShaderError } from '../../src/cpu/index.js';
import { CompileError } from '../../src/source/diagnostics.js';

const compute = (body: string, options = {}) => loadShader(`#version 450\n${body}`, { stage: 'compute', ...options });

const ENGINES = ['simd', 'interpreter'] as const;

describe.each(ENGINES.flatMap((engine) => [true, false].map((optimize) => ({ engine, optimize }))))(
  'dispatch, %j',
  (options) => {
    it('reduces through shared memory, a workgroup at a time', async () => {
      const shader = compute(
        `layout(local_size_x = 8) in;
      layout(binding = 0) readonly buffer Input { uint values[]; };
      layout(binding = 1) buffer Output { uint total; uint sums[]; };
      shared uint tile[8];
      void main() {
        uint i = gl_LocalInvocationIndex;
        tile[i] = values[gl_GlobalInvocationID.x];
        for (uint half_ = 4; half_ > 0; half_ >>= 1) {
          barrier();
          if (i < half_) tile[i] += tile[i + half_];
        }
        if (i == 0) { sums[gl_WorkGroupID.x] = tile[0]; atomicAdd(total, tile[0]); }
      }`,
        options,
      );
      const output = new Uint32Array(3);
      await shader.dispatch([2], { buffers: { 0: Uint32Array.from({ length: 16 }, (_, i) => i), Output: output } });
      expect([...output]).toEqual([120, 28, 92]);
    });

    it('takes push constants, uniform blocks and other sets, and writes within a view only', async () => {
      const shader = compute(
        `layout(local_size_x = 1) in;
      layout(push_constant) uniform Push { float scale; };
      layout(binding = 0) uniform Frame { mat2 turn; } frame;
      layout(set = 1, binding = 0) buffer Points { vec2 points[]; };
      void main() { points[gl_WorkGroupID.x] = scale * frame.turn * points[gl_WorkGroupID.x]; }`,
        options,
      );
      const points = Float32Array.of(9, 9, 1, 2, 9, 9);
      const uniforms = { scale: 2, 'frame.turn': [0, 1, -1, 0] };
      await shader.dispatch([2], { buffers: { '1:0': points.subarray(2, 4) }, uniforms });
      expect([...points]).toEqual([9, 9, -4, 2, 9, 9]);
    });

    it('stores to images, and updates them atomically', async () => {
      const shader = compute(
        `layout(local_size_x = 3) in;
      layout(binding = 0, rgba8) uniform image2D picture;
      layout(binding = 1, r32ui) uniform uimage2D counts;
      void main() {
        imageStore(picture, ivec2(gl_LocalInvocationID.xy), vec4(gl_LocalInvocationIndex, 0.2, -1, imageSize(picture).x));
        imageAtomicAdd(counts, ivec2(0), 2u);
      }`,
        options,
      );
      const [picture, counts] = [new Uint8Array(8), new Uint32Array(1)];
      await shader.dispatch([1], { textures: { picture: { width: 2, data: picture }, 1: { width: 1, data: counts } } });
      expect([[...picture], counts[0]]).toEqual([[0, 51, 0, 255, 255, 51, 0, 255], 6]);
    });
  },
);

describe('debugPrintfEXT', () => {
  it.each(ENGINES)('prints a line an invocation on %s', async (engine) => {
    const lines: string[] = [];
    const source = `#extension GL_EXT_debug_printf : require
      layout(local_size_x = 2) in;
      void main() { debugPrintfEXT("%u: %.1v2f %04x %d%% %g %e", gl_LocalInvocationIndex, vec2(1, -2.5), 255u, -3, 0.25, 1500.0); }`;
    await compute(source, { engine, print: (line: string) => lines.push(line) }).dispatch([1]);
    expect(lines).toEqual([0, 1].map((i) => `${i}: 1.0, -2.5 00ff -3% 0.25 1.500000e+03`));
  });
});

describe('mistakes', () => {
  const source = `layout(local_size_x = 1) in; layout(binding = 0) buffer Data { uint n; };
    void main() {
      while (n == 0u) {
        for (int i = 0; i < 3; i++) n *= 2u;
      }
    }`;

  it('refuses a faulty shader when it is loaded', () => {
    expect(() => compute('void main() { nothing(); }')).toThrow(CompileError);
  });

  it.each(ENGINES)('finds an endless loop that has no effect on %s', async (engine) => {
    const idle = '#version 450\nlayout(local_size_x = 1) in;\nvoid main() { while (gl_LocalInvocationIndex < 1u) {} }';
    await expect(loadShader(idle, { stage: 'compute', engine, maxSteps: 1000 }).dispatch([1])).rejects.toThrow(
      'still running',
    );
  });

  it.each(ENGINES)('names the endless loop, not the short one in it, on %s', async (engine) => {
    const run = compute(source, { engine, maxSteps: 10_000 }).dispatch([1], { buffers: { 0: new Uint32Array(1) } });
    await expect(run).rejects.toThrow(ShaderError);
    await expect(run).rejects.toMatchObject({ diagnostics: [{ line: 4 }] });
  });

  it.each([
    [{}, /uses 'Data', which is not given/],
    [{ buffers: { Date: new Uint32Array(1) } }, /has no 'Date'; it has 'Data'/],
    [{ buffers: { 0: [1] as never } }, /must be a typed array/],
    [{ buffers: { 0: Uint32Array.of(1) }, uniforms: { n: 1 } }, /has no 'n'/],
  ])('refuses the bindings %j', async (bindings, message) => {
    await expect(compute(source).dispatch([1], bindings)).rejects.toThrow(message);
  });

  it.each([
    ['layout(local_size_x = 1024, local_size_y = 1024) in; void main() {}', /invocations/],
    ['layout(local_size_x = 1024) in; void main() { float a[100000]; barrier(); }', /scalars in all/],
  ])('refuses what would not fit in memory: %s', async (body, message) => {
    await expect(async () => compute(body, { optimize: false }).dispatch([1])).rejects.toThrow(message);
  });

  it('refuses to render a compute shader', async () => {
    await expect(compute(source).render({ width: 1, height: 1 })).rejects.toThrow(/needs a fragment shader/);
  });
});

describe('buffers', () => {
  it.each(ENGINES)("holds counters under a counter's name, on %s", async (engine) => {
    const source = `layout(local_size_x = 3) in; layout(binding = 0, offset = 4) uniform atomic_uint hits;
      void main() { atomicCounterIncrement(hits); }`;
    const hits = new Uint32Array(2);
    await compute(source, { engine }).dispatch([1], { buffers: { hits } });
    expect([...hits]).toEqual([0, 3]);
  });

  it('reaches the elements in a last word that is not whole', async () => {
    const source = `#extension GL_EXT_shader_explicit_arithmetic_types : require
      layout(local_size_x = 3) in; layout(binding = 0) buffer Data { uint16_t x[]; };
      void main() { x[gl_LocalInvocationIndex] = uint16_t(x.length()); }`;
    const buffers = { Data: new Uint16Array(3) };
    await expect(compute(source, { engine: 'simd' }).dispatch([1], { buffers })).rejects.toThrow('whole 32-bit words');
    await compute(source).dispatch([1], { buffers });
    expect([...buffers.Data]).toEqual([3, 3, 3]);
  });
});
