/** The textures and images that `--texture` gives. */

import type { SamplerOptions, TextureData } from '../cpu/bindings.js';
import { mipmapsOf } from '../cpu/mipmaps.js';
import { flipRows, LARGEST_SIDE } from '../cpu/render.js';
import type { TexelArray } from '../cpu/texture.js';
import { OptionError } from '../driver/options.js';
import { mustPop } from '../ir/collections.js';
import { FileError } from '../node/files.js';
import { readPicture } from '../node/pictures.js';
import { channelsOf } from '../reflect/lookup.js';
import type { StorageTextureBinding, TextureBinding } from '../reflect/reflection.js';
import { wholeNumber } from './arguments.js';

/** The default sampler, which matches the one that Shadertoy uses for a picture. */
export const SMOOTH: SamplerOptions = {
  magFilter: 'linear',
  minFilter: 'linear',
  mipmapFilter: 'linear',
  wrap: 'repeat',
};

/** The sampling keywords that may follow the name of a texture's file, separated by commas. */
const SAMPLING: Record<string, SamplerOptions> = {
  nearest: { magFilter: 'nearest', minFilter: 'nearest', mipmapFilter: 'none' },
  linear: { mipmapFilter: 'none' },
  clamp: { wrap: 'clamp-to-edge' },
  mirror: { wrap: 'mirror-repeat' },
};

export function sizeFrom(text: string): [width: number, height: number] {
  const [width, height = width] = text.split(/x(.*)/is, 2).map(wholeNumber(1, LARGEST_SIDE));
  return [width, height];
}

/** Converts a picture's data to the binding's texel type. A float storage image gets floats, so that stores are not clamped. */
function texelsFor(binding: TextureBinding | StorageTextureBinding, data: Uint8Array | Uint16Array): TexelArray {
  if (/^[iu](?!mage)/.test(binding.type)) return binding.type[0] === 'u' ? new Uint32Array(data) : new Int32Array(data);
  if (binding.kind === 'texture' || /8unorm/.test(binding.storageTexture.format)) return data;
  const white = 2 ** (8 * data.BYTES_PER_ELEMENT) - 1;
  return Float32Array.from(data, (x) => x / white);
}

/** Drops the channels that a storage image's format lacks. */
function channelsFor(binding: StorageTextureBinding, rgba: TexelArray): TexelArray {
  const channels = channelsOf(binding);
  return channels === 4 ? rgba : rgba.filter((_, i) => i % 4 < channels);
}

/**
 * Loads a texture. `text` is a size, or a file, which is added to `inputs`. The faces, layers or slices in a file are
 * squares stacked vertically.
 */
export async function loadTexture(
  binding: TextureBinding | StorageTextureBinding,
  text: string,
  isUpward: boolean,
  inputs: string[],
): Promise<TextureData> {
  const words = text.split(',');
  const sampler = { ...SMOOTH };
  while (words.length > 1 && Object.hasOwn(SAMPLING, words[words.length - 1]))
    Object.assign(sampler, SAMPLING[mustPop(words)]);
  const path = words.join();

  const size = /^\d+x\d+$/.test(path) && path.split('x').map(Number);
  if (size && !size.every((side) => side >= 1 && side <= LARGEST_SIDE))
    throw new OptionError(`the sides of '${binding.name}' must be from 1 to ${LARGEST_SIDE}`);
  if (!size) inputs.push(path);
  const picture = size
    ? { width: size[0], height: size[1], data: new Uint8Array(4 * size[0] * size[1]) }
    : await readPicture(path);

  const { width } = picture;
  const { viewDimension } = binding.kind === 'texture' ? binding.texture : binding.storageTexture;
  const isFlat = viewDimension === '1d' || viewDimension === '2d';
  const depth = isFlat ? 1 : picture.height / width;
  if (depth % (viewDimension.startsWith('cube') ? 6 : 1) !== 0)
    throw new FileError(path, `the ${binding.type} '${binding.name}' takes squares, one below another; a cube six`);
  const data = texelsFor(binding, picture.data);
  if (isUpward && isFlat) flipRows(data, picture.height);
  const texture = { width, height: picture.height / depth, depth, data };
  if (binding.kind !== 'texture') return { ...texture, data: channelsFor(binding, data) };
  if (/int$/.test(binding.texture.sampleType)) Object.assign(sampler, SAMPLING.nearest);
  const hasLevels = sampler.mipmapFilter !== 'none';
  return { ...texture, sampler, mipmaps: hasLevels ? mipmapsOf(texture, viewDimension === '3d') : [] };
}
