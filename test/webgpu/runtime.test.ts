/** `tepui/runtime` on Dawn's null backend. `judges/runtime.ts` and `judges/particles.ts` check what is drawn. */
import { build } from 'esbuild';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { type CompileOptions, compile, compileProgram } from '../../src/index.js';
import { createPipeline, createProgram, type DrawCall, type PipelineState } from '../../src/runtime/index.js';
import type { LinkedProgram } from '../../src/runtime/program.js';
import { openDevice, submit, validated } from '../../src/shader-test/webgpu/dawn.js';
import { createProgram as compileAndCreate } from '../../src/webgpu/index.js';

let device: GPUDevice;

beforeAll(async () => {
  device = await openDevice(['backend=null']);
});

const format = 'rgba8unorm';
const texture = (): GPUTexture =>
  device.createTexture({
    size: [8, 4],
    format,
    usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.RENDER_ATTACHMENT,
  });

/** Draws, and gives what was written to buffers and the arguments of each draw. */
async function record(program: LinkedProgram, state: PipelineState, call: DrawCall) {
  const writes: ArrayBuffer[] = [];
  const { writeBuffer } = GPUQueue.prototype;
  vi.spyOn(GPUQueue.prototype, 'writeBuffer').mockImplementation(function (this: GPUQueue, ...args) {
    writes.push((args[2] as ArrayBuffer).slice(0));
    return writeBuffer.apply(this, args);
  });
  const draws = vi.spyOn(GPURenderPassEncoder.prototype, 'draw').mock.calls;
  const target = texture();
  const encode = (encoder: GPUCommandEncoder): void => {
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }],
    });
    createPipeline(program, { ...state, targets: [{ format }] }).draw(pass, call, target);
    pass.end();
  };
  await validated(device, () => submit(device, encode)).finally(() => vi.restoreAllMocks());
  const floats = writes.map((bytes) => [...new Float32Array(bytes)]);
  return { floats, words: writes.map((bytes) => [...new Uint32Array(bytes)]), draws };
}

const VERTEX = '#version 450\nuniform float time; void main() { gl_Position = vec4(gl_VertexID, time, 0, 1); }';
const FRAGMENT =
  '#version 450\nuniform vec2 tint; uniform float time; out vec4 c; void main() { c = vec4(tint, time, 1); }';

const MODULE = `
  struct Scene { tint: vec4f }
  override gain: f32;
  @group(0) @binding(0) var<uniform> scene: Scene;
  @group(0) @binding(1) var map: texture_2d<f32>;
  @group(0) @binding(2) var linear: sampler;
  @group(1) @binding(0) var<uniform> time: f32;
  @group(1) @binding(0) var<storage, read_write> state: array<f32>;
  @vertex fn vs() -> @builtin(position) vec4f { return textureLoad(map, vec2(0), 0) * time; }
  @fragment fn fs() -> @location(0) vec4f { return scene.tint * gain * textureSample(map, linear, vec2(0.0)); }
  @compute @workgroup_size(1) fn step() { state[0] += 1; }`;

