/**
 * Texture filtering as routines, by the same formulas as `cpu/sampling.ts`. Where the state of a texture and its sampler
 * is known, only the code for that state is emitted. Otherwise the code branches on it, alike in all invocations.
 *
 *   sample   chooses one level or two
 *   filter   blends the texels around a point in a level: by itself if they are all inside it, and else by
 *   tap      which reads a texel or the border, and compares it
 */
import { Op } from '../../ir/op.js';
import { F32, U32 } from '../../ir/types.js';
import { branch, Term, vector } from '../operations/term.js';
import { bilinear, blend, blendAny, blenderFor, compared, isSet, type Mix, type Point } from './blend-texels.js';
import { faceOf, intoFace, pastEdge } from './cubes.js';
import { axesOf, decided, type Image, leading, toIndex, toXyz, when } from './image.js';
import { hasMargin } from './image-tables.js';

/** The operands of a `sample` or `gather`, already projected. */
export type Lookup = { coord: Term; layer?: Term; compare?: Term; offset?: Term };

/** Along each axis: the indices of the two texels around a point, and the weight of the second. */
interface Footprint {
  readonly pairs: readonly Term[];
  readonly weights: readonly Term[];
}

/** How many texels one unit of each coordinate covers. */
function scaleOf({ type }: Image, level: Term, axes: number): Term {
  const size = leading(level, axes).to(F32);
  return type.dim === 'rect' ? size.like(1) : size;
}

function locate(image: Image, { coord, layer, compare, offset }: Lookup): Point {
  const faces = image.isCube ? 6 : 1;
  const last = (): Term => toIndex(image.level().swizzle(2).to(F32).div(faces)).sub(1);
  const slice = layer ? toIndex(layer).min(last()).max(0).mul(faces) : image.int(0);
  const reference =
    compare &&
    image
      .texture('unit')
      .eq(1)
      .pick(compare, compare.op(Op.clamp, 0, 1));
  // Lookups with and without an offset share their routines, unless those are made for one image anyway.
  const still = image.isSpecialized ? undefined : coord.like(0);
  if (!image.isCube) return { coord, slice, offset: offset?.to(F32) ?? still, compare: reference };
  const face = faceOf(coord);
  const direction = intoFace(face, coord);
  const onFace = direction.swizzle(0, 1).div(direction.swizzle(2)).add(1).mul(0.5);
  return { coord: onFace, slice, face, compare: reference };
}

/**
 * Applies the wrap mode to two texel indices, which are floats because SIMD can divide those. A result just outside the
 * image stands for the border.
 */
function wrap(image: Image, axis: number, pair: Term, size: Term): Term {
  const [repeats, mirrors, hasBorder] = (['repeats', 'mirrors', 'hasBorder'] as const).map((field) =>
    image.sampler(field).swizzle(axis),
  );
  const period = size.mul(mirrors.add(1)).to(F32);
  const repeated = when(
    isSet(repeats),
    () => pair.sub(pair.div(period).op(Op.floor).mul(period)),
    () => pair,
  );
  const fromMiddle = (): Term => {
    const ahead = repeated.add(0.5).op(Op.abs);
    const back = ahead.like(size.to(F32)).sub(ahead.sub(size.to(F32)).op(Op.abs));
    return isSet(repeats).pick(back, ahead).sub(0.5);
  };
  const index = toIndex(when(isSet(mirrors), fromMiddle, () => repeated));
  return index.max(hasBorder.neg()).min(size.sub(1).add(hasBorder));
}

function footprint(image: Image, level: Term, { coord, offset }: Point, isLinear: Term): Footprint {
  const scaled = coord.mul(scaleOf(image, level, axesOf(coord)));
  const finite = scaled.op(Op.abs).lt(Infinity).pick(scaled, 0);
  const position = (offset ? finite.add(offset) : finite).sub(isLinear.pick(coord.like(0.5), 0));
  const low = position.op(Op.floor);
  const pairs = low.parts().map((first, axis) => {
    const [pair, size] = [vector(first, first.add(1)), level.swizzle(axis)];
    return image.isCube ? toIndex(pair).min(isLinear.pick(size, size.sub(1))) : wrap(image, axis, pair, size);
  });
  return { pairs, weights: position.sub(low).parts() };
}

