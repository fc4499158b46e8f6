/** Compiles GLSL by one of several routes, and runs it on a device through `tepui/runtime`. */
import assert from 'node:assert/strict';
import type { Binding } from '../../src/reflect/reflection.js';
import type { UniformValue } from '../../src/reflect/uniforms.js';
import type { CompiledShader, Program, Value } from '../../src/runtime/index.js';
import { bufferWith, readBuffer, readTexture, submit, validated } from '../../src/shader-test/webgpu/dawn.js';
import { compile, compileProgram, loadEntry } from '../packed.js';
import { nagaErrors } from '../wgsl/validate.js';

const { createProgram, pack, unpack } = await loadEntry('tepui/runtime');

export const ROUTES = ['optimized', 'not optimized', 'minified', 'by way of SPIR-V'] as const;

/** The width and height of a picture. */
export const SIDE = 16;

const HEADER = `#version 460
#extension GL_EXT_shader_atomic_float : enable
#extension GL_EXT_shader_atomic_float2 : enable
#extension GL_EXT_shader_8bit_storage : enable
#extension GL_KHR_memory_scope_semantics : enable
`;

export type Checks = Record<string, (gpu: Gpu) => Promise<void>>;

export const range = (length: number): number[] => Array.from({ length }, (_, i) => i);

export class Gpu {
  private program!: Program;
  private bindings: Binding[] = [];
  private readonly buffers = new Map<string, GPUBuffer>();

  constructor(
    readonly device: GPUDevice,
    private readonly route: (typeof ROUTES)[number],
  ) {}

  /** A source that has no version gets `HEADER`. */
  async load(sources: { compute: string } | { vertex: string; fragment: string }): Promise<void> {
    const { route } = this;
    const given = Object.entries(sources).map(([stage, text]): [string, string | Uint32Array] => {
      const options = { stage: stage as 'compute', target: 'spirv', debug: 'names' } as const;
      if (text.startsWith('#version')) return [stage, text];
      return [stage, route === 'by way of SPIR-V' ? compile(HEADER + text, options).code : HEADER + text];
    });
    const options = { optimize: route !== 'not optimized', minify: route === 'minified' };
    const compiled: Record<string, unknown> = compileProgram(Object.fromEntries(given), options);
    const shaders = given.map(([stage]): [string, CompiledShader] => [stage, compiled[stage] as CompiledShader]);
    for (const [, { code }] of shaders) assert.deepEqual(nagaErrors(code), []);
    this.bindings = shaders.flatMap(([, { reflection }]) => reflection.bindings);
    this.program = (await validated(this.device, () =>
      createProgram(this.device, Object.fromEntries(shaders)),
    )) as Program;
  }

  binding(name: string): Binding {
    return this.bindings.find((one) => one.name === name) ?? assert.fail(`there is no binding '${name}'`);
  }

  set(values: Record<string, Value>): void {
    this.program.set(values);
  }

  /** Binds a new buffer that is laid out by reflection. */
  fill(name: string, contents: Record<string, UniformValue>): GPUBuffer {
    const bytes = new Uint8Array(pack(this.binding(name), contents));
    const buffer = bufferWith(this.device, bytes, GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC);
    this.buffers.set(name, buffer);
    this.set({ [name]: buffer });
    return buffer;
  }

  async read<Out = Record<string, number[]>>(name: string): Promise<Out> {
    return unpack(this.binding(name), await readBuffer(this.device, this.buffers.get(name) as GPUBuffer)) as Out;
  }

  texture(format: GPUTextureFormat, size: number[], texels?: ArrayBufferView<ArrayBuffer>, usage = 0): GPUTexture {
    const { TEXTURE_BINDING, COPY_SRC, COPY_DST } = GPUTextureUsage;
    const texture = this.device.createTexture({ format, size, usage: usage | TEXTURE_BINDING | COPY_SRC | COPY_DST });
    const [, height, layers = 1] = size;
    const layout = { bytesPerRow: (texels?.byteLength ?? 0) / height / layers, rowsPerImage: height };
    if (texels) this.device.queue.writeTexture({ texture }, texels, layout, size);
    return texture;
  }

  dispatch(groups: number): Promise<void> {
    const { device, program } = this;
    return validated(device, () =>
      submit(device, (encoder) => {
        const pass = encoder.beginComputePass();
        pass.setPipeline(device.createComputePipeline({ layout: program.layout, compute: program.compute }));
        program.bind(pass);
        pass.dispatchWorkgroups(groups);
        pass.end();
      }),
    );
  }

  /** Draws over zeros, and gives the red of each pixel. */
  async draw(vertices: number, topology: GPUPrimitiveTopology = 'triangle-list'): Promise<number[]> {
    const { device, program } = this;
    const target = this.texture('r32float', [SIDE, SIDE], undefined, GPUTextureUsage.RENDER_ATTACHMENT);
    await validated(device, () =>
      submit(device, (encoder) => {
        const state = { targets: [{ format: target.format }], primitive: { topology } };
        const pass = encoder.beginRenderPass({
          colorAttachments: [{ view: target.createView(), loadOp: 'clear', storeOp: 'store' }],
        });
        pass.setPipeline(device.createRenderPipeline(program.renderPipelineDescriptor(state)));
        program.bind(pass, target);
        pass.draw(vertices);
        pass.end();
      }),
    );
    return [...new Float32Array((await readTexture(device, target, 4)).buffer, 0, SIDE * SIDE)];
  }
}
