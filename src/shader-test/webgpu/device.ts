/** A test's program and window on WebGPU. It compiles and binds through `tepui/webgpu`, as an application would. */
import { DEFAULT_SAMPLER, type Handle } from '../../cpu/texture.js';
import type { Scalar } from '../../ir/values.js';
import { blocksWith } from '../../reflect/lookup.js';
import type { Binding, StageVariable } from '../../reflect/reflection.js';
import type { Program } from '../../webgpu/index.js';
import type { BufferKind, Device, Draw } from '../backend.js';
import { blackLevels } from '../texels.js';
import { UniformState } from '../uniform-state.js';
import { Failure, Unsupported } from '../verdict.js';
import { bufferWith, readBuffer, readTexture, submit, validated } from './dawn.js';
import { createSampler, uploadTexture } from './textures.js';
import { vertexBytes, vertexLayout } from './vertices.js';

export type AnyProgram = Program<{ vertex?: string; fragment?: string; compute?: string }>;

const FORMAT = 'rgba8unorm';

const BUFFER_KINDS: Partial<Record<Binding['kind'], BufferKind>> = {
  'storage-block': 'storage',
  'atomic-counters': 'counter',
};

export class WebGpuDevice implements Device {
  readonly inputs: readonly StageVariable[];
  private readonly bindings: readonly Binding[];
  /** The texture unit of each sampler, which WebGPU knows nothing of. */
  private readonly units: UniformState;
  private readonly textures = new Map<number, Handle>();
  private readonly buffers = { storage: new Map<number, GPUBuffer>(), counter: new Map<number, GPUBuffer>() };
  private readonly clipPlanes = new Map<number, number[]>();
  private readonly owned: (GPUBuffer | GPUTexture)[] = [];
  private readonly window: GPUTexture;
  /** The colour of a clear that is deferred to the load operation of the next render pass. */
  private pendingClear: readonly number[] | undefined;
  private pixels: Promise<Uint8Array> | undefined;
  private renderPipeline: GPURenderPipeline | undefined;
  private computePipeline: GPUComputePipeline | undefined;

  constructor(
    private readonly gpu: GPUDevice,
    private readonly program: AnyProgram,
    width: number,
    height: number,
  ) {
    const { vertex, fragment, compute } = program;
    this.inputs = vertex?.reflection.inputs ?? [];
    this.bindings = [vertex, fragment, compute].flatMap((stage) => stage?.reflection.bindings ?? []);
    this.units = new UniformState(this.bindings.filter((binding) => !('buffer' in binding)));
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
    this.window = this.own(gpu.createTexture({ size: [width, height], format: FORMAT, usage }));
  }

  setUniform(name: string, values: readonly Scalar[], blockIndex: number): boolean {
    if (this.units.set(name, values, blockIndex)) return true;
    const path = this.pathOf(name, blockIndex);
    if (!this.program.has(path)) return false;
    const plane = /^gl_ClipPlane\[(\d)\]$/.exec(name)?.[1];
    if (plane) this.clipPlanes.set(Number(plane), values.map(Number));
    try {
      this.program.set({ [path]: values });
    } catch (error) {
      throw error instanceof RangeError ? new Failure(error.message) : error;
    }
    return true;
  }

  setTexture(unit: number, texture: Handle): void {
    this.textures.set(unit, texture);
  }

  setBuffer(kind: BufferKind, binding: number, bytes: Uint8Array): void {
    this.buffers[kind].get(binding)?.destroy();
    const buffer = bufferWith(this.gpu, bytes, GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC);
    this.buffers[kind].set(binding, this.own(buffer));
  }

  async readBuffer(kind: BufferKind, binding: number): Promise<Uint8Array> {
    const buffer = this.buffers[kind].get(binding);
    return buffer ? readBuffer(this.gpu, buffer) : new Uint8Array(0);
  }

  clear(color: readonly number[]): void {
    this.pendingClear = color;
    this.pixels = undefined;
  }

