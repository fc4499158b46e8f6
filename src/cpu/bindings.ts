/** Turns the buffers, uniforms and textures that a caller names into the resources of a program. */

import { refuseMisspelled } from '../driver/option-checks.js';
import { mustGet } from '../ir/collections.js';
import { blocksWith, holdsUniforms, keysOf, namesOf } from '../reflect/lookup.js';
import type { Binding, BufferBinding, StorageTextureBinding, TextureBinding } from '../reflect/reflection.js';
import { defaultBytes, type UniformValue, writeUniform } from '../reflect/uniforms.js';
import { oneOf, rgba, wholeNumber, withFields } from './arguments.js';
import type { Resource } from './engine.js';
import type { Program } from './program.js';
import {
  COMPARISONS,
  DEFAULT_SAMPLER,
  type Handle,
  type Sampler,
  type TexelArray,
  UNBOUND,
  WRAP_MODES,
  type Wrap,
} from './texture.js';

/** By default the nearest texel of the nearest level is read, and coordinates are clamped to the edge. */
export interface SamplerOptions extends Partial<Omit<Sampler, 'wrap'>> {
  /** One wrap mode for all axes, or one for each axis. */
  wrap?: Wrap | readonly Wrap[];
}

export interface TextureData {
  width: number;
  height?: number;
  /** The slices of a 3D texture, or the layers of an array. A cube has six: +x, -x, +y, -y, +z, -z. */
  depth?: number;
  /** One to four channels a texel, the row at coordinate 0 first. A storage image is written in place. */
  data: TexelArray;
  /** The levels after the first, each half as large as the one before. */
  mipmaps?: readonly TexelArray[];
  /** The number of samples in each texel of a multisampled texture. */
  samples?: number;
  sampler?: SamplerOptions;
}

/** What `render` has given, as a texture that is the right way up. */
export interface PictureTexture extends Pick<TextureData, 'data' | 'sampler'> {
  readonly width: number;
  readonly height: number;
  readonly attachments: readonly TexelArray[];
  readonly depth?: Float32Array;
}

/** A key is a name from the shader, a `binding`, or a set and binding such as `'1:0'`. */
export interface Bindings<Texture = TextureData | PictureTexture> {
  /** Storage blocks, uniform blocks and atomic counters, laid out as the shader says. They are written in place. */
  buffers?: Readonly<Record<string, ArrayBufferView | ArrayBufferLike>>;
  /** Uniforms and push constants, by names such as `time` or `lights[0].color`. The rest keep their initial values. */
  uniforms?: Readonly<Record<string, UniformValue>>;
  textures?: Readonly<Record<string, Texture>>;
  /** The state of separate samplers, which the shader declares apart from any texture. */
  samplers?: Readonly<Record<string, SamplerOptions>>;
}

const TEXTURE_FIELDS = ['width', 'height', 'depth', 'data', 'mipmaps', 'samples', 'sampler'];

const SECTIONS = ['buffers', 'textures', 'samplers'] as const;
export const BINDING_FIELDS = [...SECTIONS, 'uniforms'];

function sectionOf(binding: Binding): (typeof SECTIONS)[number] {
  if ('buffer' in binding) return 'buffers';
  return binding.kind === 'sampler' ? 'samplers' : 'textures';
}

export function viewOf(buffer: ArrayBufferView | ArrayBufferLike, name: string): DataView {
  if (ArrayBuffer.isView(buffer)) return new DataView(buffer.buffer, buffer.byteOffset, buffer.byteLength);
  if (typeof buffer?.byteLength === 'number') return new DataView(buffer);
  throw new TypeError(`the buffer of '${name}' must be a typed array, a DataView or an ArrayBuffer`);
}

function samplerOf(fields: SamplerOptions = {}): Sampler {
  const { wrap = DEFAULT_SAMPLER.wrap, ...options } = withFields('a sampler', fields, Object.keys(DEFAULT_SAMPLER));
  const modes = [0, 1, 2].map((axis) => (typeof wrap === 'string' ? wrap : (wrap[axis] ?? 'clamp-to-edge')));
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const sampler = { ...DEFAULT_SAMPLER, ...Object.fromEntries(given), wrap: modes };
  for (const mode of modes) oneOf('wrap', mode, WRAP_MODES);
  oneOf('magFilter', sampler.magFilter, ['nearest', 'linear']);
  oneOf('minFilter', sampler.minFilter, ['nearest', 'linear']);
  oneOf('mipmapFilter', sampler.mipmapFilter, ['nearest', 'linear', 'none']);
  oneOf('compare', sampler.compare, Object.keys(COMPARISONS));
  return { ...sampler, border: rgba('border', sampler.border) };
}

export function isTexelArray(data: TexelArray): boolean {
  return ArrayBuffer.isView(data) && data.BYTES_PER_ELEMENT <= 4;
}

