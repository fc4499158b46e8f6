/** What reader and writer both need to know of SPIR-V's image types. */
import { type ImageType, imageOf } from '../ir/types.js';

/** Whether fetching from an image and asking for its size take a level. */
export function hasLevels({ usage, dim, multisampled }: ImageType): boolean {
  return usage !== 'storage' && !multisampled && dim !== 'buffer' && dim !== 'rect' && dim !== 'subpass';
}

/** The same image with a sampler, or without one. */
export function withUsage(image: ImageType, usage: 'combined' | 'texture', depth = image.depth): ImageType {
  const { dim, texel, arrayed, multisampled } = image;
  return imageOf({ usage, dim, texel, arrayed, multisampled, depth, format: '' });
}