describe('a program that was compiled ahead of time', () => {
  it('gives a uniform to both stages if they were compiled separately', async () => {
    const [vertex, fragment] = [compile(VERTEX, { stage: 'vertex' }), compile(FRAGMENT, { stage: 'fragment' })];
    const program = createProgram(
      device,
      JSON.parse(JSON.stringify({ vertex, fragment })) as { vertex: typeof vertex },
    );
    program.set({ time: 3, tint: [1, 2] });
    expect((await record(program, {}, { count: 3 })).floats).toEqual([
      [1, 2, 3, 0],
      [3, 0, 0, 0],
    ]);
  });

  it('is what compileProgram gives, or a fragment shader that the plugin has linked', async () => {
    const linked = compileProgram({ vertex: VERTEX, fragment: FRAGMENT });
    for (const program of [
      createProgram(device, linked),
      createProgram(device, { ...linked.fragment, vertex: linked.vertex }),
    ]) {
      program.set({ time: 3, tint: [1, 2] });
      expect((await record(program, {}, { count: 3 })).floats).toEqual([[3, 0, 1, 2]]);
    }
  });

  it('takes the entry points, overrides and uniforms of a WGSL module by name', async () => {
    const program = createProgram(device, compile(MODULE), { entryPoints: ['vs', 'fs'], constants: { gain: 2 } });
    program.set({ scene: { tint: [1, 2, 3, 4] }, time: 5, map: texture() });
    expect((await record(program, {}, { count: 3 })).floats).toEqual([[1, 2, 3, 4], [5]]);
    expect(createProgram(device, { compute: compile(MODULE) }).compute.entryPoint).toBe('step');
  });

  it('reuses the bind groups of a uniform block from frame to frame', () => {
    const program = createProgram(device, compile(MODULE), { entryPoints: ['vs', 'fs'] });
    program.set({ map: texture() });
    const made = vi.spyOn(device, 'createBindGroup').mock.calls;
    const counts = [0, 1].map(() => {
      for (const time of [1, 2, 3]) {
        program.set({ time });
        program.bind({ setBindGroup() {} } as never);
      }
      program.endFrame();
      return made.length;
    });
    vi.restoreAllMocks();
    expect(counts).toEqual([4, 4]);
  });

  it.each<[unknown, object, string]>([
    [{ vertex: VERTEX }, {}, 'tepui/webgpu takes source'],
    [{ vertex: compile(VERTEX, { stage: 'vertex', target: 'glsl-es' }) }, {}, "of the target 'wgsl'"],
    [{ fragment: compile(VERTEX, { stage: 'vertex' }) }, {}, 'the fragment shader has no entry point of that stage'],
    [undefined, {}, 'a program needs a compiled shader'],
    [compile(MODULE), {}, 'one pipeline, out of vs, fs, step'],
    [compile(MODULE), { entryPoints: ['vs', 'sf'] }, 'out of vs, fs, step'],
    [compile(MODULE), { entryPoint: 'step' }, "did you mean 'entryPoints'?"],
    [compile(MODULE), { entryPoints: ['step'], constants: { gian: 1 } }, "no overridable 'gian'"],
  ])('says what is wrong with call %#', (shaders, options, message) => {
    expect(() => createProgram(device, shaders as never, options)).toThrow(message);
  });

  it('names the limits that the device lacks', () => {
    const small = { createShaderModule() {}, features: new Set(), limits: { maxComputeWorkgroupSizeZ: 64 } } as never;
    const shader = compile('@compute @workgroup_size(1, 1, 65) fn main() {}');
    expect(() => createProgram(small, shader)).toThrow('requiredLimits: {"maxComputeWorkgroupSizeZ":65}');
  });
});

