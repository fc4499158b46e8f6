/**
 * Packs textures and samplers into the buffers that `lower/software/image-tables.ts` describes, for code whose image
 * operations have been lowered.
 */
import { getOrInsert, mustGet } from '../ir/collections.js';
import { layoutOf } from '../ir/layout.js';
import type { Module } from '../ir/module.js';
import type { Variable } from '../ir/nodes.js';
import { arrayOf, F32, I32, type ImageType, type ScalarType } from '../ir/types.js';
import type { Value } from '../ir/values.js';
import {
  LEVELS,
  poolOf,
  ROLES,
  SAMPLER_FIELDS,
  SAMPLERS,
  type Table,
  TEXTURE_FIELDS,
  TEXTURES,
} from '../lower/software/image-tables.js';
import type { Resources } from './engine.js';
import { BufferPointer } from './interpreter/pointers.js';
import {
  COMPARISONS,
  encodeChannel,
  type Handle,
  type Level,
  type Sampler,
  type TexelArray,
  type Texture,
  UNBOUND,
  unitOf,
} from './texture.js';

export interface PackedImages {
  /** Returns a buffer for each lowered image, sampler and table, and the original resource for any other variable. */
  readonly resources: Resources;
  /** Copies what has been written to storage images back into the caller's arrays. */
  unpack(): void;
}

/** The filtering code holds texel coordinates in 32-bit floats, which limits the length of a side. */
const LONGEST_SIDE = 2 ** 22;

type Row<Fields> = Record<keyof Fields, Value>;

/** The texels of one level, and where they are in their pool. */
interface Run {
  readonly data: TexelArray;
  readonly channels: number;
  readonly start: number;
  readonly count: number;
  isWritten: boolean;
}

/** A buffer of texels with four channels each. Normalized bytes stay bytes, and other formats are decoded. */
class Pool {
  private readonly runs: Run[] = [];
  private length = 0;
  private texels: Uint8Array | Float32Array | Int32Array | Uint32Array | undefined;

  /** `scalar` is the type of a channel, or undefined for a pool of bytes. */
  constructor(private readonly scalar: ScalarType | undefined) {}

  /** Adds a level and returns its first texel. Images that share an array share texels, and see each other's writes. */
  add({ width, height, depth, data }: Level, { channels, samples }: Texture, isWritten: boolean): number {
    const count = width * height * depth * samples;
    let run = this.runs.find((other) => other.data === data && other.count === count);
    if (!run) {
      run = { data, channels, start: this.length, count, isWritten };
      this.runs.push(run);
      this.length += count;
    }
    run.isWritten ||= isWritten;
    return run.start;
  }

  pack(): DataView {
    const { scalar } = this;
    const Texels = !scalar ? Uint8Array : scalar === F32 ? Float32Array : scalar === I32 ? Int32Array : Uint32Array;
    this.texels = new Texels(4 * this.length);
    for (const run of this.runs) this.decode(run, this.part(run));
    return new DataView(this.texels.buffer);
  }

  unpack(): void {
    for (const run of this.runs.filter(({ isWritten }) => isWritten)) {
      const { data, channels, count } = run;
      const [texels, unit] = [this.part(run), this.unit(run)];
      if (channels === 4 && data.constructor === texels.constructor) {
        data.set(texels);
        continue;
      }
      // Only changed channels are copied back, since the caller's array may be more precise than the decoded values.
      const before = texels.slice();
      this.decode(run, before);
      for (let i = 0; i < count; i++) {
        for (let c = 0, at = 4 * i; c < channels; c++, at++)
          if (!Object.is(texels[at], before[at])) data[i * channels + c] = encodeChannel(texels[at], unit);
      }
    }
  }

  private part({ start, count }: Run): TexelArray {
    return (this.texels as TexelArray).subarray(4 * start, 4 * (start + count));
  }

  private unit({ data }: Run): number {
    return this.scalar ? unitOf(data, this.scalar) : 1;
  }

  private decode(run: Run, texels: TexelArray): void {
    const { data, channels, count } = run;
    const unit = this.unit(run);
    if (channels === 4 && unit === 1) {
      texels.set(data);
      return;
    }
    for (let i = 0; i < count; i++) {
      texels[4 * i + 3] = this.scalar ? 1 : 0xff;
      for (let c = 0; c < channels; c++) {
        const stored = data[i * channels + c] ?? 0;
        texels[4 * i + c] = unit === 1 ? stored : Math.max(-1, stored / unit);
      }
    }
  }
}

