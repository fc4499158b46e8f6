/** Blends texels that are known to be inside their level. The bilinear filter, the most common one, needs no more. */
import { Op } from '../../ir/op.js';
import type { IntrinsicRow } from '../../ir/opcodes/intrinsic-row.js';
import { TEXEL_INTRINSICS } from '../../ir/opcodes/texel-intrinsics.js';
import { F32, I32 } from '../../ir/types.js';
import { Term, valuesOf } from '../operations/term.js';
import { decided, type Image, when } from './image.js';
import { Packing, poolOf } from './image-tables.js';

/** A lookup in one slice of each level. That of a cube is the first of six, and its `coord` is on the `face`. */
export type Point = { coord: Term; slice: Term; face?: Term; offset?: Term; compare?: Term };

export const isSet = (flag: Term): Term => flag.ne(0);

export function compared(image: Image, texel: Term, reference: Term): Term {
  const [depth, [less, equal, greater]] = [texel.swizzle(0), image.sampler('outcomes').parts()];
  if (decided(equal.eq(less))) return reference.gt(depth).pick(greater, less);
  if (decided(equal.eq(greater))) return reference.lt(depth).pick(less, greater);
  return reference.lt(depth).pick(less, reference.gt(depth).pick(greater, equal));
}

export const blend = (a: Term, b: Term, weight: Term): Term => b.sub(a).to(F32).mul(weight).add(a.to(F32));

/** Like `blend`, but ignores a second texel of weight zero even if it is infinite. */
export const blendAny = (a: Term, b: Term, weight: Term): Term => weight.eq(0).pick(a, blend(a, b, weight));

export type Mix = typeof blend;

/** How stored texels are blended: each is decoded, they are mixed in pairs, and the result is finished. */
interface Blender {
  readonly decode: (stored: Term) => Term;
  readonly mix: Mix;
  readonly finish: (mixed: Term) => Term;
}

export function blenderFor(image: Image, packing: Packing, { compare }: Point): Blender {
  const unpack = (stored: Term): Term => image.unpacked(packing, stored);
  const complete = (unpacked: Term): Term => image.completed(packing, unpacked);
  if (!compare) return { decode: unpack, mix: packing === Packing.bytes ? blend : blendAny, finish: complete };
  return {
    decode: (stored) => compared(image, complete(unpack(stored)), compare),
    mix: blend,
    finish: (share) => share,
  };
}

/**
 * The position along one axis in texels, wrapped into a level that has a margin. The margin serves for `repeat`, and
 * at a clamped edge it gets no weight.
 */
function wrapped(image: Image, axis: number, { coord, offset }: Point, size: Term): Term {
  const [u, repeats] = [coord.swizzle(axis), isSet(image.sampler('repeats').swizzle(axis))];
  const [scaled, moved] = offset
    ? [u.mul(size).add(offset.swizzle(axis)), u.add(offset.swizzle(axis).div(size))]
    : [u.mul(size), u];
  // Either way an infinite coordinate becomes a NaN, which `max` drops.
  const laps = when(
    repeats,
    () => moved.op(Op.floor).mul(size),
    () => u.sub(u),
  );
  const inset = repeats.pick(u.like(0), 0.5);
  const [position, most] = [scaled.sub(laps).max(inset), size.sub(inset)];
  return most.lt(position).pick(most, position);
}

/** Adding this rounds a position to a whole number, and the bits of the sum are that number plus a constant. */
const ROUNDER = 2 ** 23;

/** A linear filter in two dimensions, with no border or mirror. */
export function bilinear(image: Image, level: Term, point: Point): Term {
  const positions = [0, 1].map((axis) => wrapped(image, axis, point, level.swizzle(axis).to(F32)));
  const [columns] = image.pitches(level).parts();
  const excess = image.int(-1).sub(image.constant(F32, ROUNDER).as(I32));
  const start = image.indexIn(level, [excess, excess, point.slice]);
  return image.byPacking((packing) => {
    const { decode, mix, finish } = blenderFor(image, packing, point);
    // At the centre of a texel, rounding to even may give the second texel a weight of 1. That is exact only for bytes.
    const nearest = (position: Term): Term => (packing === Packing.bytes ? position : position.add(0.5).op(Op.floor));
    const corner = positions.map((position) => nearest(position).add(ROUNDER));
    const [alongX, alongY] = positions.map((position, axis) => position.sub(corner[axis].sub(ROUNDER)).add(0.5));
    const [x, y] = corner.map((sum) => sum.as(I32));
    const index = y.mul(columns).add(x.add(start));
    const blendSquare = (texels: readonly Term[]): Term => {
      const [a, b, c, d] = texels.map(decode);
      return finish(mix(mix(a, b, alongX), mix(c, d, alongX), alongY));
    };
    if (!image.isSpecialized || packing === Packing.words)
      return blendSquare(
        [index, index.add(columns)].flatMap((left) => [left, left.add(1)].map((at) => image.stored(packing, at))),
      );
    const apply = (row: IntrinsicRow, ...operands: Term[]): Term =>
      new Term(x.b, x.b.intrinsic(row, valuesOf(operands)));
    const square = apply(TEXEL_INTRINSICS.loadSquare, image.pointer(poolOf(image.type, packing), index), columns);
    if (packing === Packing.float || point.compare) return blendSquare(square.parts());
    return apply(TEXEL_INTRINSICS.blendBytes, square, alongX, alongY);
  });
}
