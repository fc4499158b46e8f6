/** A test's program and window on WebGL 2. It finds what to set by reflection, as an application would. */

import { DEFAULT_SAMPLER, type Handle } from '../../cpu/texture.js';
import { numericTypeNamed } from '../../interface/type-names.js';
import type { ScalarOrVector } from '../../ir/types.js';
import { type Scalar, wrapper } from '../../ir/values.js';
import { looseBlock } from '../../reflect/lookup.js';
import type { Binding, BufferBinding, Reflection, StageVariable } from '../../reflect/reflection.js';
import type { Device, Draw } from '../backend.js';
import { blackLevels } from '../texels.js';
import { UniformState } from '../uniform-state.js';
import { Unsupported } from '../verdict.js';
import { GL, type LinkedProgram, type RemoteGl } from './remote-gl.js';
import { sourcePath, uniformWords, wordsOf } from './source-names.js';
import { bindTexture } from './textures.js';

const CLIP_DISTANCE = 0x3000;

export class WebGlDevice implements Device {
  readonly inputs: readonly StageVariable[];
  private readonly loose: BufferBinding;
  private readonly bindings: Map<string, Binding>;
  private readonly state: UniformState;
  private readonly textures = new Map<number, Handle>();
  private pixels: Promise<Uint8Array> | undefined;

  constructor(
    private readonly gl: RemoteGl,
    private readonly program: LinkedProgram,
    private readonly stages: readonly Reflection[],
    private readonly size: readonly [width: number, height: number],
  ) {
    const inputs = stages.find(({ stage }) => stage === 'vertex')?.inputs ?? [];
    // Tests count on the first attribute that has no location to get the lowest free one.
    const first =
      !inputs.some(({ location }) => location === 0) && inputs.find(({ location }) => location === undefined);
    this.inputs = inputs.map((input) => (input === first ? { ...input, location: 0 } : input));
    this.loose = looseBlock(stages);
    this.bindings = new Map(stages.flatMap(({ bindings }) => bindings).map((binding) => [binding.name, binding]));
    this.state = new UniformState([this.loose, ...this.bindings.values()]);
    this.state.set('gl_FramebufferHeight', [size[1]], 0);
    gl.openWindow(...size, ['RGBA8']);
  }

  setUniform(name: string, values: readonly Scalar[], blockIndex: number): boolean {
    return this.state.set(name, values, blockIndex);
  }

  setTexture(unit: number, texture: Handle): void {
    this.textures.set(unit, texture);
  }

  setBuffer(): never {
    throw new Unsupported('a storage buffer, which WebGL lacks');
  }

  readBuffer(): never {
    return this.setBuffer();
  }

  dispatch(): never {
    throw new Unsupported('a compute shader, which WebGL lacks');
  }

  clear(color: readonly number[]): void {
    this.gl.call('clearBufferfv', GL('COLOR'), 0, color);
    this.pixels = undefined;
  }

  draw({ attributes, triangles, instances, clipMask }: Draw): void {
    const { gl } = this;
    const planes = [0, 1, 2, 3, 4, 5, 6, 7].filter((i) => clipMask & (1 << i));
    this.setUniforms();
    this.setBlocks();
    for (const input of this.inputs) this.setAttribute(input, attributes.get(input.name) ?? []);
    // WebGL's provoking vertex is the last one, so the corners are rotated.
    gl.buffer('ELEMENT_ARRAY_BUFFER', Uint32Array.from(triangles.flatMap(([a, b, c]) => [b, c, a])));
    for (const i of planes) gl.call('enable', CLIP_DISTANCE + i);
    gl.call('drawElementsInstanced', GL('TRIANGLES'), 3 * triangles.length, GL('UNSIGNED_INT'), 0, instances);
    for (const i of planes) gl.call('disable', CLIP_DISTANCE + i);
    this.pixels = undefined;
  }

  readPixels(): Promise<Uint8Array> {
    this.pixels ??= this.gl.readPixels(...this.size).then((buffer) => new Uint8Array(buffer));
    return this.pixels;
  }

  dispose(): void {
    this.gl.reset();
  }

  /** Uploads the loose uniforms. Each sampler gets its own texture unit, since WebGL lets no two types share one. */
  private setUniforms(): void {
    const { gl, program, state, loose } = this;
    let free = 0;
    for (const uniform of program.uniforms) {
      const path = sourcePath(uniform.name, this.stages);
      if (!uniform.type.includes('SAMPLER')) {
        gl.setUniform(program, uniform, uniformWords(uniform, path, loose, state.bytesOf(loose) as DataView));
        continue;
      }
      const units = Uint32Array.from({ length: uniform.length }, (_, i) => {
        const binding = this.bindings.get(path.replace(/\[0\]$/, `[${i}]`));
        const handle = binding && this.textures.get(state.unitOf(binding));
        const levels = handle?.texture.levels ?? blackLevels(uniform.type.includes('CUBE'));
        bindTexture(gl, free, uniform, levels, handle?.sampler ?? DEFAULT_SAMPLER);
        return free++;
      });
      gl.setUniform(program, uniform, units);
    }
  }

  private setBlocks(): void {
    const { gl, program } = this;
    for (const [index, { name, size }] of program.blocks.entries()) {
      const { buffer } = this.state.bytesOf(
        this.bindings.get(sourcePath(name, this.stages)) as BufferBinding,
      ) as DataView;
      const bytes = new Uint8Array(Math.max(size, buffer.byteLength));
      bytes.set(new Uint8Array(buffer));
      gl.call('uniformBlockBinding', program.handle, index, index);
      gl.call('bindBufferBase', GL('UNIFORM_BUFFER'), index, gl.buffer('UNIFORM_BUFFER', bytes));
    }
  }

  /** Returns an attribute's location, or undefined if it is inactive. A matrix's columns have consecutive locations. */
  private locationOf(name: string): number | undefined {
    const renamed = this.stages[0].renamed ?? [];
    const find = (whole: string): number | undefined => {
      const emitted = renamed.find((entry) => entry.name === whole)?.to ?? whole;
      return this.program.attributes.find((attribute) => attribute.name === emitted)?.location;
    };
    const [, matrix, column] = /^(.*)\[(\d)\]$/.exec(name) ?? [];
    const first = matrix === undefined ? undefined : find(matrix);
    return first === undefined ? find(name) : first + Number(column);
  }

  /** Uploads an attribute. A vector of three or four 64-bit numbers is split into two attributes. */
  private setAttribute({ name, type }: StageVariable, vertices: readonly (readonly Scalar[])[]): void {
    const { gl } = this;
    const { scalar, length } = numericTypeNamed(type) as ScalarOrVector;
    const isInt64 = scalar.bits === 64;
    const words = vertices.flatMap((components) => components.flatMap((x) => wordsOf(wrapper(scalar)(x), scalar)));
    gl.buffer('ARRAY_BUFFER', Uint32Array.from(words));
    for (const [i, part] of (isInt64 && length > 2 ? ['.xy', '.zw'] : ['']).entries()) {
      const location = this.locationOf(name + part);
      if (location === undefined) continue;
      gl.call('enableVertexAttribArray', location);
      const integers = GL(isInt64 || scalar.class === 'uint' ? 'UNSIGNED_INT' : 'INT');
      if (scalar.class === 'float' && !isInt64) gl.call('vertexAttribPointer', location, 4, GL('FLOAT'), false, 0, 0);
      else gl.call('vertexAttribIPointer', location, 4, integers, isInt64 ? 32 : 16, 16 * i);
    }
  }
}
