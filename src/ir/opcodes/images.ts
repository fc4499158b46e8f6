/** Sampling, reading, writing and measuring images. `image-operands.ts` describes the operands. */
import { getOrInsert } from '../collections.js';
import { Op } from '../op.js';
import {
  arrayOf,
  BOOL,
  F32,
  I32,
  type ImageDim,
  type ImageType,
  imageWith,
  pointerTo,
  structOf,
  type Type,
  VOID,
  vectorOf,
} from '../types.js';
import { Effect, type OpInfo, sameTypes } from './info.js';
import { Trait } from './traits.js';

/** The named operands, in the order of their bits in an instruction's immediate. */
export const IMAGE_OPERANDS = [
  'coord',
  'layer',
  'compare',
  'projector',
  'bias',
  'lod',
  'ddx',
  'ddy',
  'minLod',
  'offset',
  'sample',
  'component',
  'texel',
  'sparse',
  'offsets',
] as const;

export type ImageOperand = (typeof IMAGE_OPERANDS)[number];

export function imageOperandNames(mask: number): ImageOperand[] {
  return IMAGE_OPERANDS.filter((_, bit) => mask & (1 << bit));
}

export function imageOperandMask(names: readonly ImageOperand[]): number {
  return names.reduce((mask, name) => mask | (1 << IMAGE_OPERANDS.indexOf(name)), 0);
}

const AXES: Record<ImageDim, number> = {
  '1d': 1,
  buffer: 1,
  '2d': 2,
  rect: 2,
  subpass: 2,
  external: 2,
  cube: 2,
  '3d': 3,
};

/** Returns the number of components in an image's size, and in the integer coordinates of a texel. */
export function axisCount(image: ImageType): number {
  return AXES[image.dim];
}

/** Returns the number of components in `coord`. A cube map is sampled with a direction, which has three. */
export function coordinateCount(image: ImageType, sampled: boolean): number {
  return sampled && image.dim === 'cube' ? 3 : axisCount(image);
}

const COMPARE = imageOperandMask(['compare']);
export const SPARSE = imageOperandMask(['sparse']);

const sparseTypes = new Map<Type, Type>();

function withResidency(type: Type): Type {
  const members = [
    { name: 'code', type: I32 },
    { name: 'texel', type },
  ];
  return getOrInsert(sparseTypes, type, () => structOf('SparseTexel', members));
}

/** Structs are not interned, so any with the right members will do. */
function hasResidency(given: Type, type: Type): boolean {
  return (
    given.kind === 'struct' &&
    sameTypes(
      given.members.map((member) => member.type),
      [I32, type],
    )
  );
}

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
    case 'sparse':
      return BOOL;
    case 'offsets':
      return arrayOf(vectorOf(I32, 2), 4);
    default:
      return scalar;
  }
}

/** The row of an operation that accepts the operands in `allowed`. If `sampled` is set, the image must be combined. */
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
      const plain = result(image, mask);
      const gives = mask & SPARSE ? hasResidency(type, plain) : type === plain && !names.includes('offsets');
      return names.length === operands.length && addressed && names.every(fits) && gives;
    },
    result: (args, mask) => {
      const plain = result(args[0].type as ImageType, mask);
      return mask & SPARSE ? withResidency(plain) : plain;
    },
    effects,
    traits: Trait.image,
  };
}

const texel = (image: ImageType): Type => vectorOf(image.texel, 4);
const count = entry(false, [], () => I32);
const ADDRESS: ImageOperand[] = ['coord', 'layer', 'sample'];

export const IMAGES = {
  /** Operands: texture, sampler. The result type decides whether the combined image is a depth image. */
  [Op.combine]: {
    accepts: ([texture, sampler, extra], result) =>
      !extra &&
      result.kind === 'image' &&
      result.usage === 'combined' &&
      texture.kind === 'image' &&
      texture === imageWith(result, { usage: 'texture', depth: texture.depth }) &&
      sampler.kind === 'sampler',
  },
  /** Gives four components, or with `compare` one. Only a shader with derivatives may leave the level of detail implicit. */
  [Op.sample]: entry(
    true,
    ['coord', 'layer', 'compare', 'projector', 'bias', 'lod', 'ddx', 'ddy', 'minLod', 'offset', 'sparse'],
    (image, mask) => (mask & COMPARE ? F32 : texel(image)),
    Effect.convergent,
  ),
  /** Samples level 0 of a 2D or external image, with the coordinates kept half a texel inside its edges. */
  [Op.sampleClamped]: entry(true, ['coord'], texel),
  [Op.gather]: entry(true, ['coord', 'layer', 'compare', 'offset', 'component', 'sparse', 'offsets'], texel),
  /** Reads one texel of any kind of image. Only a storage image can change between two fetches. */
  [Op.fetch]: entry(false, [...ADDRESS, 'lod', 'offset', 'sparse'], texel, Effect.reads),
  [Op.queryLod]: entry(true, ['coord'], () => vectorOf(F32, 2), Effect.convergent),
  [Op.imageStore]: entry(false, [...ADDRESS, 'texel'], () => VOID, Effect.writes),
  /** Returns the size in texels, without the number of array layers. */
  [Op.imageSize]: entry(false, ['lod'], (image) => vectorOf(I32, axisCount(image))),
  /** Returns the number of array layers, which for a cube array is the number of cubes. */
  [Op.imageLayers]: count,
  [Op.imageLevels]: count,
  [Op.imageSamples]: count,
  /** Returns a pointer to a texel of a storage image, which only atomic operations may use. */
  [Op.texelPointer]: entry(false, ADDRESS, (image) => pointerTo('texel', image.texel)),
} satisfies Partial<Record<Op, OpInfo>>;