function samplerRow(sampler: Sampler): Row<typeof SAMPLER_FIELDS> {
  const { magFilter, minFilter, mipmapFilter, wrap, border, compare, lodBias, minLod, maxLod } = sampler;
  const byAxis = (word: string): number[] => wrap.map((mode) => Number(mode.includes(word)));
  return {
    magLinear: Number(magFilter === 'linear'),
    minLinear: Number(minFilter === 'linear'),
    hasMipmaps: Number(mipmapFilter !== 'none'),
    mipmapLinear: Number(mipmapFilter === 'linear'),
    repeats: byAxis('repeat'),
    mirrors: byAxis('mirror'),
    hasBorder: byAxis('border'),
    border: border.slice(0, 4),
    integerBorder: border.slice(0, 4),
    outcomes: [-1, 0, 1].map((reference) => Number(COMPARISONS[compare](reference, 0))),
    lodBias,
    minLod,
    maxLod,
  };
}

function bytesOf({ element }: Table, rows: readonly Value[]): DataView {
  const type = arrayOf(element, rows.length);
  const layout = layoutOf(type, 'std430');
  const bytes = new DataView(new ArrayBuffer(layout.size));
  new BufferPointer(bytes, 0, type, layout).store(rows);
  return bytes;
}

const inOrder = <Fields extends object>(fields: Fields, row: Row<Fields>): Value =>
  Object.keys(fields).map((field) => row[field as keyof Fields]);

class Tables {
  private readonly rows = new Map<Table, Value[]>([TEXTURES, SAMPLERS, LEVELS].map((table) => [table, []]));
  private readonly pools = new Map<string, Pool>();
  private readonly packed = new Map<string, DataView>();

  addSampler(sampler: Sampler): number {
    return this.add(SAMPLERS, inOrder(SAMPLER_FIELDS, samplerRow(sampler)));
  }

  addTexture(texture: Texture, type: ImageType, { name, decorations }: Variable): number {
    const { levels, channels, samples } = texture;
    const [{ width, height, depth, data }] = levels;
    if (type.dim !== 'buffer' && Math.max(width, height, depth) > LONGEST_SIDE)
      throw new RangeError(`the texture '${name}' may have ${LONGEST_SIDE} texels along a side`);
    const isBytes = samples === 1 && levels.every((level) => unitOf(level.data, type.texel) === 0xff);
    const { name: key } = poolOf(type, isBytes);
    const pool = getOrInsert(this.pools, key, () => new Pool(isBytes ? undefined : type.texel));
    const isWritten = type.usage === 'storage' && !decorations.readonly;
    const [firstLevel] = levels.map((level) =>
      this.add(LEVELS, [level.width, level.height, level.depth, pool.add(level, texture, isWritten)]),
    );
    const unit = unitOf(data, type.texel);
    const least = encodeChannel(-1, unit) / unit;
    const row = { firstLevel, levels: levels.length, samples, channels, isBytes: Number(isBytes), unit, least };
    return this.add(TEXTURES, inOrder(TEXTURE_FIELDS, row));
  }

  /** Returns the buffer of a table or pool. All textures and samplers must have been added first. */
  buffer(table: Table): DataView {
    const { name } = table;
    const pack = (): DataView => this.pools.get(name)?.pack() ?? bytesOf(table, this.rows.get(table) ?? []);
    return getOrInsert(this.packed, name, pack);
  }

  unpack(): void {
    for (const [name, pool] of this.pools) if (this.packed.has(name)) pool.unpack();
  }

  private add(table: Table, row: Value): number {
    return mustGet(this.rows, table).push(row) - 1;
  }
}

/** `modules` are the stages of a program, which share the buffers. `resources` gives handles for their images. */
export function packImages(modules: readonly Module[], resources: Resources): PackedImages {
  const tables = new Tables();
  const buffers = new Map<Variable, DataView>();
  const roles = modules.flatMap(({ variables }) =>
    variables.map((variable) => [variable, ROLES.get(variable)] as const),
  );
  for (const [variable, role] of roles) {
    if (!role || !('kind' in role)) continue;
    const { texture, sampler } = (resources(variable) as Handle | undefined) ?? UNBOUND;
    const handle = Int32Array.of(
      role.kind === 'image' ? tables.addTexture(texture, role, variable) : 0,
      tables.addSampler(sampler),
    );
    buffers.set(variable, new DataView(handle.buffer));
  }
  for (const [variable, role] of roles) if (role && !('kind' in role)) buffers.set(variable, tables.buffer(role));
  return { resources: (variable) => buffers.get(variable) ?? resources(variable), unpack: () => tables.unpack() };
}
