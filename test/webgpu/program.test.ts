/** On Dawn's null backend, which validates every call and draws nothing. `judges/webgpu.ts` checks what is drawn. */
import { build } from 'esbuild';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { openDevice, submit, validated } from '../../src/shader-test/webgpu/dawn.js';
import { CompileError, createProgram, type Program, type ProgramOptions } from '../../src/webgpu/index.js';

let device: GPUDevice;

beforeAll(async () => {
  device = await openDevice(['backend=null']);
});

const VERTEX = '#version 450\nvoid main() { gl_Position = vec4(gl_VertexID); }';

function programOf(declarations: string, color: string, options?: ProgramOptions): Program {
  const fragment = `#version 450\n${declarations}\nout vec4 result; void main() { result = vec4(${color}); }`;
  return createProgram(device, { vertex: VERTEX, fragment }, options);
}

function texture(format: GPUTextureFormat = 'rgba8unorm', layers = 1): GPUTexture {
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.RENDER_ATTACHMENT;
  return device.createTexture({ size: [4, 4, layers], format, usage });
}

const buffer = (): GPUBuffer =>
  device.createBuffer({ size: 1024, usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE });

/** Draws once after each step, all in one pass, and gives the floats of each upload. */
async function draw(program: Program, ...steps: Parameters<Program['set']>[0][]): Promise<number[][]> {
  const uploads: number[][] = [];
  const { writeBuffer } = GPUQueue.prototype;
  const spy = vi.spyOn(GPUQueue.prototype, 'writeBuffer').mockImplementation(function (this: GPUQueue, ...args) {
    uploads.push([...new Float32Array(args[2] as ArrayBuffer)]);
    return writeBuffer.apply(this, args);
  });
  const target = texture();
  const encode = (encoder: GPUCommandEncoder): void => {
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }],
    });
    const targets = [{ format: target.format }];
    pass.setPipeline(device.createRenderPipeline(program.renderPipelineDescriptor({ targets })));
    for (const values of steps) {
      program.set(values);
      program.bind(pass, target);
      pass.draw(3);
    }
    pass.end();
  };
  await validated(device, () => submit(device, encode)).finally(() => spy.mockRestore());
  return uploads;
}

describe('uniforms', () => {
  it('start at their defaults, and are uploaded only when they have changed', async () => {
    const program = programOf('uniform vec3 tint = vec3(1, 2, 3); uniform float alpha;', 'tint, alpha');
    expect(await draw(program, {}, {}, { alpha: 4 }, { tint: Float32Array.of(5, 6, 7) })).toEqual([
      [1, 2, 3, 0],
      [1, 2, 3, 4],
      [5, 6, 7, 4],
    ]);
  });

  it('are uploaded again after endFrame, which gives their memory away', async () => {
    const program = programOf('uniform vec4 tint;', 'tint');
    await draw(program, { tint: [1, 2, 3, 4] });
    program.endFrame();
    expect(await draw(program, {})).toEqual([[1, 2, 3, 4]]);
  });

  it('need no new buffer or bind group once a frame fits', async () => {
    const program = programOf('uniform float x; uniform sampler2D map;', 'x * texture(map, vec2(x))');
    const maps = [texture(), texture()];
    const frame = async (): Promise<void> => {
      await draw(program, ...Array.from({ length: 600 }, (_, x) => ({ x, map: maps[x % 2] })));
      program.endFrame();
    };
    for (let i = 0; i < 3; i++) await frame();
    const spies = [vi.spyOn(device, 'createBuffer'), vi.spyOn(device, 'createBindGroup')];
    await frame();
    expect(spies.map((spy) => spy.mock.calls.length)).toEqual([0, 0]);
    vi.restoreAllMocks();
  });

  it.each([
    [{ 'Camera.eye': [1, 2, 3, 4] }],
    [{ 'camera.eye': [1, 2, 3, 4] }],
    [{ eye: [1, 2, 3, 4] }],
    [{ Camera: { eye: [1, 2, 3, 4] } }],
  ])('in a block are set by %j', async (values) => {
    const program = programOf('uniform Camera { vec4 eye; } camera;', 'camera.eye');
    expect(await draw(program, values)).toEqual([[1, 2, 3, 4]]);
  });

  it('outside a block come before a member of the same name', async () => {
    const program = programOf('uniform vec4 x; uniform Block { vec4 x; } block;', 'x + block.x');
    expect(await draw(program, { x: [1, 2, 3, 4] })).toEqual([
      [1, 2, 3, 4],
      [0, 0, 0, 0],
    ]);
  });

  it('may have any name, and need not be used', async () => {
    const program = programOf('uniform vec4 constructor; uniform float unused; uniform sampler2D idle;', 'constructor');
    expect(['constructor', 'unused', 'idle', 'toString'].map(program.has)).toEqual([true, true, true, false]);
    const [upload] = await draw(program, { constructor: [1, 2, 3, 4], unused: 5, idle: texture() });
    expect(upload.slice(0, 4)).toEqual([1, 2, 3, 4]);
  });

  it('include the height of the target and the depth range, unasked', async () => {
    const [upload] = await draw(programOf('', 'gl_FragCoord.y, gl_DepthRange.far, 0, 0', { dialect: 'opengl' }), {});
    expect(upload.filter(Boolean).sort()).toEqual([1, 1, 4]);
  });
});