/** Reads the texel at x, y and z, or the result of comparing with it. */
function tap(image: Image, level: Term, place: Term, compare?: Term): Term {
  return image.call('tap', { level, place, compare }, (image, { level, place, compare }) => {
    const { index, isInside } = image.address(level, place);
    const border = (): Term => image.sampler(image.isFloat ? 'border' : 'integerBorder').as(image.type.texel);
    const texel = branch(isInside, () => image.read(index), border);
    return compare ? compared(image, texel, compare) : texel;
  });
}

/**
 * Reads a texel of a seamless cube map. Past an edge it comes from the adjacent face, and past a corner it is the
 * average of the three texels that meet there.
 */
function cubeTap(image: Image, operands: { level: Term; texel: Term; slice: Term; face: Term; compare?: Term }): Term {
  return image.call('cube_tap', operands, (image, { level, texel, slice, face, compare }) => {
    const size = level.swizzle(0);
    const at = (place: Term): Term =>
      tap(image, level, vector(place.swizzle(0, 1), place.swizzle(2).add(slice)), compare);
    const across = (texel: Term): Term =>
      at(image.call('past_edge', { face, texel, size }, (_, own) => pastEdge(own.face, own.texel, own.size)));
    const inside = texel.max(0).min(size.sub(1));
    const [[x, y], [insideX, insideY], isOutside] = [texel.parts(), inside.parts(), texel.ne(inside)];
    const own = at(vector(inside, face));
    const corner = (): Term =>
      own
        .add(across(vector(x, insideY)))
        .add(across(vector(insideX, y)))
        .div(3);
    return branch(
      isOutside.op(Op.any),
      () => branch(isOutside.op(Op.all), corner, () => across(texel)),
      () => own,
    );
  });
}

function texelAt(image: Image, level: Term, { slice, face, compare }: Point, indices: readonly Term[]): Term {
  if (face) return cubeTap(image, { level, texel: vector(...indices), slice, face, compare });
  return tap(image, level, vector(...toXyz(indices, slice)), compare);
}

function anyFilter(image: Image, level: Term, point: Point, isLinear: Term): Term {
  const { pairs, weights } = footprint(image, level, point, isLinear);
  const filtered = (read: (indices: Term[]) => Term, mix: Mix): Term => {
    const first = read(pairs.map((pair) => pair.swizzle(0)));
    const along = (sides: number[]): Term => {
      if (sides.length < pairs.length) return mix(along([...sides, 0]), along([...sides, 1]), weights[sides.length]);
      return sides.includes(1) ? read(sides.map((side, axis) => pairs[axis].swizzle(side))) : first;
    };
    return image.isFloat
      ? when(
          isLinear,
          () => along([]),
          () => first.to(F32),
        )
      : first;
  };
  const slice = point.face ? point.slice.add(point.face) : point.slice;
  const inside = (): Term =>
    image.byPacking((packing) => {
      const { decode, mix, finish } = blenderFor(image, packing, point);
      return finish(
        filtered((indices) => decode(image.stored(packing, image.indexIn(level, toXyz(indices, slice)))), mix),
      );
    });
  const mayLeave = point.face
    ? vector(...pairs)
        .as(U32)
        .ge(level.swizzle(0).as(U32))
        .op(Op.any)
    : anyAxis(image, 'hasBorder', pairs.length);
  return when(mayLeave, () => filtered((indices) => texelAt(image, level, point, indices), blendAny), inside);
}

const anyAxis = (image: Image, flag: 'hasBorder' | 'mirrors', axes: number): Term =>
  isSet(leading(image.sampler(flag), axes)).op(Op.any);

function filter(image: Image, operands: Point & { index?: Term; isLinear: Term }): Term {
  return image.call('filter', operands, (image, { index, isLinear, ...point }) => {
    const level = image.level(index);
    const general = (): Term => anyFilter(image, level, point, isLinear);
    if (!image.isFloat || !hasMargin(image.type)) return general();
    const isCommon = isLinear.and(
      anyAxis(image, 'hasBorder', 2)
        .or(anyAxis(image, 'mirrors', 2))
        .not(),
    );
    return when(isCommon, () => bilinear(image, level, point), general);
  });
}

function isMipmapped(image: Image): Term {
  return isSet(image.sampler('hasMipmaps')).and(isSet(image.texture('hasLevels')));
}

const filtersDiffer = (image: Image): Term => image.sampler('minLinear').ne(image.sampler('magLinear'));

