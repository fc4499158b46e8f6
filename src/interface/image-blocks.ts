/** The storage block that stands for a storage image. The lowering and reflection agree on it. */
import { arrayOf, type ImageType, type StructType, structOf, U32, vectorOf } from '../ir/types.js';

/** How many channels the image's format has, if each is a word. Otherwise 0. */
export function wordsPerTexel({ format }: ImageType): number {
  return format.includes('32') ? format.indexOf('32') : 0;
}

/**
 * A texel buffer is only its texels. Any other image has its size before them, and the distance between its rows, which
 * WebGPU's copies to and from textures need to be a multiple of 256 bytes.
 */
export function imageBlock(image: ImageType): StructType {
  const header = [
    { name: 'size', type: vectorOf(U32, 3) },
    { name: 'rowLength', type: U32 },
  ];
  const texels = { name: 'texels', type: arrayOf(vectorOf(image.texel, wordsPerTexel(image) || 1), 0) };
  return image.dim === 'buffer' ? structOf('TexelBuffer', [texels]) : structOf('Image', [...header, texels]);
}
