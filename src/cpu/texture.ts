/** Textures and samplers as they lie in memory, and access to single texels. */
import type { ScalarType } from '../ir/types.js';
import { roundEven } from '../ir/values.js';

/** Arrays of 8 and 16 bits hold normalized values when a shader reads or writes them as floats. */
export type TexelArray =
  Float32Array | Int32Array | Uint32Array | Int16Array | Uint16Array | Int8Array | Uint8Array | Uint8ClampedArray;

/** Copies an array. The `slice` of Node's `Buffer` would make no copy. */
export function copyOfTexels(data: TexelArray): TexelArray {
  return data instanceof Uint8Array ? new Uint8Array(data) : data.slice();
}

/** One mipmap level. Its texels run along x, then y, then z; the samples of a texel lie together. */
export interface Level {
  readonly width: number;
  readonly height: number;
  /** The slices of a 3D texture, or the layers of any other. A cube has six, in the order +x, -x, +y, -y, +z, -z. */
  readonly depth: number;
  readonly data: TexelArray;
}

export interface Texture {
  readonly levels: readonly Level[];
  /** The number of channels, from 1 to 4. Missing channels are read from (0, 0, 0, 1). */
  readonly channels: number;
  readonly samples: number;
}

export type Filter = 'nearest' | 'linear';

export const WRAP_MODES = [
  'repeat',
  'mirror-repeat',
  'clamp-to-edge',
  'clamp-to-border',
  'mirror-clamp-to-edge',
] as const;

export type Wrap = (typeof WRAP_MODES)[number];

export type Comparison =
  'never' | 'less' | 'equal' | 'less-equal' | 'greater' | 'not-equal' | 'greater-equal' | 'always';

export interface Sampler {
  readonly magFilter: Filter;
  readonly minFilter: Filter;
  /** With `none`, only the first level is read. */
  readonly mipmapFilter: Filter | 'none';
  /** The wrap modes for x, y and z. */
  readonly wrap: readonly Wrap[];
  readonly border: readonly number[];
  readonly compare: Comparison;
  readonly lodBias: number;
  readonly minLod: number;
  readonly maxLod: number;
}

export const DEFAULT_SAMPLER: Sampler = {
  magFilter: 'nearest',
  minFilter: 'nearest',
  mipmapFilter: 'nearest',
  wrap: ['clamp-to-edge', 'clamp-to-edge', 'clamp-to-edge'],
  border: [0, 0, 0, 0],
  compare: 'less-equal',
  lodBias: 0,
  minLod: -1000,
  maxLod: 1000,
};

/** The value of an image or sampler variable. A separate texture or sampler uses only its own field. */
export interface Handle {
  readonly texture: Texture;
  readonly sampler: Sampler;
}

/** The handle of an unbound texture. It reads as opaque black, like an incomplete texture in OpenGL. */
export const UNBOUND: Handle = {
  texture: { levels: [{ width: 1, height: 1, depth: 1, data: new Uint8Array(0) }], channels: 1, samples: 1 },
  sampler: DEFAULT_SAMPLER,
};

export const COMPARISONS: Record<Comparison, (a: number, b: number) => boolean> = {
  never: () => false,
  less: (a, b) => a < b,
  equal: (a, b) => a === b,
  'less-equal': (a, b) => a <= b,
  greater: (a, b) => a > b,
  'not-equal': (a, b) => a !== b,
  'greater-equal': (a, b) => a >= b,
  always: () => true,
};

/** Returns the stored number that represents 1.0, such as 255 for bytes, or 1 if the data is not normalized. */
export function unitOf(data: TexelArray, texel: ScalarType): number {
  if (texel.class !== 'float' || data.BYTES_PER_ELEMENT === 4) return 1;
  const signed = data instanceof Int8Array || data instanceof Int16Array;
  return 2 ** (8 * data.BYTES_PER_ELEMENT - Number(signed)) - 1;
}

/** Converts the channel value `x` to its stored form. `unit` comes from `unitOf`. */
export function encodeChannel(x: number, unit: number): number {
  if (unit === 1) return x;
  const lowest = unit === 0x7f || unit === 0x7fff ? -1 : 0;
  return roundEven(Math.max(lowest, Math.min(x || 0, 1)) * unit);
}

/** Returns the index of a texel in its level's data, or -1 if the texel is out of bounds. */
export function texelOffset(texture: Texture, level: Level, x: number, y: number, z: number, sample = 0): number {
  const { width, height, depth } = level;
  const inside = x >= 0 && x < width && y >= 0 && y < height && z >= 0 && z < depth;
  if (!inside || sample < 0 || sample >= texture.samples) return -1;
  return (((z * height + y) * width + x) * texture.samples + sample) * texture.channels;
}

export function readTexel({ channels }: Texture, { data }: Level, offset: number, type: ScalarType): number[] {
  const unit = unitOf(data, type);
  const texel = [0, 0, 0, 1];
  for (let i = 0; i < channels; i++) {
    const stored = data[offset + i] ?? 0;
    texel[i] = unit === 1 ? stored : Math.max(-1, stored / unit);
  }
  return texel;
}

export function writeTexel(
  { channels }: Texture,
  { data }: Level,
  offset: number,
  type: ScalarType,
  texel: readonly number[],
): void {
  const unit = unitOf(data, type);
  for (let i = 0; i < channels; i++) data[offset + i] = encodeChannel(texel[i], unit);
}
