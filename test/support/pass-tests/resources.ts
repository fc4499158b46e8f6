/** Binds one run of a program to its own copy of the seeded buffers and textures, and finds what it wrote to them. */
import type { Resource } from '../../../src/cpu/engine.js';
import { isInBuffer } from '../../../src/cpu/interpreter/pointers.js';
import { type Handle, type Level, type Texture, UNBOUND } from '../../../src/cpu/texture.js';
import { bindingKey, holdsHandles } from '../../../src/interface/resources.js';
import type { Variable } from '../../../src/ir/nodes.js';
import { asStruct, componentCount, isHandle, partCount, partType } from '../../../src/ir/type-queries.js';
import type { ImageType, StructType, Type } from '../../../src/ir/types.js';
import { readScalar, writeScalar } from '../../../src/ir/values.js';
import { type Inputs, partName, type SeededBuffer } from './inputs.js';
import type { Behaviour } from './observe.js';

/** A buffer's bytes in one row of texels, which is enough for the buffers of these tests. */
function asDataTexture({ buffer, byteLength }: DataView): Handle {
  const level = { width: byteLength / 16, height: 1, depth: 1, data: new Uint32Array(buffer) };
  return { texture: { levels: [level], channels: 4, samples: 1 }, sampler: UNBOUND.sampler };
}

/** The buffer that stands for an image: a header, unless it is a texel buffer, and the channels that its format has. */
class ImageInBuffer {
  readonly words: Uint32Array;
  private readonly texels: Uint32Array;
  private readonly start: number;
  private readonly channels: number;

  constructor({ width, height, depth, data }: Level, block: StructType) {
    const header = block.members.length === 1 ? [] : [width, height, depth, 0];
    this.start = header.length;
    this.channels = componentCount(partType(partType(block, block.members.length - 1), 0));
    this.texels = new Uint32Array(data.buffer);
    this.words = Uint32Array.of(...header, ...this.texels.filter((_, i) => i % 4 < this.channels));
  }

  copyBack(): void {
    for (const [i, word] of this.words.subarray(this.start).entries())
      this.texels[4 * Math.floor(i / this.channels) + (i % this.channels)] = word;
  }
}

export class BoundResources {
  private readonly images: ImageInBuffer[] = [];
  private readonly buffers = new Map<SeededBuffer, DataView>();
  private readonly textures = new Map<{ name: string; texture: Texture }, Texture>();

  constructor(
    private readonly inputs: Inputs,
    variables: readonly Variable[],
  ) {
    // A buffer of atomic counters is complete only once all of them have been seen.
    for (const variable of variables)
      if (variable.space === 'counter') inputs.buffer(variable, variable.name, variable.type, 0);
  }

  resourceFor(variable: Variable): Resource {
    const { decorations } = variable;
    if (decorations.holdsBuffer) return asDataTexture(this.inputs.bytesAt(decorations));
    if (decorations.measures?.what === 'buffer-size') return this.inputs.bytesAt(decorations.measures).byteLength;
    if (variable.space === 'storage' && decorations.emulates && decorations.emulates !== 'float-atomics') {
      const [level] = this.handle(variable, variable.name, undefined, 0).texture.levels;
      const image = new ImageInBuffer(level, asStruct(variable.type));
      this.images.push(image);
      return new DataView(image.words.buffer);
    }
    // An image that is lowered into software has become a buffer, for which `packImages` wants the texture.
    if (isInBuffer(variable) && this.inputs.knowsTexture(variable.decorations.samplerOf ?? variable.name))
      return this.handle(variable, variable.name, undefined, 0);
    let count = 0;
    const take = (name: string, type: Type): Resource => {
      const isBlockArray = type.kind === 'array' && decorations.layout && !decorations.layout.element;
      if (isInBuffer(variable) && !isBlockArray) return this.buffer(this.inputs.buffer(variable, name, type, count++));
      if (isHandle(type)) return this.handle(variable, name, type, count++);
      if (!isBlockArray && !holdsHandles(type)) return this.inputs.value(name, type);
      return Array.from({ length: partCount(type) }, (_, i) => take(partName(name, type, i), partType(type, i)));
    };
    return take(variable.name, variable.type);
  }

  /** Adds each scalar that differs from the seeded one. */
  noteWrites(behaviour: Behaviour): void {
    for (const [{ name, bytes, scalars }, written] of this.buffers) {
      for (const scalar of scalars) {
        const [before, after] = [bytes, written].map((view) => readScalar(view, scalar.offset, scalar.type));
        if (!Object.is(before, after)) behaviour.note(`${name}: ${scalar.name}`, after, scalar.type);
        writeScalar(written, scalar.offset, scalar.type, before);
      }
      for (let at = 0; at < bytes.byteLength; at++)
        if (written.getUint8(at) !== bytes.getUint8(at)) behaviour.note(`${name}: padding ${at}`, written.getUint8(at));
    }
    for (const image of this.images) image.copyBack();
    for (const [{ name, texture }, written] of this.textures) {
      for (const [i, after] of written.levels[0].data.entries())
        if (after !== texture.levels[0].data[i]) behaviour.note(`${name}: channel ${i}`, after);
    }
  }

  private buffer(seeded: SeededBuffer): DataView {
    if (!this.buffers.has(seeded)) this.buffers.set(seeded, new DataView(seeded.bytes.buffer.slice(0)));
    return this.buffers.get(seeded) as DataView;
  }

  private handle(variable: Variable, name: string, type: Type | undefined, index: number): Handle {
    const { set, binding, combines } = variable.decorations;
    const place = binding === undefined ? undefined : bindingKey({ set, binding: binding + index });
    const sampler = this.inputs.sampler(combines?.sampler ?? variable.decorations.samplerOf ?? name, place);
    if (type?.kind === 'sampler') return { texture: UNBOUND.texture, sampler };
    const seeded = this.inputs.texture(combines?.texture ?? name, type as ImageType, place);
    if (!this.textures.has(seeded)) this.textures.set(seeded, structuredClone(seeded.texture));
    return { texture: this.textures.get(seeded) as Texture, sampler };
  }
}
