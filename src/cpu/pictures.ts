/**
 * Lets a rendered picture serve as a texture. A picture starts with its top row, and a texture with the row at
 * coordinate 0, which in OpenGL is the bottom one.
 */
import { keysOf } from '../reflect/lookup.js';
import type { Bindings, PictureTexture, TextureData } from './bindings.js';
import type { Program } from './program.js';
import { flipRows } from './render.js';
import { copyOfTexels } from './texture.js';

const isPicture = (texture: TextureData | PictureTexture): texture is PictureTexture =>
  Array.isArray((texture as PictureTexture)?.attachments);

/**
 * Runs `action` with each picture in `bindings` replaced by a texture. That is a copy, so a shader may draw over the
 * picture that it reads. What the shader stores in an image is copied back.
 */
export function withPictures<Result>(
  program: Program,
  bindings: Bindings,
  isBottomUp: boolean,
  action: (bindings: Bindings<TextureData>) => Result,
): Result {
  const textures: Record<string, TextureData> = Object.create(null);
  const written: [PictureTexture, TextureData][] = [];
  for (const [key, given] of Object.entries(bindings.textures ?? {})) {
    if (!isPicture(given)) {
      textures[key] = given;
      continue;
    }
    const { attachments, depth, ...fields } = given;
    textures[key] = { ...fields, data: copyOfTexels(given.data) };
    if (isBottomUp) flipRows(textures[key].data, given.height);
    if (program.bindings.some((one) => one.kind === 'storage-texture' && keysOf(one).includes(key)))
      written.push([given, textures[key]]);
  }
  const result = action({ ...bindings, textures });
  for (const [picture, { data }] of written) {
    if (isBottomUp) flipRows(data, picture.height);
    picture.data.set(data);
  }
  return result;
}