/** Whether the level of detail can make a difference. */
export function dependsOnLod(image: Image): Term {
  return isMipmapped(image).or(filtersDiffer(image));
}

/** The level of detail that the derivatives of the coordinates ask for, before any bias or clamp. */
export function lodFromGradients(image: Image, coord: Term, ddx: Term, ddy: Term): Term {
  const operands = { direction: image.isCube ? coord : undefined, ddx, ddy };
  return image.call('lod', operands, (image, { direction, ddx, ddy }) => {
    const face = direction && faceOf(direction);
    const [alongX, alongY] = [ddx, ddy].map((gradient) => {
      const step = face ? stepOnFace(intoFace(face, direction), intoFace(face, gradient)) : gradient;
      const texels = step.mul(scaleOf(image, image.level(), axesOf(step)));
      return texels
        .mul(texels)
        .parts()
        .reduce((sum, square) => sum.add(square));
    });
    const square = alongX.max(alongY);
    const isPositive = square.gt(0);
    return isPositive.pick(isPositive.pick(square, 1).op(Op.log2).mul(0.5), -Infinity);
  });
}

/** The derivative of (s, t) / 2 major. */
function stepOnFace(direction: Term, gradient: Term): Term {
  const major = direction.swizzle(2);
  return gradient
    .swizzle(0, 1)
    .sub(direction.swizzle(0, 1).div(major).mul(gradient.swizzle(2)))
    .div(major.add(major));
}

const clampedLod = (image: Image, lod: Term): Term => lod.max(image.sampler('minLod')).min(image.sampler('maxLod'));

/** The level that is read; a fraction blends it with the next. */
function levelFor(image: Image, lod: Term): Term {
  const level = lod.max(0).min(image.texture('levels').sub(1).mul(image.sampler('hasMipmaps')).to(F32));
  const nearest = level.add(0.5).op(Op.ceil).sub(1);
  return image.isFloat ? isSet(image.sampler('mipmapLinear')).pick(level, nearest) : nearest;
}

/** Samples the image. `lod` is asked for only if it may matter, and must include all biases. */
export function sample(image: Image, lookup: Lookup, lod: () => Term): Term {
  const filterIsLinear = (image: Image, field: 'minLinear' | 'magLinear'): Term =>
    isSet(image.sampler(field).mul(Number(image.isFloat)));
  const located = locate(image, lookup);
  if (decided(dependsOnLod(image)) === false)
    return filter(image, { ...located, isLinear: filterIsLinear(image, 'magLinear') });
  return image.call('sample', { ...located, lod: lod() }, (image, { lod, ...point }) => {
    const clamped = clampedLod(image, lod);
    const [minifies, magnifies] = [filterIsLinear(image, 'minLinear'), filterIsLinear(image, 'magLinear')];
    const isLinear = decided(filtersDiffer(image)) === false ? magnifies : clamped.gt(0).pick(minifies, magnifies);
    const level = levelFor(image, clamped);
    const low = level.op(Op.floor);
    const index = toIndex(low);
    const first = filter(image, { ...point, index, isLinear });
    if (!image.isFloat) return first;
    const blended = (): Term =>
      blend(
        first,
        filter(image, { ...point, index: index.add(1).min(image.texture('levels').sub(1)), isLinear }),
        level.sub(low),
      );
    const blends = isSet(image.sampler('mipmapLinear')).and(isMipmapped(image));
    return when(blends.and(level.gt(low)), blended, () => first);
  });
}

/** One channel of the four texels that a linear filter would blend, counterclockwise from the upper left. */
export function gather(image: Image, lookup: Lookup, component: Term): Term {
  return image.call('gather', { ...locate(image, lookup), component }, (image, { component, ...point }) => {
    const { b } = component;
    const level = image.level();
    const [x, y] = footprint(image, level, point, new Term(b, b.bool(true))).pairs.map((pair) => pair.parts());
    const corner = (dx: number, dy: number): Term => {
      const texel = texelAt(image, level, point, [x[dx], y[dy]]);
      return point.compare ? texel : new Term(b, b.extract(texel.inst, component.inst));
    };
    return vector(corner(0, 1), corner(1, 1), corner(1, 0), corner(0, 0));
  });
}

/** The level that `sample` would read, and the level of detail before it is clamped. */
export function queryLod(image: Image, lod: Term): Term {
  return vector(levelFor(image, clampedLod(image, lod)), lod);
}
