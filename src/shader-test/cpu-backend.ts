/** Runs tests on an engine of the CPU. */
import type { EngineKind, Executable, Extent, Resource } from '../cpu/engine.js';
import { Program } from '../cpu/program.js';
import { type DrawCall, draw, outputsOf } from '../cpu/raster/draw.js';
import { VertexBatch } from '../cpu/raster/vertex-batch.js';
import { assemble, recast } from '../cpu/scalars.js';
import { encodeChannel, type Handle } from '../cpu/texture.js';
import type { NamedSource } from '../driver/sources.js';
import type { Stage } from '../ir/interface.js';
import type { Scalar } from '../ir/values.js';
import type { Binding, StageVariable } from '../reflect/reflection.js';
import type { Backend, BufferKind, Device, Draw, SpirvAccess, TestProgram } from './backend.js';
import { UniformState } from './uniform-state.js';
import { Unsupported } from './verdict.js';

const NO_BYTES = new Uint8Array(0);

function attributeReader(program: Program, attributes: Draw['attributes']): DrawCall['attribute'] {
  return (input) =>
    program.reader(input, (part) => {
      const rows = attributes.get(part);
      return rows && ((vertex) => rows[vertex] ?? []);
    });
}

class CpuDevice implements Device {
  readonly inputs: readonly StageVariable[];
  readonly spirv: SpirvAccess = {
    uniformBlocks: (wanted) =>
      this.program.bindings.flatMap((binding) =>
        binding.kind === 'uniform-block' && binding.declaredBinding === wanted
          ? (this.uniforms.bytesOf(binding) ?? [])
          : [],
      ),
    capture: (vertices, attributes) => {
      const shader = this.stage('vertex');
      this.bind();
      return vertices.map((vertex) => {
        const inputs = { instances: 1, attribute: attributeReader(this.program, attributes) };
        const row = Array.from(
          shader.shadeVertices(new VertexBatch(inputs, Uint32Array.of(vertex)), outputsOf(shader)),
        );
        return new Map(
          outputsOf(shader).map((output) => {
            const value = assemble(output.type, () => row.shift() as Scalar);
            return [output.name, recast(value, output.type, this.program.declaredType(output))];
          }),
        );
      });
    },
  };
  private readonly program: Program;
  private readonly uniforms: UniformState;
  private readonly textures = new Map<number, Handle>();
  private readonly buffers = { storage: new Map<number, Uint8Array>(), counter: new Map<number, Uint8Array>() };
  private readonly pixels: Uint8Array;

  constructor(
    engine: EngineKind,
    source: TestProgram,
    private readonly width: number,
    private readonly height: number,
  ) {
    const { stages, defaultVersion, options } = source;
    const settings = { ...options, defaultVersion, link: true };
    const modules = [...(source.modules ?? [])].map(([stage, module]) => [stage, [module]] as const);
    const shaders = new Map<Stage, readonly NamedSource[]>([...stages, ...modules]);
    // GLSL allows subnormal floats to be flushed to zero, and piglit's underflow tests assume that they are.
    this.program = new Program(shaders, settings, engine, { flushSubnormals: true });
    this.inputs = shaders.has('vertex') ? this.program.inputs : [];
    this.uniforms = new UniformState(this.program.bindings);
    this.pixels = new Uint8Array(4 * width * height);
  }

  setUniform(name: string, values: readonly Scalar[], blockIndex: number): boolean {
    return this.uniforms.set(name, values, blockIndex);
  }

  setTexture(unit: number, texture: Handle): void {
    this.textures.set(unit, texture);
  }

  setBuffer(kind: BufferKind, binding: number, bytes: Uint8Array): void {
    this.buffers[kind].set(binding, bytes);
  }

  async readBuffer(kind: BufferKind, binding: number): Promise<Uint8Array> {
    return this.buffers[kind].get(binding) ?? NO_BYTES;
  }

  clear(color: readonly number[]): void {
    const words = new Int32Array(this.pixels.buffer);
    this.pixels.set(color.map((channel) => encodeChannel(channel, 255)));
    words.fill(words[0]);
  }

  draw({ attributes, triangles, ...call }: Draw): void {
    const { width, height, pixels } = this;
    const other = this.program.executables.find(({ module }) => !['vertex', 'fragment'].includes(module.stage));
    if (other) throw new Unsupported(`drawing with a ${other.module.stage} shader`);
    const primitives = { corners: 3, indices: Uint32Array.from(triangles.flat()) } as const;
    const attribute = attributeReader(this.program, attributes);
    this.bind();
    this.program.run(() =>
      draw(
        this.stage('vertex'),
        this.stage('fragment'),
        { ...call, primitives, attribute },
        { width, height, convention: 'opengl', depthRange: 'minus-one-to-one', colors: [pixels] },
      ),
    );
  }

  dispatch(groups: Extent): void {
    this.bind();
    this.program.run(() => this.stage('compute').dispatch(groups));
  }

  async readPixels(): Promise<Uint8Array> {
    return this.pixels;
  }

  dispose(): void {}

  /** Returns a stage, which the runner has already checked that the program has. */
  private stage(stage: Stage): Executable {
    return this.program.stage(stage) as Executable;
  }

  private bind(): void {
    this.program.bind(([binding]) => this.resourceFor(binding));
  }

  private resourceFor(binding: Binding): Resource | undefined {
    if (!('buffer' in binding)) return this.textures.get(this.uniforms.unitOf(binding));
    if (binding.kind !== 'storage-block' && binding.kind !== 'atomic-counters') return this.uniforms.bytesOf(binding);
    const kind = binding.kind === 'storage-block' ? 'storage' : 'counter';
    const bytes = this.buffers[kind].get(binding.declaredBinding ?? 0);
    return bytes && new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }
}

export function cpuBackend(engine: EngineKind): Backend {
  return {
    runsSpirv: true,
    limit: () => Infinity,
    link: async (program, width, height) => new CpuDevice(engine, program, width, height),
    dispose() {},
  };
}
