/** Turns the buffers, uniforms and textures that a caller names into the resources of a program. */
import type { Binding, BufferBinding } from '../reflect/reflection.js';
import { defaultBytes, type UniformValue, writeUniform } from '../reflect/uniforms.js';
import { oneOf, wholeNumber } from './arguments.js';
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
  /** For all axes, or for each. */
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
  /** Of a multisampled texture. */
  samples?: number;
  sampler?: SamplerOptions;
}

/** A key is a name from the shader, a `binding`, or a set and binding such as `'1:0'`. */
export interface Bindings {
  /** Storage blocks, uniform blocks and atomic counters, laid out as the shader says. They are written in place. */
  buffers?: Readonly<Record<string, ArrayBufferView | ArrayBufferLike>>;
  /** Uniforms and push constants, by names such as `time` or `lights[0].color`. The rest keep their initial values. */
  uniforms?: Readonly<Record<string, UniformValue>>;
  textures?: Readonly<Record<string, TextureData>>;
  /** For samplers that are declared apart from any texture. */
  samplers?: Readonly<Record<string, SamplerOptions>>;
}

const SECTIONS = ['buffers', 'textures', 'samplers'] as const;

function sectionOf(binding: Binding): (typeof SECTIONS)[number] {
  if ('buffer' in binding) return 'buffers';
  return binding.kind === 'sampler' ? 'samplers' : 'textures';
}

/** The block of loose uniforms and that of push constants have no number that the shader's author knows. */
function keysOf(binding: Binding): string[] {
  const names = 'instance' in binding && binding.instance ? [binding.name, binding.instance] : [binding.name];
  if (binding.kind === 'uniforms' || binding.kind === 'push-constants') return names;
  const number = binding.declaredBinding ?? binding.binding;
  return [...names, `${binding.group}:${number}`, ...(binding.group === 0 ? [`${number}`] : [])];
}

function viewOf(buffer: ArrayBufferView | ArrayBufferLike, name: string): DataView {
  if (ArrayBuffer.isView(buffer)) return new DataView(buffer.buffer, buffer.byteOffset, buffer.byteLength);
  if (typeof buffer?.byteLength === 'number') return new DataView(buffer);
  throw new TypeError(`the buffer of '${name}' must be a typed array, a DataView or an ArrayBuffer`);
}

function samplerOf({ wrap = DEFAULT_SAMPLER.wrap, ...options }: SamplerOptions = {}): Sampler {
  const modes = [0, 1, 2].map((axis) => (typeof wrap === 'string' ? wrap : (wrap[axis] ?? 'clamp-to-edge')));
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const sampler = { ...DEFAULT_SAMPLER, ...Object.fromEntries(given), wrap: modes };
  for (const mode of modes) oneOf('wrap', mode, WRAP_MODES);
  oneOf('magFilter', sampler.magFilter, ['nearest', 'linear']);
  oneOf('minFilter', sampler.minFilter, ['nearest', 'linear']);
  oneOf('mipmapFilter', sampler.mipmapFilter, ['nearest', 'linear', 'none']);
  oneOf('compare', sampler.compare, Object.keys(COMPARISONS));
  return sampler;
}

function handleOf(given: TextureData, name: string, dimension: string): Handle {
  const { width, height = 1, depth = dimension === 'cube' ? 6 : 1, samples = 1, data, mipmaps = [] } = given;
  if (!ArrayBuffer.isView(data)) throw new TypeError(`the data of the texture '${name}' must be a typed array`);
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

function takesUniforms(binding: Binding): binding is BufferBinding {
  return binding.kind === 'uniforms' || binding.kind === 'uniform-block' || binding.kind === 'push-constants';
}

/** Throws for a key that names nothing, and for a resource that the code uses and the caller has left out. */
export function bindResources(program: Program, given: Bindings, demandsAll: boolean): void {
  for (const section of SECTIONS) {
    const candidates = program.bindings.filter((binding) => sectionOf(binding) === section);
    const unknown = Object.keys(given[section] ?? {}).find(
      (key) => !candidates.some((one) => keysOf(one).includes(key)),
    );
    if (unknown === undefined) continue;
    const known = candidates.map(({ name }) => `'${name}'`).join(', ') || 'none';
    throw new RangeError(`${section}: the shader has no '${unknown}'; it has ${known}`);
  }

  const find = <T>(section: Readonly<Record<string, T>> = {}, binding: Binding): T | undefined =>
    section[keysOf(binding).find((key) => Object.hasOwn(section, key)) ?? ''];
  const blocks = new Map<BufferBinding, DataView>();
  const resourceFor = (binding: Binding): Resource | undefined => {
    if (binding.kind === 'sampler') return { ...UNBOUND, sampler: samplerOf(find(given.samplers, binding)) };
    const buffer = 'buffer' in binding ? find(given.buffers, binding) : undefined;
    const texture = 'buffer' in binding ? undefined : find(given.textures, binding);
    if (buffer) return viewOf(buffer, binding.name);
    if (texture && !('buffer' in binding)) {
      return handleOf(
        texture,
        binding.name,
        ('texture' in binding ? binding.texture : binding.storageTexture).viewDimension,
      );
    }
    if (takesUniforms(binding)) return blocks.set(binding, defaultBytes(binding)).get(binding);
    if (!binding.used || !demandsAll) return undefined;
    throw new RangeError(`${sectionOf(binding)}: the shader uses '${binding.name}', which is not given`);
  };
  program.bind(resourceFor);

  for (const [name, value] of Object.entries(given.uniforms ?? {})) {
    const written = [...blocks].filter(([block, bytes]) => writeUniform(bytes, block, name, value));
    if (written.length === 0)
      throw new RangeError(`uniforms: the shader has no '${name}', outside the blocks given as buffers`);
  }
}