  draw({ attributes, triangles, trianglesPerPrimitive, instances, clipMask }: Draw): Promise<void> {
    const { gpu, program } = this;
    if (trianglesPerPrimitive > 1 && program.fragment?.reflection.features.includes('primitive-index'))
      throw new Unsupported('the gl_PrimitiveID of quads and polygons, which WebGPU lacks');
    // WebGPU cannot switch a plane off, but nothing lies behind a plane of zeros.
    for (const [i, plane] of this.clipPlanes)
      program.set({ [`gl_ClipPlane[${i}]`]: clipMask & (1 << i) ? plane : [0, 0, 0, 0] });
    const inputs = this.inputs.filter(({ used }) => used);
    return validated(gpu, () => {
      const buffers = inputs.length > 0 ? [vertexLayout(inputs, program.attributeLocation)] : [];
      this.renderPipeline ??= gpu.createRenderPipeline(
        program.renderPipelineDescriptor({ buffers, targets: [{ format: FORMAT }] }),
      );
      const pipeline = this.renderPipeline;
      const vertices = this.own(bufferWith(gpu, vertexBytes(inputs, attributes), GPUBufferUsage.VERTEX));
      const indices = this.own(bufferWith(gpu, Uint32Array.from(triangles.flat()), GPUBufferUsage.INDEX));
      this.setResources();
      this.render((pass) => {
        pass.setPipeline(pipeline);
        pass.setVertexBuffer(0, vertices);
        pass.setIndexBuffer(indices, 'uint32');
        program.bind(pass, this.window);
        pass.drawIndexed(3 * triangles.length, instances);
      });
    });
  }

  dispatch(groups: readonly [number, number, number]): Promise<void> {
    const { gpu, program } = this;
    return validated(gpu, () => {
      const compute = program.compute as GPUProgrammableStage;
      this.computePipeline ??= gpu.createComputePipeline({ layout: program.layout, compute });
      const pipeline = this.computePipeline;
      this.setResources();
      submit(gpu, (encoder) => {
        const pass = encoder.beginComputePass();
        pass.setPipeline(pipeline);
        program.bind(pass);
        pass.dispatchWorkgroups(...groups);
        pass.end();
      });
      program.endFrame();
    });
  }

  /** Reads the window. The program draws upside down, so the first row is OpenGL's bottom row. */
  readPixels(): Promise<Uint8Array> {
    if (this.pendingClear) this.render(() => {});
    this.pixels ??= readTexture(this.gpu, this.window, 4);
    return this.pixels;
  }

  dispose(): void {
    for (const object of this.owned) object.destroy();
  }

  private own<T extends GPUBuffer | GPUTexture>(object: T): T {
    this.owned.push(object);
    return object;
  }

  private render(record: (pass: GPURenderPassEncoder) => void): void {
    const clearValue = this.pendingClear && [...this.pendingClear];
    const view = this.window.createView();
    submit(this.gpu, (encoder) => {
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view, loadOp: clearValue ? 'clear' : 'load', clearValue, storeOp: 'store' }],
      });
      record(pass);
      pass.end();
    });
    this.program.endFrame();
    this.pendingClear = undefined;
    this.pixels = undefined;
  }

  /** Returns a uniform's name for `program.set`, adding the index that OpenGL omits for an array of blocks. */
  private pathOf(name: string, blockIndex: number): string {
    const owners = blocksWith(this.bindings, name);
    const block = [...new Set(owners.map((owner) => owner.name))][blockIndex];
    return block?.endsWith(']') ? block + name.slice(name.indexOf('.')) : name;
  }

  /** Binds each resource that the program uses to the current contents of its texture unit or binding point. */
  private setResources(): void {
    const { gpu, program } = this;
    for (const binding of this.bindings.filter(({ used }) => used)) {
      const handle = this.textures.get(this.units.unitOf(binding));
      const kind = BUFFER_KINDS[binding.kind];
      const isImage = binding.kind === 'storage-texture' || (binding.emulates && binding.emulates !== 'float-atomics');
      if (isImage) throw new Unsupported(`an image to bind to '${binding.name}'`);
      if (binding.kind === 'texture') {
        const levels = handle?.texture.levels ?? blackLevels(binding.texture.viewDimension.startsWith('cube'));
        program.set({ [binding.name]: this.own(uploadTexture(gpu, binding, levels)) });
      } else if (binding.kind === 'sampler') {
        program.set({ [binding.name]: createSampler(gpu, binding, handle?.sampler ?? DEFAULT_SAMPLER) });
      } else if (kind) {
        const buffer = this.buffers[kind].get(binding.declaredBinding ?? 0);
        if (!buffer) throw new Unsupported(`a buffer for '${binding.name}', since WebGPU runs nothing without one`);
        program.set({ [binding.name]: buffer });
      }
    }
  }
}
