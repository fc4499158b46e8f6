/**
 * Seeded inputs, uniforms, buffers and textures for a program. Each is made when a program first asks for it, and is
 * remembered by its place (location or binding) and by its name. So a program gets the same data after a pass has split,
 * packed, retyped or moved its interface, as long as the pass kept either the place or the name.
 */
import { DEFAULT_SAMPLER, type Level, type Sampler, type Texture } from '../../../src/cpu/texture.js';
import { bindingKey } from '../../../src/interface/resources.js';
import { hashOfName } from '../../../src/interface/slots.js';
import { mustGet } from '../../../src/ir/collections.js';
import { type Layout, layoutOf, partLayout } from '../../../src/ir/layout.js';
import type { Variable } from '../../../src/ir/nodes.js';
import { partCount, partType } from '../../../src/ir/type-queries.js';
import { type ImageType, type ScalarType, scalarType, type Type } from '../../../src/ir/types.js';
import { readScalar, type Scalar, type Value, wrapper, writeScalar } from '../../../src/ir/values.js';
import { randomNumbers } from '../random-program.js';

export interface InputSettings {
  /** By name: the scalars of an input or uniform, or the state of a sampler. */
  readonly given: Readonly<Record<string, Scalar | readonly Scalar[] | Partial<Sampler>>>;
  /** Integers have any bits, and floats span many binades. */
  readonly wide: boolean;
}

/** A scalar in a buffer, as the first program to use the buffer declared it. */
export interface BufferScalar {
  readonly name: string;
  readonly offset: number;
  readonly type: ScalarType;
}

export interface SeededBuffer {
  readonly name: string;
  readonly bytes: DataView;
  readonly scalars: readonly BufferScalar[];
}

/** The length of an array that the buffer decides. */
const OPEN_LENGTH = 16;

/** Narrow scalars are held in 32 bits, as the lowerings of numbers hold them. */
const heldType = (type: ScalarType): ScalarType => scalarType(type.class, Math.max(type.bits, 32));

export const wordCount = (type: ScalarType): number => Math.ceil(type.bits / 32);

export function toWords(scalar: Scalar, type: ScalarType): number[] {
  const words = new Uint32Array(wordCount(type));
  writeScalar(new DataView(words.buffer), 0, heldType(type), scalar);
  return [...words];
}

export function fromWords(words: readonly number[], type: ScalarType): Scalar {
  return wrapper(type)(readScalar(new DataView(Uint32Array.from(words).buffer), 0, heldType(type)));
}

/** `draw.lights[1]` and `draw_lights_1` are one name, since passes join the steps of a path in either way. */
export function plainName(name: string): string {
  return name.replace(/\W+/g, '_').replace(/^_|_$/g, '');
}

export function partName(name: string, type: Type, index: number): string {
  return type.kind === 'struct' ? `${name}.${type.members[index].name}` : `${name}[${index}]`;
}

export class Inputs {
  private readonly remembered = new Map<string, unknown>();

  constructor(
    private readonly seed: number,
    private readonly settings: InputSettings,
  ) {}

  /** Gives what is remembered under the first known key, or else what `make` gives. */
  recall<T>(keys: readonly string[], make: () => T): T {
    const known = keys.find((key) => this.remembered.has(key));
    const value = known === undefined ? make() : (this.remembered.get(known) as T);
    for (const key of keys) if (!this.remembered.has(key)) this.remembered.set(key, value);
    return value;
  }

  /**
   * Component `index` of the scalar or vector `name`. `place` gives the key of each of its words by location, and
   * `vertex` tells the values of an attribute or varying apart.
   */
  scalar(name: string, index: number, type: ScalarType, vertex = 0, place?: (word: number) => string): Scalar {
    const fresh = toWords(this.freshScalar(plainName(name), index, type, vertex), type);
    const words = fresh.map((word, i) => {
      const byName = `${plainName(name)} ${index * fresh.length + i}`;
      const keys = [...(place ? [place(i)] : []), byName].map((key) => `word ${vertex} ${key}`);
      return this.recall(keys, () => word);
    });
    return fromWords(words, type);
  }

  value(name: string, type: Type): Value {
    if (type.kind === 'scalar') return this.scalar(name, 0, type);
    return Array.from({ length: partCount(type) }, (_, i) =>
      type.kind === 'vector'
        ? this.scalar(name, i, type.scalar)
        : this.value(partName(name, type, i), partType(type, i)),
    );
  }

  /** The buffer for a variable, or for element `index` of an array of blocks. */
  buffer(variable: Variable, name: string, type: Type, index: number): SeededBuffer {
    const { set, binding, block, anonymous, layout = layoutOf(type, 'std430'), offset = 0 } = variable.decorations;
    const place = binding === undefined ? [] : [bindingKey({ set, binding: binding + index })];
    const label = (block ?? variable.name) + name.slice(variable.name.length);
    const keys = [...place, plainName(label)].map((key) => `buffer ${key}`);
    const buffer = this.recall(keys, () => ({ name: label, bytes: new DataView(new ArrayBuffer(0)), scalars: [] }));
    // Atomic counters are several variables in one buffer.
    if (buffer.scalars.length === 0 || variable.space === 'counter')
      this.fill(buffer, anonymous ? '' : name, type, layout, offset);
    return buffer;
  }