describe('resources', () => {
  it('of every kind are bound, with the view and sampler that their type needs', async () => {
    const program = programOf(
      `struct Light { sampler2D map; float power; }; uniform Light lights[2];
      uniform samplerCube sky; uniform sampler2DShadow shadow; uniform usampler2D ids; uniform sampler2DArray layers;
      uniform Camera { vec4 eye; }; buffer Log { vec4 last; }; layout(binding = 3) uniform atomic_uint hits;`,
      `last = eye + texture(lights[1].map, eye.xy) * lights[1].power + texture(sky, eye.xyz) + texture(shadow, eye.xyz)
      + texture(ids, eye.xy) + texture(layers, eye.xyz) + atomicCounterIncrement(hits)`,
    );
    const uploads = await draw(program, {
      lights: [{ power: 1 }, { map: { texture: texture().createView(), sampler: device.createSampler() }, power: 2 }],
      sky: texture('rgba8unorm', 6),
      shadow: texture('depth24plus-stencil8'),
      ids: texture('rgba8uint'),
      layers: texture(),
      Camera: { buffer: buffer(), offset: 256, size: 16 },
      Log: buffer(),
      hits: buffer(),
    });
    expect(uploads.map((floats) => floats.filter(Boolean))).toEqual([[1, 2]]);
  });

  it("lay out a buffer block that names no layout as OpenGL's drivers do", () => {
    const { fragment } = programOf('buffer Block { int values[5]; };', 'values[4]', { dialect: 'opengl' });
    expect(fragment.reflection.bindings).toMatchObject([{ size: 20 }]);
  });

  it('may leave a group empty', async () => {
    const program = programOf('layout(set = 2, binding = 0) uniform Block { vec4 x; };', 'x');
    expect(program.bindGroupLayouts).toHaveLength(3);
    expect(await draw(program, {})).toHaveLength(1);
  });

  it('take a depth texture for a plain sampler if it is called unfilterable', async () => {
    const read = (options: ProgramOptions): Promise<unknown> =>
      draw(programOf('uniform sampler2D depth;', 'texture(depth, vec2(0))', options), {
        depth: texture('depth32float'),
      });
    await expect(read({})).rejects.toThrow('WebGPU reports');
    await expect(read({ unfilterable: ['depth'] })).resolves.toEqual([]);
  });

  it('are recognized without a string tag, as Deno gives them', async () => {
    const untagged = <T extends object>(object: T): T =>
      Object.defineProperty(object, Symbol.toStringTag, { value: undefined });
    const program = programOf(
      'uniform sampler2D a, b; uniform Block { vec4 x; };',
      'texture(a, x.xy) + texture(b, x.zw)',
    );
    const b = { texture: untagged(texture().createView()), sampler: untagged(device.createSampler()) };
    expect(String(b.sampler)).toBe('[object Object]');
    await expect(draw(program, { a: untagged(texture()), b, Block: untagged(buffer()) })).resolves.toEqual([]);
  });

  it('serve a compute shader', async () => {
    const compute = `#version 450
      layout(local_size_x = 1) in; layout(rgba8) uniform writeonly image2D image; uniform vec4 color;
      void main() { imageStore(image, ivec2(0), color); }`;
    const program = createProgram(device, { compute });
    const usage = GPUTextureUsage.STORAGE_BINDING;
    program.set({ image: device.createTexture({ size: [4, 4], mipLevelCount: 2, format: 'rgba8unorm', usage }) });
    const encode = (encoder: GPUCommandEncoder): void => {
      const pass = encoder.beginComputePass();
      pass.setPipeline(device.createComputePipeline({ layout: program.layout, compute: program.compute }));
      program.bind(pass);
      pass.dispatchWorkgroups(1);
      pass.end();
    };
    await expect(validated(device, () => submit(device, encode))).resolves.toBeUndefined();
  });
});

