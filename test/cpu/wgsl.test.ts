/** `tepui/cpu` on WGSL, where one module may hold whole pipelines and values are bound by WGSL's names. */
import { describe, expect, it } from 'vitest';
import { loadShader, ShaderError } from '../../src/cpu/index.js';
import { CompileError } from '../../src/index.js';

const MODULE = `
struct Params { tint: vec4f, @size(16) steps: u32, turn: mat2x2f }
struct Varyings { @builtin(position) position: vec4f, @location(0) @interpolate(flat) id: u32 }
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<uniform> gain: f32;
@group(1) @binding(0) var<storage, read_write> sums: array<atomic<u32>>;
@group(2) @binding(0) var map: texture_2d<f32>;
@group(2) @binding(1) var smoothly: sampler;
var<workgroup> tile: array<u32, 4>;

fn turned(v: vec2f) -> vec2f { return params.turn * v * gain; }
fn swap(a: ptr<function, i32>, b: ptr<function, i32>) { let t = *a; *a = *b; *b = t; }
fn look(image: texture_2d<f32>, uv: vec2f) -> vec4f { let s = smoothly; return textureSampleLevel(image, s, uv, 0); }

@compute @workgroup_size(4) fn add(@builtin(local_invocation_index) i: u32) {
  tile[i] += i;
  workgroupBarrier();
  atomicAdd(&sums[0], tile[3 - i] * params.steps);
}
@vertex fn place(@location(0) corner: vec2f, @builtin(vertex_index) i: u32) -> Varyings {
  return Varyings(vec4(corner, 0, 1), i);
}
@fragment fn shade(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
  return vec4(in.position.y, f32(in.id), f32(front), look(map, vec2(0.5)).r * params.tint.a);
}`;

describe.each(['simd', 'interpreter'] as const)('on %s', (engine) => {
  const shader = loadShader(MODULE, { engine, threads: 1 });

  it('dispatches the only compute entry point, with workgroup memory cleared for each workgroup', async () => {
    const sums = new Uint32Array(1);
    await shader.dispatch([2], { buffers: { sums }, uniforms: { params: { steps: 10 } } });
    expect(sums[0]).toBe(120);
  });

  it('draws as WebGPU does: y points up, the first vertex provokes, and counterclockwise is the front', async () => {
    const { data } = await shader.render({
      ...{ width: 1, height: 2, format: 'float', attributes: { corner: [-1, 0, 3, 0, -1, 2] } },
      uniforms: { 'params.tint': [0, 0, 0, 2] },
      textures: { map: { width: 2, data: Float32Array.of(0, 1) } },
      samplers: { smoothly: { magFilter: 'linear' } },
    });
    expect([...data]).toEqual([0.5, 0, 1, 1, 0, 0, 0, 0]);
  });
});

it('calls functions, entry points among them', () => {
  const shader = loadShader(MODULE).with({ uniforms: { gain: 2, 'params.turn': [0, 1, -1, 0] } });
  expect(shader.call('turned', [1, 0])).toEqual([0, 2]);
  expect(shader.call('swap', 1, 2)).toEqual({ a: 2, b: 1 });
  expect(shader.call('place', [3, 4], 5)).toEqual({ position: [3, 4, 0, 1], id: 5 });
  expect(() => shader.call('turned', 1)).toThrow('the arguments do not fit turned(vec2f)');
});

it('fills the picture with a fragment entry point that is chosen alone', async () => {
  const { data } = await loadShader(MODULE, { stage: 'fragment' }).render({
    ...{ width: 1, height: 2, format: 'float', attributes: { id: [7] } },
    textures: { map: { width: 1, data: Float32Array.of(0) } },
  });
  expect([...data]).toEqual([0.5, 7, 1, 0, 1.5, 7, 1, 0]);
});

it('asks for a choice among entry points', async () => {
  const text = `@group(0) @binding(0) var<storage, read_write> n: u32;
    @compute @workgroup_size(1) fn one() { n = 1; } @compute @workgroup_size(1) fn two() { n = 2; }`;
  const n = new Uint32Array(1);
  await expect(loadShader(text).dispatch([1], { buffers: { n } })).rejects.toThrow(/'one'.*'two'.*option entryPoint/);
  await expect(loadShader(text).render({ width: 1, height: 1 })).rejects.toThrow('render needs a fragment entry point');
  expect(() => loadShader(text, { entryPoint: 'three' })).toThrow("the module has no entry point 'three'");
  await loadShader(text, { entryPoint: 'two' }).dispatch([1], { buffers: { n } });
  expect(n[0]).toBe(2);
  loadShader(text, { entryPoint: 'two' }).with({ buffers: { n } }).call('one');
  expect(n[0]).toBe(1);
});

it('takes the stages of a program from one module or from two', async () => {
  const vertex =
    '@vertex fn v(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f { return vec4(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1); }';
  const text = `${vertex} @fragment fn red() -> @location(0) vec4f { return vec4(1, 0, 0, 1); }
    @fragment fn blue() -> @location(0) vec4f { return vec4(0, 0, 1, 1); }`;
  const shader = loadShader({ vertex, fragment: { text, entryPoint: 'blue' } });
  expect([...(await shader.render({ width: 1, height: 1, vertexCount: 3 })).data]).toEqual([0, 0, 255, 255]);
  expect(shader.call('red')).toEqual([1, 0, 0, 1]);
  const red = await loadShader(text, { entryPoint: 'red' }).render({ width: 1, height: 1, vertexCount: 3 });
  expect([...red.data]).toEqual([255, 0, 0, 255]);
});

it('throws errors in the source when it is loaded', () => {
  expect(() => loadShader('fn f() -> i32 { return 1.5; }')).toThrow(CompileError);
});

it('checks for stray indices and NaNs, but not for what WGSL defines', () => {
  const shader = loadShader(
    `var<workgroup> w: u32;
     fn defined(n: u32) -> u32 { var unset: u32; return 7 / n + (1u << (n + 33)) + unset + w; }
     fn element(i: i32) -> f32 { return array(1.0, 2.0)[i]; }
     fn root(x: f32) -> f32 { return sqrt(x); }`,
    { check: true },
  );
  expect(shader.call('defined', 0)).toBe(9);
  expect(() => shader.call('element', 2)).toThrow(/shader:3:\d+: error: an index is out of bounds/);
  expect(() => shader.call('root', -1)).toThrow(ShaderError);
});
