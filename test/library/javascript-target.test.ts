/** The example target that writes JavaScript. The judge of the same name runs it on the value cases and the corpus. */
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { javascript } from '../../examples/javascript-target.mjs';
import { loadShader } from '../../src/cpu/index.js';
import { type CompileOptions, compile } from '../../src/index.js';

function load(source: string, options: CompileOptions = { exports: 'all' }) {
  const { code } = compile(source, { ...options, target: javascript });
  return import(/* @vite-ignore */ `data:text/javascript,${encodeURIComponent(code)}`);
}

it('computes the terrain that the interpreter does', async () => {
  const source = readFileSync('examples/terrain.glsl', 'utf8');
  const terrain = await load(source);
  const reference = loadShader(source).with({ uniforms: { amplitude: 40 } });
  terrain.uniforms.amplitude = 40;
  for (const x of [-7.3, 0, 0.5, 1234.56]) {
    expect(terrain.hash([x >>> 0, 9])).toBe(reference.call('hash', [x >>> 0, 9]));
    expect(terrain.height([x, 2.25])).toBeCloseTo(reference.call('height', [x, 2.25]), 2);
  }
  expect(() => Object.assign(terrain.uniforms, { amplitud: 1 })).toThrow(TypeError);
});

it('computes with 64-bit integers, as pairs of words', async () => {
  const { mix } = await load(`#version 450
    #extension GL_ARB_gpu_shader_int64 : require
    uint64_t mix(uint64_t x) { return (x * 0x9e3779b97f4a7c15ul >> 7) / 1000ul; }`);
  const expected = (BigInt.asUintN(64, 0x1_0000_0003n * 0x9e3779b97f4a7c15n) >> 7n) / 1000n;
  expect(mix([3, 1])).toEqual([Number(expected & 0xffffffffn), Number(expected >> 32n)]);
});

it.each([true, false])('passes structs, arrays and out parameters by value (optimize: %s)', async (optimize) => {
  const { trace } = await load(
    `struct Hit { float t; vec2 at[2]; };
    void nudge(inout vec2 p) { p.x += 1.0; }
    bool trace(Hit from, int i, out Hit hit) { hit = from; nudge(hit.at[i]); hit.t = from.at[i].x; return i > 0; }`,
    { exports: ['trace'], optimize },
  );
  const from = {
    t: 0,
    at: [
      [1, 2],
      [3, 4],
    ],
  };
  expect(trace(from, 1)).toEqual({
    return: true,
    hit: {
      t: 3,
      at: [
        [1, 2],
        [4, 4],
      ],
    },
  });
  expect(from.at[1]).toEqual([3, 4]);
});

it('keeps globals between calls, and initializes them once', async () => {
  const { next, uniforms } = await load('uniform int seed; int state = seed * 2; int next() { return state++; }');
  uniforms.seed = 5;
  expect([next(), next()]).toEqual([10, 11]);
});

it('runs an entry point on buffers, and stays inside them', async () => {
  const { bind, inputs, main } = await load(
    `#version 450
    layout(binding = 3) buffer Data { uint sum; uint values[]; };
    void main() { atomicAdd(sum, values[gl_GlobalInvocationID.x]++ + values.length()); }`,
    { stage: 'compute' },
  );
  const words = Uint32Array.of(0, 10, 20, 99);
  bind('Data', words.subarray(0, 3));
  for (const x of [0, 1, 2]) {
    inputs.gl_GlobalInvocationID = [x, 0, 0];
    main();
  }
  expect([...words]).toEqual([36, 11, 21, 99]);
  expect(() => bind(4, words)).toThrow('there is no buffer 4');
});

it.each([
  ['float slope(float x) {\nreturn dFdx(x); }', /shader:2:\d+: error: .*has no 'ddx'/],
  ['float f(float x) { return x; }\nfloat f(int x) { return 1.0; }', /shader:2:\d+: error: .*a second 'f'/],
])('refuses %s', (source, message) => {
  expect(() => load(source)).toThrow(message);
});