describe('a pipeline', () => {
  const programOf = (qualifier: string, options?: CompileOptions): LinkedProgram =>
    compileAndCreate(
      device,
      {
        vertex: `#version 450\n${qualifier} out float v; void main() { v = gl_VertexID; gl_Position = vec4(v); }`,
        fragment: `#version 450\n${qualifier} in float v; out vec4 c; void main() { c = vec4(v); }`,
      },
      { dialect: 'opengl', ...options },
    );

  it.each<[NonNullable<PipelineState['primitive']>['topology'], string, DrawCall, number[]]>([
    ['triangle-fan', '', { first: 5, count: 4 }, [6, 7, 5, 7, 8, 5]],
    ['triangle-fan', 'flat', { count: 4 }, [2, 0, 1, 3, 0, 2]],
    ['triangle-strip', 'flat', { count: 4 }, [2, 0, 1, 3, 2, 1]],
    ['triangle-strip', '', { indices: Uint8Array.of(1, 255, 2) }, [1, 0xffffffff, 2]],
    ['triangle-list', 'flat', { indices: Uint16Array.of(9, 1, 2, 3, 4, 65535, 5, 6, 7), first: 1 }, [3, 1, 2, 7, 5, 6]],
    ['line-loop', '', { indices: Uint8Array.of(1, 2, 3, 255, 4, 255, 5, 6) }, [1, 2, 2, 3, 3, 1, 5, 6, 6, 5]],
    ['line-strip', 'flat', { count: 3 }, [1, 0, 2, 1]],
    ['point-list', 'flat', { indices: Uint8Array.of(3, 255, 1) }, [3, 1]],
  ])('draws a %s with %j varyings from these indices', async (topology, qualifier, call, indices) => {
    expect((await record(programOf(qualifier), { primitive: { topology } }, call)).words).toEqual([indices]);
  });

  it('leaves a draw alone that WebGPU can make', async () => {
    const { words, draws } = await record(
      programOf(''),
      { primitive: { topology: 'triangle-strip' } },
      { count: 4, first: 1 },
    );
    expect([words, draws]).toEqual([[], [[4, 1, 1]]]);
  });

  const POINTS = {
    vertex: 'uniform float x; void main() { gl_Position = vec4(x); }',
    fragment: 'precision highp float; uniform float y; void main() { gl_FragColor = vec4(gl_PointCoord, y, 1); }',
  };
  const points: PipelineState = { primitive: { topology: 'point-list' } };

  it('draws each run of points for each instance, and other primitives with the same uniforms', async () => {
    const program = compileAndCreate(device, POINTS);
    program.set({ x: 1, y: 2 });
    const { floats, draws } = await record(program, points, { indices: Uint8Array.of(4, 5, 255, 6, 2), instances: 2 });
    expect(floats).toEqual([[1, 0, 8, 4, 2, 0, 0, 0]]);
    expect(draws).toEqual([
      [4, 3, 0, 4],
      [4, 1, 0, 2],
      [4, 3, 4, 4],
      [4, 1, 4, 2],
    ]);
    expect((await record(program, {}, { count: 3 })).draws).toEqual([[3, 1, undefined]]);
    expect(program.diagnostics).toEqual([]);
  });

  it('leaves points to WebGPU only if they are one pixel', () => {
    const describeWith = (size: string, options?: CompileOptions) => {
      const vertex = `uniform float x; void main() { gl_Position = vec4(x); gl_PointSize = ${size}; }`;
      const program = compileAndCreate(device, { vertex, fragment: 'void main() {}' }, options);
      return program.renderPipelineDescriptor({ primitive: { topology: 'point-list' } }).primitive?.topology;
    };
    expect(describeWith('1.0')).toBe('point-list');
    expect(() => describeWith('x')).toThrow('use createPipeline');
    expect(describeWith('x', { pointSprites: false })).toBe('point-list');
  });

  it('refuses what it cannot draw rightly', async () => {
    const program = compileAndCreate(device, POINTS);
    expect(() => program.renderPipelineDescriptor({ primitive: { topology: 'point-list' } })).toThrow(
      'use createPipeline',
    );
    await expect(record(programOf('', { pointSprites: true }), {}, { count: 3 })).rejects.toThrow(
      "draws only 'point-list'",
    );
    await expect(record(program, points, {})).rejects.toThrow('needs a count or indices');
    await expect(record(program, points, { indices: [0] as never })).rejects.toThrow('must be a Uint8Array');
    await expect(record(program, points, { indices: Uint8Array.of(0), count: 2 })).rejects.toThrow(
      'past its 1 indices',
    );
  });
});

it('holds no compiler', async () => {
  const { metafile } = await build({
    entryPoints: ['src/runtime/index.ts'],
    bundle: true,
    write: false,
    metafile: true,
  });
  expect(
    Object.keys(metafile.inputs)
      .filter((file) => !file.startsWith('src/runtime/'))
      .sort(),
  ).toEqual([
    'src/driver/option-checks.ts',
    'src/interface/primitives.ts',
    'src/interface/shapes.ts',
    'src/ir/collections.ts',
    'src/ir/scalars.ts',
    'src/reflect/lookup.ts',
    'src/reflect/uniforms.ts',
    'src/source/nearest-name.ts',
  ]);
});
