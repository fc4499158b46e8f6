/** Image instructions take the image, then any of a set of named operands. The immediate is the mask of those present. */

import type { Inst } from './nodes.js';
import { imageOperandMask, imageOperandNames } from './opcodes/images.js';

/** Coordinates are `f32` where a sampler is used and `i32` where not. */
export interface ImageOperands {
  image: Inst;
  /** As many components as `coordinateCount` says: neither the layer nor the depth reference is in it. */
  coord?: Inst;
  /** Of the same scalar type as `coord`. A cube array that is not sampled counts faces here, and has two coordinates. */
  layer?: Inst;
  /** The depth to compare with. */
  compare?: Inst;
  /** Divides `coord` and `compare`. */
  projector?: Inst;
  bias?: Inst;
  /** `f32` for `sample`, else `i32`. */
  lod?: Inst;
  ddx?: Inst;
  ddy?: Inst;
  minLod?: Inst;
  /** In texels. */
  offset?: Inst;
  sample?: Inst;
  /** The channel that `gather` reads, a constant. */
  component?: Inst;
  /** What `imageStore` writes: four components. */
  texel?: Inst;
}

export function imageOperands(inst: Inst): ImageOperands {
  const operands: ImageOperands = { image: inst.args[0] };
  for (const [i, name] of imageOperandNames(inst.imm).entries()) operands[name] = inst.args[i + 1];
  return operands;
}

const EXPLICIT_LOD = imageOperandMask(['lod', 'ddx']);

/** Whether a `sample` takes its level of detail from the neighbouring invocations. */
export function hasImplicitLod(sample: Inst): boolean {
  return (sample.imm & EXPLICIT_LOD) === 0;
}
