/**
 * The layout of the buffers that replace images and samplers, which the lowered code reads and the host fills.
 *
 * A handle is a pair of indices, into the textures and into the samplers. A texture has a run of levels, and a level a
 * run of texels in some pool. Texels of 8-bit normalized channels take one word each, as do sampled texels of one
 * float. All others take four.
 *
 * Each slice of a sampled 2D texture has a margin of one texel, which repeats the opposite edge. The four texels of a
 * linear filter then always lie in a square.
 */
import type { Variable } from '../../ir/nodes.js';
import { F32, I32, type ImageType, type SamplerType, structOf, type Type, vectorOf } from '../../ir/types.js';
import type { Value } from '../../ir/values.js';

export const HANDLE = vectorOf(I32, 2);

/** In the tables, a flag is 0 or 1. */
const FLAG = I32;
const FLAG_BY_AXIS = vectorOf(FLAG, 3);

/** How a pool holds a texel: as four words, as four bytes, or as one float. */
export enum Packing {
  words,
  bytes,
  float,
}

/** The fields of a texture that have few values, so that code may be specialized on them. */
export const TEXTURE_STATE = {
  hasLevels: FLAG,
  samples: I32,
  channels: I32,
  packing: I32,
  /**
   * The stored number that means 1.0, which is 1 unless the format is normalized, and the least value of the format.
   */
  unit: F32,
  least: F32,
};

export const TEXTURE_FIELDS = { firstLevel: I32, levels: I32, ...TEXTURE_STATE };

export const SAMPLER_STATE = {
  magLinear: FLAG,
  minLinear: FLAG,
  hasMipmaps: FLAG,
  mipmapLinear: FLAG,
  repeats: FLAG_BY_AXIS,
  mirrors: FLAG_BY_AXIS,
  hasBorder: FLAG_BY_AXIS,
  /** What a comparison gives if the reference is less than the texel, equal to it, or greater. */
  outcomes: vectorOf(F32, 3),
};

export const SAMPLER_FIELDS = {
  ...SAMPLER_STATE,
  border: vectorOf(F32, 4),
  integerBorder: vectorOf(I32, 4),
  lodBias: F32,
  minLod: F32,
  maxLod: F32,
};

export type Row<Fields> = Record<keyof Fields, Value>;

/** What is known, when the code is written, of the texture and the sampler that a variable holds. */
export interface HandleState {
  readonly texture?: Row<typeof TEXTURE_STATE>;
  readonly sampler: Row<typeof SAMPLER_STATE>;
}

/** A buffer that is an array. */
export interface Table {
  readonly name: string;
  readonly element: Type;
  readonly space: 'uniform' | 'storage';
}

function tableOf(name: string, fields: Record<string, Type>): Table {
  const members = Object.entries(fields).map(([field, type]) => ({ name: field, type }));
  return { name: `gl_${name}s`, element: structOf(name, members), space: 'uniform' };
}

export const TEXTURES = tableOf('Texture', TEXTURE_FIELDS);
export const SAMPLERS = tableOf('Sampler', SAMPLER_FIELDS);
/** The table of mip levels. An entry has the width, height, depth, and the index of the first texel. */
export const LEVELS: Table = { name: 'gl_Levels', element: vectorOf(I32, 4), space: 'uniform' };

/** The buffer that holds the texels of an image of this type. Only that of storage images is writable. */
export function poolOf({ usage, texel }: ImageType, packing: Packing): Table {
  const space = usage === 'storage' ? 'storage' : 'uniform';
  const name = `gl_Texels_${space}_${packing === Packing.words ? texel.name : Packing[packing]}`;
  return { name, element: [vectorOf(texel, 4), I32, F32][packing], space };
}

export function hasMargin({ usage, dim, multisampled }: ImageType): boolean {
  return usage !== 'storage' && dim === '2d' && !multisampled;
}

/** Tells the host what a variable is: the table that it holds, or the image or sampler type that it had. */
export const ROLES = new WeakMap<Variable, Table | ImageType | SamplerType>();
