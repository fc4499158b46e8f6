/**
 * The operands of image instructions. The image comes first, followed by optional named operands. The immediate is the
 * mask of those that are present.
 */

import type { Inst } from './nodes.js';
import { imageOperandMask, imageOperandNames } from './opcodes/images.js';

/** Coordinates are `f32` where a sampler is used and `i32` where not. */
export interface ImageOperands {
  image: Inst;
  /** The coordinates, with `coordinateCount` components. They include neither the layer nor the depth reference. */
  coord?: Inst;
  /**
   * The array layer, of the same scalar type as `coord`. A cube array that is accessed without a sampler counts faces
   * here, and has two coordinates.
   */
  layer?: Inst;
  /** The depth to compare with. */
  compare?: Inst;
  /** The divisor of `coord` and `compare` in a projective lookup. */
  projector?: Inst;
  bias?: Inst;
  /** The level of detail: an `f32` for `sample`, and otherwise an `i32`. */
  lod?: Inst;
  ddx?: Inst;
  ddy?: Inst;
  minLod?: Inst;
  /** An offset to the coordinates, in texels. */
  offset?: Inst;
  sample?: Inst;
  /** The channel that `gather` reads, a constant. */
  component?: Inst;
  /** The four components that `imageStore` writes. */
  texel?: Inst;
  /** The constant `true`. With it, the result is a struct of a residency code and what the operation otherwise gives. */
  sparse?: Inst;
  /** For a sparse `gather`, an array with an offset for each of the four texels. */
  offsets?: Inst;
}

export function imageOperands(inst: Inst): ImageOperands {
  const operands: ImageOperands = { image: inst.args[0] };
  for (const [i, name] of imageOperandNames(inst.imm).entries()) operands[name] = inst.args[i + 1];
  return operands;
}

/** Returns the coordinates of a lookup or a texel access. Only queries have none. */
export function coordOf({ coord }: ImageOperands): Inst {
  if (!coord) throw new TypeError('this image operation has no coordinates');
  return coord;
}

const EXPLICIT_LOD = imageOperandMask(['lod', 'ddx']);

/** Whether a `sample` takes its level of detail from the neighbouring invocations. */
export function hasImplicitLod(sample: Inst): boolean {
  return (sample.imm & EXPLICIT_LOD) === 0;
}