  /** The bytes of the buffer that an earlier program had at a binding. */
  bytesAt(place: { set?: number; binding?: number }): DataView {
    return (mustGet(this.remembered, `buffer ${bindingKey(place)}`) as SeededBuffer).bytes;
  }

  knowsTexture(name: string): boolean {
    return this.remembered.has(`texture ${plainName(name)}`);
  }

  texture(name: string, type: ImageType, place: string | undefined): { name: string; texture: Texture } {
    const keys = [plainName(name), ...(place ? [place] : [])].map((key) => `texture ${key}`);
    return this.recall(keys, () => ({ name, texture: this.freshTexture(name, type) }));
  }

  sampler(name: string, place: string | undefined): Sampler {
    const keys = [plainName(name), ...(place ? [place] : [])].map((key) => `sampler ${key}`);
    return this.recall(keys, () => {
      const below = this.random(`sampler ${name}`);
      const filter = below(2) ? 'linear' : 'nearest';
      const wrap = new Array(3).fill(below(2) ? 'repeat' : 'clamp-to-edge');
      const given = this.settings.given[plainName(name)] as Partial<Sampler> | undefined;
      return { ...DEFAULT_SAMPLER, magFilter: filter, minFilter: filter, mipmapFilter: filter, wrap, ...given };
    });
  }

  private random(key: string): (bound: number) => number {
    return randomNumbers(hashOfName(`${this.seed} ${key}`));
  }

  private freshScalar(name: string, index: number, type: ScalarType, vertex: number): Scalar {
    const given = [this.settings.given[name] ?? []].flat()[index] as Scalar | undefined;
    if (given !== undefined) return wrapper(type)(given);
    const below = this.random(`${name} ${index} ${vertex}`);
    const word = (): number => below(2 ** 16) * 2 ** 16 + below(2 ** 16);
    if (type.class === 'bool') return below(2) === 1;
    if (type.class === 'float') {
      const size = this.settings.wide ? (1 + word() / 2 ** 32) * 2 ** (below(24) - 12) : (1 + below(255)) / 128;
      return wrapper(type)(below(4) === 0 ? -size : size);
    }
    if (!this.settings.wide) return wrapper(type)(below(4) * below(50));
    return wrapper(type)(type.bits === 64 ? (BigInt(word()) << 32n) | BigInt(word()) : word());
  }

  private fill(
    buffer: { bytes: DataView; scalars: BufferScalar[] },
    root: string,
    whole: Type,
    tree: Layout,
    start: number,
  ): void {
    const values: Scalar[] = [];
    const scalars: BufferScalar[] = [];
    const visit = (name: string, type: Type, layout: Layout, offset: number, component = 0): void => {
      if (type.kind === 'scalar' || type.kind === 'atomic') {
        scalars.push({ name: `${plainName(name)} ${component}`, offset, type: type.scalar });
        values.push(this.scalar(name, component, type.scalar));
        return;
      }
      for (let i = 0; i < (partCount(type) || OPEN_LENGTH); i++) {
        const part = partLayout(layout, i);
        if (type.kind === 'vector') visit(name, type.scalar, part.layout, offset + part.offset, i);
        else visit(partName(name, type, i), partType(type, i), part.layout, offset + part.offset);
      }
    };
    visit(root, whole, tree, start);
    buffer.scalars.push(...scalars);
    const end = Math.max(tree.size, ...buffer.scalars.map(({ offset, type }) => offset + type.bits / 8));
    const bytes = new Uint8Array(Math.ceil(end / 16) * 16);
    bytes.set(new Uint8Array(buffer.bytes.buffer));
    buffer.bytes = new DataView(bytes.buffer);
    for (const [i, { offset, type }] of scalars.entries()) writeScalar(buffer.bytes, offset, type, values[i]);
  }

  private freshTexture(name: string, { dim, arrayed, multisampled, usage, texel }: ImageType): Texture {
    const below = this.random(`texture ${name}`);
    const samples = multisampled ? 4 : 1;
    const hasLevels = usage !== 'storage' && !multisampled && ['1d', '2d', '3d', 'cube'].includes(dim);
    const Texels = texel.class === 'float' ? Float32Array : texel.class === 'int' ? Int32Array : Uint32Array;
    const levels = Array.from({ length: hasLevels ? 3 : 1 }, (_, level): Level => {
      const width = 8 >> level;
      const height = dim === '1d' || dim === 'buffer' ? 1 : dim === 'cube' ? width : 4 >> level;
      const depth = dim === '3d' ? 4 >> level : (dim === 'cube' ? 6 : 1) * (arrayed ? 3 : 1);
      const data = new Texels(width * height * depth * samples * 4);
      for (let i = 0; i < data.length; i++) data[i] = below(256) / (texel.class === 'float' ? 256 : 1);
      return { width, height, depth, data };
    });
    return { levels, channels: 4, samples };
  }
}
