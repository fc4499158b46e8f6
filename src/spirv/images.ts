/** Facts about SPIR-V image types that the reader and the writer share. */

import type { ImageType } from '../ir/types.js';
import { Spv } from './enums.generated.js';
import { TwoWay } from './two-way.js';

/** Whether fetching from an image and asking for its size take a level. */
export function hasLevels({ usage, dim, multisampled }: ImageType): boolean {
  return usage !== 'storage' && !multisampled && dim !== 'buffer' && dim !== 'rect' && dim !== 'subpass';
}

/** Each image instruction with its sparse form, which takes the same operands. */
export const SPARSE_FORMS = new TwoWay<Spv, Spv>(() => [
  [Spv.ImageSampleImplicitLod, Spv.ImageSparseSampleImplicitLod],
  [Spv.ImageSampleExplicitLod, Spv.ImageSparseSampleExplicitLod],
  [Spv.ImageSampleDrefImplicitLod, Spv.ImageSparseSampleDrefImplicitLod],
  [Spv.ImageSampleDrefExplicitLod, Spv.ImageSparseSampleDrefExplicitLod],
  [Spv.ImageGather, Spv.ImageSparseGather],
  [Spv.ImageDrefGather, Spv.ImageSparseDrefGather],
  [Spv.ImageFetch, Spv.ImageSparseFetch],
  [Spv.ImageRead, Spv.ImageSparseRead],
]);
