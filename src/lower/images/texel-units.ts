/** Converts between normalized coordinates, texels and levels of detail, for the lowerings of images. */
import type { Builder } from '../../ir/builder.js';
import { coordOf, type ImageOperands } from '../../ir/image-operands.js';
import { type Inst, isConstantWhere } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { imageOperandMask } from '../../ir/opcodes/images.js';
import { F32 } from '../../ir/types.js';
import { everyScalar } from '../../ir/values.js';
import { Term, terms, valuesOf, vector } from '../operations/term.js';

/** The texture of an image that may be combined with a sampler. */
export function textureIn(image: Inst): Inst {
  return image.op === Op.combine ? image.args[0] : image;
}

const COMPARE = imageOperandMask(['compare']);

export function comparesDepths(lookup: Inst): boolean {
  return (lookup.imm & COMPARE) !== 0;
}

/** Whether a texel offset is a constant within the range that every device supports. */
export function isImmediateOffset(offset: Inst): boolean {
  return isConstantWhere(offset, (x) => Number(x) >= -8 && Number(x) <= 7);
}

export function isZero(value: Inst | undefined): boolean {
  return value?.op === Op.constant && everyScalar(value.value, (x) => x === 0);
}

/** Emits the size of a mip level, as floats. */
export function levelSize(b: Builder, image: Inst, lod: Inst = b.int(0)): Inst {
  return b.convert(b.image(Op.imageSize, { image: textureIn(image), lod }), F32);
}

/** Adds the offset to the coordinates instead. Normalized ones must be for level 0, and have no projector. */
export function withoutOffset(b: Builder, { offset, ...operands }: ImageOperands): ImageOperands {
  if (!offset) return operands;
  const coord = coordOf(operands);
  const step = coord.type === offset.type ? offset : b.op(Op.div, b.convert(offset, F32), levelSize(b, operands.image));
  return { ...operands, coord: b.op(Op.add, coord, step) };
}

export function lastLevel(b: Builder, image: Inst): Inst {
  return b.convert(b.op(Op.sub, b.image(Op.imageLevels, { image: textureIn(image) }), b.int(1)), F32);
}

/** Computes the unit normal of the cube face that a direction hits. */
export function faceNormal(direction: Term): Term {
  const [x, y, z] = direction.op(Op.abs).parts();
  const isZ = z.ge(x.max(y));
  const isY = y.ge(x).and(isZ.not());
  return vector(isZ.or(isY).not(), isY, isZ).to(F32).mul(direction.op(Op.sign));
}

const isCube = (image: Inst): boolean => image.imageType.dim === 'cube';

/** How many texels of level 0 a gradient spans at `coord`. A direction is projected onto its face, which is 2 wide. */
function texelsSpanned(image: Inst, coord: Term, gradient: Term): Term {
  const size = new Term(coord.b, levelSize(coord.b, image));
  if (!isCube(image)) return gradient.mul(size).op(Op.length);
  const normal = faceNormal(coord);
  const depth = coord.op(Op.dot, normal);
  const onFace = gradient.sub(coord.mul(gradient.op(Op.dot, normal).div(depth)));
  return onFace.op(Op.length).mul(size.swizzle(0)).div(depth.mul(2));
}

/** Computes the level of detail at which the longer gradient spans one texel. Gradients default to derivatives. */
export function gradientLod(b: Builder, operands: ImageOperands): Inst {
  const { image, ddx, ddy } = operands;
  const at = new Term(b, coordOf(operands));
  const gradients = ddx && ddy ? terms(b, [ddx, ddy]) : [at.op(Op.ddx), at.op(Op.ddy)];
  const [x, y] = gradients.map((gradient) => texelsSpanned(image, at, gradient));
  // The logarithm of 0 is not defined.
  return x
    .max(y)
    .max(2 ** -64)
    .op(Op.log2).inst;
}

/** The level of detail that a lookup asks for, before the sampler limits it. */
export function wantedLod(b: Builder, operands: ImageOperands): Inst {
  const lod = operands.lod ?? gradientLod(b, operands);
  return operands.bias ? b.op(Op.add, lod, operands.bias) : lod;
}

/** The inverse of `gradientLod`: two gradients at right angles, each of which spans one texel of level `lod`. */
export function gradientsAt(b: Builder, image: Inst, coord: Inst, lod: Inst): Inst[] {
  const [at, size, level] = terms(b, [coord, levelSize(b, image), lod]);
  const [width, height] = size.parts().map((length) => level.op(Op.exp2).div(length));
  if (!isCube(image)) return valuesOf([vector(width, width.like(0)), vector(height.like(0), height)]);
  const normal = faceNormal(at);
  const step = normal.mul(at.op(Op.dot, normal).mul(2).mul(width));
  return valuesOf([step.swizzle(1, 2, 0), step.swizzle(2, 0, 1)]);
}