function handleOf(given: TextureData, binding: TextureBinding | StorageTextureBinding): Handle {
  const { name } = binding;
  // Only near misses are refused, since an image object from another library has extra fields.
  refuseMisspelled(`the texture '${name}'`, Object.keys(given), TEXTURE_FIELDS);
  const dimension = ('texture' in binding ? binding.texture : binding.storageTexture).viewDimension;
  const { width, height = 1, depth = dimension === 'cube' ? 6 : 1, samples = 1, data, mipmaps = [] } = given;
  if (![data, ...mipmaps].every(isTexelArray))
    throw new TypeError(`the data of the texture '${name}' must be a typed array, of 8, 16 or 32 bits a number`);
  for (const [side, size] of Object.entries({ width, height, depth, samples }))
    wholeNumber(`the ${side} of '${name}'`, size, 1);
  const channels = data.length / (width * height * depth * samples);
  const levels = [data, ...mipmaps].map((texels, level) => {
    const halved = (size: number): number => Math.max(1, size >> level);
    const size = { width: halved(width), height: halved(height), depth: dimension === '3d' ? halved(depth) : depth };
    const count = size.width * size.height * size.depth * samples;
    if ([1, 2, 3, 4].includes(channels) && texels.length === count * channels) return { ...size, data: texels };
    const wanted = level === 0 ? 'one to four' : channels;
    throw new RangeError(
      `level ${level} of '${name}' has ${texels.length} numbers, not ${wanted} for each of ${count} texels`,
    );
  });
  if (dimension.startsWith('cube') && (width !== height || depth % 6 !== 0)) {
    throw new RangeError(`the cube '${name}' must have square faces, and six of them a layer`);
  }
  return { texture: { levels, channels, samples }, sampler: samplerOf(given.sampler) };
}

function checkKeys(bindings: readonly Binding[], given: Bindings): void {
  for (const section of SECTIONS) {
    const candidates = bindings.filter((binding) => sectionOf(binding) === section);
    const keys = new Set(candidates.flatMap(keysOf));
    const unknown = Object.keys(given[section] ?? {}).find((key) => !keys.has(key));
    if (unknown === undefined) continue;
    const known = candidates.map((binding) => `'${keysOf(binding)[0]}'`).join(', ') || 'none';
    throw new RangeError(`${section}: the shader has no '${unknown}'; it has ${known}`);
  }
}

/** Looks up the entry of a section under any key of any of `bindings`. */
function find<T>(section: Readonly<Record<string, T>> = {}, bindings: readonly Binding[]): T | undefined {
  const key = bindings.flatMap(keysOf).find((candidate) => Object.hasOwn(section, candidate));
  return key === undefined ? undefined : section[key];
}

/**
 * Finds the caller's resource for one binding point. Each stage may declare the point under a different name, and
 * Vulkan lets a sampler share it with a texture.
 */
function givenResource(sharing: readonly Binding[], given: Bindings<TextureData>): Resource | undefined {
  const [first] = sharing;
  if ('buffer' in first) {
    const buffer = find(given.buffers, sharing);
    return buffer && viewOf(buffer, first.name);
  }
  const samplers = sharing.filter(({ kind }) => kind === 'sampler');
  const sampler = find(given.samplers, samplers);
  const images = sharing.filter((one) => one.kind === 'texture' || one.kind === 'storage-texture');
  if (images.length === 0) return { ...UNBOUND, sampler: samplerOf(sampler) };
  const texture = find(given.textures, images);
  return texture && handleOf({ ...texture, sampler: sampler ?? texture.sampler }, images[0]);
}

/** Splits an object that is given for a whole block into the values of its members. */
function byMember(bindings: readonly Binding[], [name, value]: [string, UniformValue]): [string, UniformValue][] {
  const isBlock = bindings.some((binding) => holdsUniforms(binding) && namesOf(binding).includes(name));
  const isObject = typeof value === 'object' && value !== null && !(Symbol.iterator in value);
  if (!isBlock || !isObject || blocksWith(bindings, name).length > 0) return [[name, value]];
  return Object.entries(value).flatMap(([member, part]) => (part === undefined ? [] : [[`${name}.${member}`, part]]));
}

/**
 * Binds the caller's resources. Throws for an unknown key and, with `demandsAll`, for a resource that the shader uses
 * but the caller has not given.
 */
export function bindResources(program: Program, given: Bindings<TextureData>, demandsAll: boolean): void {
  checkKeys(program.bindings, given);
  const blocks = new Map<BufferBinding, DataView>();
  program.bind((sharing) => {
    const resource = givenResource(sharing, given);
    if (resource) return resource;
    if (sharing.every(holdsUniforms)) {
      const [largest] = sharing.map(defaultBytes).sort((a, b) => b.byteLength - a.byteLength);
      for (const block of sharing) blocks.set(block, largest);
      return largest;
    }
    const missing = demandsAll && sharing.find(({ used, kind }) => used && kind !== 'sampler');
    if (!missing) return undefined;
    throw new RangeError(`${sectionOf(missing)}: the shader uses '${keysOf(missing)[0]}', which is not given`);
  });

  for (const [name, value] of Object.entries(given.uniforms ?? {}).flatMap((entry) =>
    byMember(program.bindings, entry),
  )) {
    const owners = blocksWith(program.bindings, name).filter((block) => blocks.has(block));
    if (owners.length === 0)
      throw new RangeError(`uniforms: the shader has no '${name}', outside the blocks given as buffers`);
    for (const block of owners) writeUniform(mustGet(blocks, block), block, name, value);
  }
}
