/** Sampling, reading, writing and measuring images. `image-operands.ts` describes the operands. */
import {
  axisCount,
  coordinateCount,
  type ImageOperand,
  imageOperandMask,
  imageOperandNames,
} from '../image-operands.js';
import { Op } from '../op.js';
import { F32, I32, type ImageType, imageOf, pointerTo, type Type, VOID, vectorOf } from '../types.js';
import { Effect, type OpInfo } from './info.js';
import { Trait } from './traits.js';

const COMPARE = imageOperandMask(['compare']);

function operandType(name: ImageOperand, image: ImageType, sampled: boolean): Type {
  const scalar = sampled ? F32 : I32;
  switch (name) {
    case 'coord':
    case 'ddx':
    case 'ddy':
      return vectorOf(scalar, coordinateCount(image, sampled));
    case 'offset':
      return vectorOf(I32, axisCount(image));
    case 'sample':
    case 'component':
      return I32;
    case 'texel':
      return vectorOf(image.texel, 4);
    default:
      return scalar;
  }
}

/** An operation that may have the operands `allowed`. If `sampled`, it needs a combined image. */
function entry(
  sampled: boolean,
  allowed: ImageOperand[],
  result: (image: ImageType, mask: number) => Type,
  effects: Effect = Effect.none,
): OpInfo {
  return {
    accepts: ([image, ...operands], type, mask) => {
      if (image.kind !== 'image' || (sampled && image.usage !== 'combined')) return false;
      const names = imageOperandNames(mask);
      const fits = (name: ImageOperand, i: number): boolean =>
        allowed.includes(name) && operands[i] === operandType(name, image, sampled);
      const addressed = names.includes('coord') === allowed.includes('coord');
      return names.length === operands.length && addressed && names.every(fits) && type === result(image, mask);
    },
    result: (args, mask) => result(args[0].type as ImageType, mask),
    effects,
    traits: Trait.image,
  };
}

const texel = (image: ImageType): Type => vectorOf(image.texel, 4);
const count = entry(false, [], () => I32);
const ADDRESS: ImageOperand[] = ['coord', 'layer', 'sample'];

export const IMAGES = {
  /** texture, sampler. Whether it is a depth image is the result's to say. */
  [Op.combine]: {
    accepts: ([texture, sampler, extra], result) =>
      !extra &&
      result.kind === 'image' &&
      result.usage === 'combined' &&
      texture.kind === 'image' &&
      texture === imageOf({ ...result, usage: 'texture', depth: texture.depth }) &&
      sampler.kind === 'sampler',
  },
  /** Gives four lanes, or with `compare` one. Only a fragment shader may leave the level of detail implicit. */
  [Op.sample]: entry(
    true,
    ['coord', 'layer', 'compare', 'projector', 'bias', 'lod', 'ddx', 'ddy', 'minLod', 'offset'],
    (image, mask) => (mask & COMPARE ? F32 : texel(image)),
    Effect.convergent,
  ),
  [Op.gather]: entry(true, ['coord', 'layer', 'compare', 'offset', 'component'], texel),
  /** Reads one texel of any kind of image. Only a storage image can change between two fetches. */
  [Op.fetch]: entry(false, [...ADDRESS, 'lod', 'offset'], texel, Effect.reads),
  [Op.queryLod]: entry(true, ['coord'], () => vectorOf(F32, 2), Effect.convergent),
  [Op.imageStore]: entry(false, [...ADDRESS, 'texel'], () => VOID, Effect.writes),
  /** Without the layers. */
  [Op.imageSize]: entry(false, ['lod'], (image) => vectorOf(I32, axisCount(image))),
  /** Of a cube array: the number of cubes. */
  [Op.imageLayers]: count,
  [Op.imageLevels]: count,
  [Op.imageSamples]: count,
  /** A pointer to a texel of a storage image, for atomics alone. */
  [Op.texelPointer]: entry(false, ADDRESS, (image) => pointerTo('texel', image.texel)),
} satisfies Partial<Record<Op, OpInfo>>;
