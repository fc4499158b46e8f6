/** Facts about SPIR-V image types that the reader and the writer share. */
import type { ImageType } from '../ir/types.js';

/** Whether fetching from an image and asking for its size take a level. */
export function hasLevels({ usage, dim, multisampled }: ImageType): boolean {
  return usage !== 'storage' && !multisampled && dim !== 'buffer' && dim !== 'rect' && dim !== 'subpass';
}
