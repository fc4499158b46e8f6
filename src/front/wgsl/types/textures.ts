/** Texture types, and the formats of storage textures. */
import {
  type Access,
  derive,
  F32,
  I32,
  makeType,
  type ScalarType,
  type TextureShape,
  type TextureType,
  Trait,
  U32,
} from './types.js';

const NAMES = [
  ...['1d', '2d', '2d_array', '3d', 'cube', 'cube_array', 'multisampled_2d', 'external'],
  ...['depth_2d', 'depth_2d_array', 'depth_cube', 'depth_cube_array', 'depth_multisampled_2d'],
  ...['storage_1d', 'storage_2d', 'storage_2d_array', 'storage_3d'],
];

/** The names of the texture types, without their template lists. */
export const TEXTURE_NAMES: readonly string[] = NAMES.map((name) => `texture_${name}`);

/** What one of `TEXTURE_NAMES` says about the texture. */
export function textureShape(name: string): TextureShape {
  return {
    usage: (/depth|storage|external/.exec(name)?.[0] ?? 'sampled') as TextureShape['usage'],
    dim: (/[13]d|cube/.exec(name)?.[0] ?? '2d') as TextureShape['dim'],
    arrayed: name.endsWith('_array'),
    multisampled: name.includes('multisampled'),
  };
}

/** `name` is one of `TEXTURE_NAMES`. Only a storage texture has a format and an access mode. */
export function textureOf(name: string, texel: ScalarType = F32, format = '', access: Access = 'read'): TextureType {
  return derive(texel, `${name} ${format} ${access}`, () =>
    makeType<TextureType>({
      kind: 'texture',
      traits: Trait.handle,
      name,
      texel,
      format,
      access,
      ...textureShape(name),
    }),
  );
}

const FORMAT =
  /^(?:(?:r|rg|rgba)(?:(?:8|16)[us]norm|(?:8|16|32)[us]int|(?:16|32)float)|bgra8unorm|rgb10a2u(?:norm|int)|rg11b10ufloat)$/;

/** The type of a texel's channels in a storage format, or undefined if `format` is not one. */
export function channelTypeOf(format: string): ScalarType | undefined {
  if (!FORMAT.test(format)) return undefined;
  if (format.endsWith('uint')) return U32;
  return format.endsWith('sint') ? I32 : F32;
}
