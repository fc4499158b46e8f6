/** What the lowerings of lookups ask of their operands and textures, to go between normalized coordinates and texels. */
import type { Builder } from '../../ir/builder.js';
import { imageOperandMask } from '../../ir/image-operands.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { F32 } from '../../ir/types.js';
import { everyScalar } from '../../ir/values.js';

/** The texture of an image that may be combined with a sampler. */
export function textureIn(image: Inst): Inst {
  return image.op === Op.combine ? image.args[0] : image;
}

const COMPARE = imageOperandMask(['compare']);

export function comparesDepths(lookup: Inst): boolean {
  return (lookup.imm & COMPARE) !== 0;
}

/** Whether a lookup can take it on any device. */
export function isImmediateOffset({ op, value }: Inst): boolean {
  return op === Op.constant && everyScalar(value, (x) => Number(x) >= -8 && Number(x) <= 7);
}

export function isZero(value: Inst | undefined): boolean {
  return value?.op === Op.constant && everyScalar(value.value, (x) => x === 0);
}

/** As floats. */
export function levelSize(b: Builder, image: Inst, lod: Inst = b.int(0)): Inst {
  return b.convert(b.image(Op.imageSize, { image: textureIn(image), lod }), F32);
}

export function lastLevel(b: Builder, image: Inst): Inst {
  return b.convert(b.op(Op.sub, b.image(Op.imageLevels, { image: textureIn(image) }), b.int(1)), F32);
}

/** The level of detail at which the longer of the two gradients spans one texel. */
export function gradientLod(b: Builder, image: Inst, ddx: Inst, ddy: Inst): Inst {
  const size = levelSize(b, image);
  const [x, y] = [ddx, ddy].map((gradient) => b.op(Op.length, b.op(Op.mul, gradient, size)));
  // The logarithm of 0 is not defined.
  return b.op(Op.log2, b.op(Op.max, b.op(Op.max, x, y), b.number(F32, 2 ** -64)));
}
