/**
 * Packs textures and samplers into the buffers that `lower/software/image-tables.ts` describes, for code whose image
 * operations have been lowered.
 */
import { getOrInsert, mustGet } from '../ir/collections.js';
import { layoutOf } from '../ir/layout.js';
import type { Module } from '../ir/module.js';
import type { Variable } from '../ir/nodes.js';
import { arrayOf, F32, type ImageType } from '../ir/types.js';
import type { Value } from '../ir/values.js';
import {
  type HandleState,
  LEVELS,
  Packing,
  poolOf,
  ROLES,
  type Row,
  SAMPLER_FIELDS,
  type SAMPLER_STATE,
  SAMPLERS,
  type Table,
  TEXTURE_FIELDS,
  type TEXTURE_STATE,
  TEXTURES,
} from '../lower/software/image-tables.js';
import type { Resources } from './engine.js';
import { BufferPointer } from './interpreter/pointers.js';
import { TexelPool } from './texel-pool.js';
import { COMPARISONS, encodeChannel, type Handle, type Sampler, type Texture, UNBOUND, unitOf } from './texture.js';

export interface PackedImages {
  /** Returns a buffer for each lowered image, sampler and table, and the original resource for any other variable. */
  readonly resources: Resources;
  /** Copies what has been written to storage images back into the caller's arrays. */
  unpack(): void;
}

/** The filtering code holds texel coordinates in 32-bit floats, which limits the length of a side. */
const LONGEST_SIDE = 2 ** 22;

function samplerState(sampler: Sampler): Row<typeof SAMPLER_STATE> {
  const { magFilter, minFilter, mipmapFilter, wrap, compare } = sampler;
  const byAxis = (word: string): number[] => wrap.map((mode) => Number(mode.includes(word)));
  return {
    magLinear: Number(magFilter === 'linear'),
    minLinear: Number(minFilter === 'linear'),
    hasMipmaps: Number(mipmapFilter !== 'none'),
    mipmapLinear: Number(mipmapFilter === 'linear'),
    repeats: byAxis('repeat'),
    mirrors: byAxis('mirror'),
    hasBorder: byAxis('border'),
    outcomes: [-1, 0, 1].map((reference) => Number(COMPARISONS[compare](reference, 0))),
  };
}

function textureState({ levels, channels, samples }: Texture, { texel, usage }: ImageType): Row<typeof TEXTURE_STATE> {
  const isBytes = samples === 1 && levels.every((level) => unitOf(level.data, texel) === 0xff);
  const isFloat = texel === F32 && channels === 1 && usage !== 'storage';
  const packing = isBytes ? Packing.bytes : isFloat ? Packing.float : Packing.words;
  const unit = unitOf(levels[0].data, texel);
  return {
    hasLevels: Number(levels.length > 1),
    samples,
    channels,
    packing,
    unit,
    least: encodeChannel(-1, unit) / unit,
  };
}

const handleOf = (variable: Variable, resources: Resources): Handle =>
  (resources(variable) as Handle | undefined) ?? UNBOUND;

/** Returns the state of what a variable is bound to, if it is an image or a sampler that has not been lowered. */
export function stateOf(variable: Variable, resources: Resources): HandleState | undefined {
  const { type, space } = variable;
  if (space !== 'uniform' || (type.kind !== 'image' && type.kind !== 'sampler')) return undefined;
  const { texture, sampler } = handleOf(variable, resources);
  return { texture: type.kind === 'image' ? textureState(texture, type) : undefined, sampler: samplerState(sampler) };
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

/** The contents of the buffers that have replaced the images and samplers of some modules. */
export class ImageTables {
  private readonly rows = new Map<Table, Value[]>([TEXTURES, SAMPLERS, LEVELS].map((table) => [table, []]));
  private readonly pools = new Map<string, TexelPool>();
  private readonly handles = new Map<Variable, DataView>();

  /** `resources` gives handles for the images. */
  constructor(modules: readonly Module[], resources: Resources) {
    for (const variable of modules.flatMap(({ variables }) => variables)) {
      const role = ROLES.get(variable);
      if (!role || !('kind' in role)) continue;
      const { texture, sampler } = handleOf(variable, resources);
      const index = role.kind === 'image' ? this.addTexture(texture, role, variable) : 0;
      this.handles.set(variable, new DataView(Int32Array.of(index, this.addSampler(sampler)).buffer));
    }
  }

  /** Returns what a variable holds, or undefined if it has nothing to do with images. Variables may share a pool. */
  contentsOf(variable: Variable): DataView | TexelPool | undefined {
    const role = ROLES.get(variable);
    if (!role || 'kind' in role) return this.handles.get(variable);
    return this.pools.get(role.name) ?? bytesOf(role, this.rows.get(role) ?? []);
  }

  private addSampler(sampler: Sampler): number {
    const { border, lodBias, minLod, maxLod } = sampler;
    const row = { ...samplerState(sampler), border, integerBorder: border, lodBias, minLod, maxLod };
    return this.add(SAMPLERS, inOrder(SAMPLER_FIELDS, row));
  }

  private addTexture(texture: Texture, type: ImageType, { name, decorations }: Variable): number {
    const { levels } = texture;
    const [{ width, height, depth }] = levels;
    if (type.dim !== 'buffer' && Math.max(width, height, depth) > LONGEST_SIDE)
      throw new RangeError(`the texture '${name}' may have ${LONGEST_SIDE} texels along a side`);
    const state = textureState(texture, type);
    const packing = state.packing as Packing;
    const pool = getOrInsert(this.pools, poolOf(type, packing).name, () => new TexelPool(packing, type.texel));
    const isWritten = type.usage === 'storage' && !decorations.readonly;
    const [firstLevel] = levels.map((level) =>
      this.add(LEVELS, [level.width, level.height, level.depth, pool.add(level, texture, type, isWritten)]),
    );
    return this.add(TEXTURES, inOrder(TEXTURE_FIELDS, { ...state, firstLevel, levels: levels.length }));
  }

  private add(table: Table, row: Value): number {
    return mustGet(this.rows, table).push(row) - 1;
  }
}

/** Gives the buffers memory of their own. `modules` are the stages of a program, which share them. */
export function packImages(modules: readonly Module[], resources: Resources): PackedImages {
  const tables = new ImageTables(modules, resources);
  const packed = new Map<TexelPool, DataView>();
  const memoryOf = (pool: TexelPool): DataView =>
    getOrInsert(packed, pool, () => {
      const memory = new ArrayBuffer(pool.byteLength);
      pool.pack(memory, 0);
      return new DataView(memory);
    });
  return {
    resources(variable) {
      const contents = tables.contentsOf(variable);
      return contents instanceof TexelPool ? memoryOf(contents) : (contents ?? resources(variable));
    },
    unpack() {
      for (const [pool, { buffer }] of packed) pool.unpack(buffer, 0);
    },
  };
}
