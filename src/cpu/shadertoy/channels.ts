/** Checks what a channel is given, and turns it into a texture and a sampler as Shadertoy would upload them. */
import { oneOf, wholeNumber, withFields } from '../arguments.js';
import type { SamplerOptions, TextureData } from '../bindings.js';
import { mipmapsOf } from '../mipmaps.js';
import { flipRows } from '../render.js';
import { copyOfTexels } from '../texture.js';
import {
  BUFFER_NAMES,
  type BufferName,
  type Channel,
  type ChannelCube,
  type ChannelPicture,
  type ChannelSettings,
  type ChannelSource,
  type ChannelVolume,
  FILTERS,
  WRAPS,
} from './project.js';

export interface Input {
  readonly type: 'sampler2D' | 'samplerCube' | 'sampler3D';
  /** A name stands for a texture that changes from frame to frame. An empty channel has no source. */
  readonly source: BufferName | 'keyboard' | TextureData | undefined;
  readonly sampler: SamplerOptions;
}

const DEFAULTS = {
  picture: { filter: 'mipmap', wrap: 'repeat', flip: true },
  cube: { filter: 'mipmap', wrap: 'clamp', flip: false },
  volume: { filter: 'mipmap', wrap: 'repeat', flip: false },
  buffer: { filter: 'linear', wrap: 'clamp', flip: false },
  keyboard: { filter: 'nearest', wrap: 'clamp', flip: false },
} as const satisfies Record<string, ChannelSettings>;

export const EMPTY_INPUT: Input = { type: 'sampler2D', source: undefined, sampler: {} };

function kindOf(source: ChannelSource, where: string): keyof typeof DEFAULTS {
  if (typeof source === 'string')
    return oneOf(where, source, [...BUFFER_NAMES, 'keyboard']) === 'keyboard' ? 'keyboard' : 'buffer';
  if ('faces' in Object(source)) return 'cube';
  return typeof (source as ChannelVolume)?.depth === 'number' ? 'volume' : 'picture';
}

/** Copies a picture, so that the caller's array is neither changed nor read later. */
function copyOf(picture: ChannelPicture, depth: number, flip: boolean, where: string): TextureData {
  if (!ArrayBuffer.isView(picture?.data))
    throw new TypeError(`${where} must be a buffer's name, 'keyboard', { width, height, data } or { faces }`);
  const { width, height } = picture;
  for (const [side, size] of Object.entries({ width, height, depth })) wholeNumber(`the ${side} of ${where}`, size, 1);
  const { length } = picture.data;
  if (![1, 2, 3, 4].includes(length / (width * height * depth)))
    throw new RangeError(`${where} has ${length} numbers, not one to four for each of its texels`);
  const data = copyOfTexels(picture.data);
  if (flip) flipRows(data, height);
  return { width, height, depth, data };
}

function cubeOf({ faces }: ChannelCube, flip: boolean, where: string): TextureData {
  const copies = Array.from(faces, (face) => copyOf(face, 1, flip, where));
  const [first] = copies;
  const fits = ({ width, height, data }: TextureData): boolean =>
    width === first.width &&
    height === width &&
    data.length === first.data.length &&
    data.constructor === first.data.constructor;
  if (copies.length !== 6 || !copies.every(fits))
    throw new RangeError(`${where} must have six square faces of one size and format`);
  const { length } = first.data;
  const data = new (first.data.constructor as Uint8ArrayConstructor)(6 * length);
  // Flipping turns the whole cube upside down, so its top and bottom change places.
  for (const [i, face] of [0, 1, flip ? 3 : 2, flip ? 2 : 3, 4, 5].entries()) data.set(copies[face].data, i * length);
  return { ...first, depth: 6, data };
}

/** `where` names the channel in errors. */
export function inputOf(channel: Channel, where: string): Input {
  if (channel === null) return EMPTY_INPUT;
  const { source, ...settings } =
    typeof channel === 'object' && 'source' in channel
      ? withFields(where, channel, ['source', 'filter', 'wrap', 'flip'])
      : { source: channel };
  const kind = kindOf(source, where);
  const defaults = DEFAULTS[kind];
  const { filter = defaults.filter, wrap = defaults.wrap, flip = defaults.flip }: ChannelSettings = settings;
  oneOf(`the filter of ${where}`, filter, FILTERS);
  oneOf(`the wrap of ${where}`, wrap, WRAPS);
  oneOf(`the flip of ${where}`, flip, [true, false]);
  const magFilter = filter === 'nearest' ? 'nearest' : 'linear';
  const sampler: SamplerOptions = {
    ...{ magFilter, minFilter: magFilter, mipmapFilter: filter === 'mipmap' ? 'linear' : 'none' },
    wrap: wrap === 'clamp' ? 'clamp-to-edge' : 'repeat',
  };
  if (typeof source === 'string') return { type: source === 'cubeA' ? 'samplerCube' : 'sampler2D', source, sampler };

  const [type, texture]: [Input['type'], TextureData] =
    kind === 'cube'
      ? ['samplerCube', cubeOf(source as ChannelCube, flip, where)]
      : kind === 'volume'
        ? ['sampler3D', copyOf(source as ChannelVolume, (source as ChannelVolume).depth, false, where)]
        : ['sampler2D', copyOf(source as ChannelPicture, 1, flip, where)];
  const mipmaps = filter === 'mipmap' ? mipmapsOf(texture, kind === 'volume') : [];
  return { type, source: { ...texture, mipmaps }, sampler };
}
