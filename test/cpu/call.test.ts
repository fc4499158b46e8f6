import { describe, expect, it } from 'vitest';
import { loadShader } from '../../src/cpu/index.js';

const shader = loadShader(`#version 450
  #extension GL_ARB_gpu_shader_int64 : require
  struct Ray { vec3 origin; vec3 direction; };
  uniform float gain = 2.0;
  uniform sampler2D map;
  int calls = 0;
  int kind(float x) { return 1; }
  int kind(int x) { return 2; }
  int kind(uint x) { return 3; }
  int kind(vec2 x) { return 4; }
  int kind(bool x) { return 5; }
  int tie(int a, float b) { return 1; }
  int tie(float a, int b) { return 2; }
  Ray advance(Ray ray, float t) { return Ray(ray.origin + t * ray.direction, ray.direction); }
  mat2 flip(mat2 m) { return transpose(m); }
  uint64_t square(uint64_t x) { return x * x; }
  bool split(float x, out float whole, inout int count) { whole = floor(x); count++; return x == whole; }
  void clear(out vec2 v) { v = vec2(0); }
  float amplify(float x) { return gain * x * texture(map, vec2(0.5)).r; }
  int count() { return ++calls; }
  uint next(uint x) { return x + 1u; }`);

describe('call', () => {
  it('picks an overload by the shape of the arguments, or by a signature', () => {
    const kinds = [
      shader.call('kind', 1),
      shader.call('kind', [1, 2]),
      shader.call('kind', true),
      shader.call('kind( uint )', 1),
    ];
    expect(kinds).toEqual([1, 4, 5, 3]);
    expect(shader.call('tie', 0.5, 1)).toBe(2);
    expect(() => shader.call('tie', 1, 1)).toThrow(/name one of them/);
  });

  it('passes structs, matrices and 64-bit integers as plain values', () => {
    const ray = { origin: [0, 0, 1], direction: Float32Array.of(1, 0, 0) };
    expect(shader.call('advance', ray, 2)).toEqual({ origin: [2, 0, 1], direction: [1, 0, 0] });
    expect(shader.call<number[][]>('flip', [1, 2, 3, 4]).flat()).toEqual([1, 3, 2, 4]);
    expect(shader.call('square', 2n ** 32n - 1n)).toBe(0xfffffffe00000001n);
  });

  it('gives out parameters by name', () => {
    expect(shader.call('split', 2.5, undefined, 7)).toEqual({ return: false, whole: 2, count: 8 });
    expect(shader.call('clear')).toEqual({ v: [0, 0] });
  });

  it('sees the uniforms and textures that are bound', () => {
    const textured = shader.with({ textures: { map: { width: 1, data: Float32Array.of(0.5) } } });
    expect([textured.call('amplify', 3), textured.with({ uniforms: { gain: 10 } }).call('amplify', 3)]).toEqual([
      3, 15,
    ]);
  });

  it('starts globals afresh each time', () => {
    expect([shader.call('count'), shader.call('count')]).toEqual([1, 1]);
  });

  it('says what is wrong with a call', () => {
    expect(() => shader.call('constructor')).toThrow("no function 'constructor'");
    expect(() => shader.call('next', -1)).toThrow('do not fit next(uint)');
    expect(() => shader.call('next', 1.5)).toThrow('do not fit next(uint)');
    expect(() => shader.call('next')).toThrow('do not fit next(uint)');
  });

  it('takes a bare function, with no version and no precision', () => {
    expect(loadShader('float square(float x) { return x * x; }').call('square', 3)).toBe(9);
  });
});

it('keeps the functions that nothing calls when a lowering inlines others', () => {
  const library = loadShader(`#version 450
    uniform sampler2D maps[2];
    vec4 second(sampler2D pair[2]) { return texture(pair[1], vec2(0.5)); }
    vec4 lookUp() { return second(maps); }
    int twice(int x) { return 2 * x; }`);
  expect(library.call('twice', 4)).toBe(8);
});