describe('a wrong call', () => {
  const declarations = `uniform vec3 tint; uniform sampler2D map;
    uniform A { float x; } a; uniform B { float x; } b; uniform Shared { float y; };`;
  const program = (): Program =>
    programOf(declarations, 'texture(map, tint.xy) + a.x + b.x + y + gl_FragCoord.y', { dialect: 'opengl' });

  it.each([
    [{ tnit: 1 }, "the program has no 'tnit'; it has tint"],
    [{ tint: [1, 2] }, "'tint' has the type vec3, which 2 values do not fill exactly"],
    [{ tint: [1, 2, 3, 4] }, 'which 4 values'],
    [{ tint: [] }, 'which 0 values'],
    [{ tint: undefined }, "'tint' takes numbers, not Undefined"],
    [{ tint: [1, '2', 3] }, "'tint' takes numbers, not String"],
    [{ map: 0 }, "'map' takes a GPUTexture, not Number"],
    [{ x: 1 }, "'x' is in both A and B"],
    [{ A: { z: 1 } }, "no 'A.z'"],
    ['tint', 'set takes an object'],
  ])('set(%j) says what is wrong', (values, message) => {
    expect(() => program().set(values as never)).toThrow(message);
  });

  it('is a texture for a number, or a member of a block that has a buffer', () => {
    expect(() => program().set({ tint: texture() })).toThrow("'tint' takes numbers, not GPUTexture");
    expect(() => program().set({ Shared: buffer(), y: 1 })).toThrow("'y' is in Shared, which is bound to a buffer");
    expect(() => program().set({ Shared: null, y: 1 })).not.toThrow();
  });

  it('is a draw without a texture, or without the target that gl_FragCoord needs', async () => {
    await expect(draw(program(), {})).rejects.toThrow("the program uses 'map': set it to a GPUTexture first");
    expect(() => program().bind({} as never)).toThrow('reads gl_FragCoord');
  });

  it('is an unknown name among the unfilterable', () => {
    expect(() => programOf('', '0', { unfilterable: ['map'] })).toThrow("no texture or sampler 'map'");
  });

  it('is a device that lacks a feature', () => {
    const plain = { createShaderModule() {}, features: new Set() } as never;
    const vertex = '#version 450\nvoid main() { gl_Position = vec4(0); gl_ClipDistance[0] = 1.0; }';
    expect(() => createProgram(plain, { vertex })).toThrow('requiredFeatures: ["clip-distances"]');
  });

  it('is not what a fault in the source is', () => {
    expect(() => programOf('', 'missing')).toThrow(CompileError);
  });
});

describe('a render pipeline', () => {
  it('finds attributes by name', () => {
    const vertex = 'attribute vec4 position; attribute mat4 model; void main() { gl_Position = model * position; }';
    const { attributeLocation } = createProgram(device, { vertex });
    expect(['position', 'model', 'model[3]'].map(attributeLocation)).toEqual([0, 1, 4]);
    expect(() => attributeLocation('pos')).toThrow("no attribute 'pos'; it has position, model[0]");
  });

  it('masks a target that the shader does not write', () => {
    const format = 'rgba8unorm';
    const { fragment } = programOf('', '0').renderPipelineDescriptor({ targets: [{ format }, { format }] });
    expect(fragment?.targets).toEqual([{ format }, { format, writeMask: 0 }]);
  });
});

it('bundles no interpreter, runner, SPIR-V, minifier or source maps', async () => {
  const { metafile } = await build({
    entryPoints: ['src/webgpu/index.ts'],
    bundle: true,
    write: false,
    metafile: true,
  });
  const files = Object.keys(metafile.inputs);
  expect(files).toContain('src/targets/wgsl/emit/index.ts');
  expect(files.filter((file) => /^src\/(cpu|shader-test|cli)\/|spirv\/(?!options)|node_modules/.test(file))).toEqual(
    [],
  );
  expect(files.filter((file) => /minify|source-map/.test(file))).toEqual([]);
});
