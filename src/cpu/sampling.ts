/** Texture filtering, by the formulas of the Vulkan specification's chapter "Image Operations". */
import type { ImageType } from '../ir/types.js';
import { roundEven } from '../ir/values.js';
import { COMPARISONS, type Filter, type Handle, type Level, readTexel, texelOffset, type Wrap } from './texture.js';

type Vector = readonly number[];

/** The operands of one texture lookup. The coordinates are already divided by any projector. */
export interface Lookup extends Handle {
  readonly type: ImageType;
  readonly coord: Vector;
  readonly layer?: number;
  readonly compare?: number;
  readonly offset?: Vector;
}

/** A sampling position in one mipmap level: unnormalized texel coordinates, and the layer or cube face. */
interface SamplePoint {
  readonly lookup: Lookup;
  readonly level: Level;
  readonly texels: Vector;
  readonly layer: number;
}

const clamp = (x: number, low: number, high: number): number => (x > low ? Math.min(x, high) : low);
const modulo = (i: number, size: number): number => ((i % size) + size) % size;
const mirror = (i: number): number => (i < 0 ? -1 - i : i);

/** The wrapping operation of each mode. An index that is still out of range afterwards reads the border colour. */
const WRAPS: Record<Wrap, (i: number, size: number) => number> = {
  repeat: modulo,
  'mirror-repeat': (i, size) => size - 1 - mirror(modulo(i, 2 * size) - size),
  'clamp-to-edge': (i, size) => clamp(i, 0, size - 1),
  'clamp-to-border': (i) => i,
  'mirror-clamp-to-edge': (i, size) => clamp(mirror(i), 0, size - 1),
};

/** For each face of a cube, the directions of s, of t and of its normal. */
// biome-ignore format: a table
const FACES: readonly (readonly Vector[])[] = [
  [[0, 0, -1], [0, -1, 0], [1, 0, 0]],
  [[0, 0, 1], [0, -1, 0], [-1, 0, 0]],
  [[1, 0, 0], [0, 0, 1], [0, 1, 0]],
  [[1, 0, 0], [0, 0, -1], [0, -1, 0]],
  [[1, 0, 0], [0, -1, 0], [0, 0, 1]],
  [[-1, 0, 0], [0, -1, 0], [0, 0, -1]],
];

function faceOf(direction: Vector): number {
  const [x, y, z] = direction.map(Math.abs);
  const axis = z >= x && z >= y ? 2 : y >= x ? 1 : 0;
  return 2 * axis + Number(direction[axis] < 0);
}

/** Transforms a direction into a cube face's frame: s, t and the major axis. */
function inFace(face: number, [x, y, z]: Vector): Vector {
  return FACES[face].map((axis) => axis[0] * x + axis[1] * y + axis[2] * z);
}

/** Projects a direction onto a cube face, giving coordinates from 0 to 1. */
function onFace(face: number, direction: Vector): Vector {
  const [s, t, major] = inFace(face, direction);
  return [(s / major + 1) / 2, (t / major + 1) / 2];
}

/** How many texels one unit of a coordinate covers, along each axis. */
function scaleOf(type: ImageType, { width, height, depth }: Level): Vector {
  return type.dim === 'rect' ? [1, 1] : [width, height, depth];
}

function locate(lookup: Lookup, level: Level): SamplePoint {
  const { type, coord, offset } = lookup;
  const isCube = type.dim === 'cube';
  const faces = isCube ? 6 : 1;
  const face = isCube ? faceOf(coord) : 0;
  const scale = scaleOf(type, level);
  const texels = (isCube ? onFace(face, coord) : coord).map(
    (x, axis) => (Number.isFinite(x) ? Math.fround(x * scale[axis]) : 0) + (offset?.[axis] ?? 0),
  );
  const layer = clamp(roundEven(lookup.layer ?? 0), 0, Math.max(0, Math.floor(level.depth / faces) - 1));
  return { lookup, level, texels, layer: layer * faces + face };
}

/** Reads one texel. For a depth comparison, the result of the comparison is in the first channel. */
function texelAt({ lookup, level }: SamplePoint, x: number, y: number, z: number): Vector {
  const { texture, sampler, type, compare } = lookup;
  const offset = texelOffset(texture, level, x, y, z);
  const texel = offset < 0 ? sampler.border : readTexel(texture, level, offset, type.texel);
  if (compare === undefined) return texel;
  const reference = level.data instanceof Float32Array ? compare : clamp(compare, 0, 1);
  return [Number(COMPARISONS[sampler.compare](reference, Math.fround(texel[0]))), 0, 0, 1];
}

/**
 * Reads a texel of a seamless cube map. Past an edge it comes from the neighbouring face. Past a corner there is no
 * such face, so the three texels that meet there are averaged.
 */
function cubeTexel(point: SamplePoint, x: number, y: number): Vector {
  const size = point.level.width;
  const [insideX, insideY] = [clamp(x, 0, size - 1), clamp(y, 0, size - 1)];
  if (x === insideX && y === insideY) return texelAt(point, x, y, point.layer);
  if (x !== insideX && y !== insideY) {
    const [a, b, c] = [cubeTexel(point, insideX, insideY), cubeTexel(point, x, insideY), cubeTexel(point, insideX, y)];
    return a.map((_, i) => (a[i] + b[i] + c[i]) / 3);
  }
  const face = point.layer % 6;
  const [s, t, normal] = FACES[face];
  const direction = normal.map((n, i) => n + s[i] * ((2 * x + 1) / size - 1) + t[i] * ((2 * y + 1) / size - 1));
  const neighbour = faceOf(direction);
  const [u, v] = onFace(neighbour, direction).map((along) => clamp(Math.floor(along * size), 0, size - 1));
  return texelAt(point, u, v, point.layer - face + neighbour);
}

function wrappedTexel(point: SamplePoint, index: Vector): Vector {
  const { level, lookup, layer } = point;
  if (lookup.type.dim === 'cube') return cubeTexel(point, index[0], index[1]);
  const { wrap } = lookup.sampler;
  return texelAt(
    point,
    WRAPS[wrap[0]](index[0], level.width),
    index.length < 2 ? 0 : WRAPS[wrap[1]](index[1], level.height),
    index.length < 3 ? layer : WRAPS[wrap[2]](index[2], level.depth),
  );
}

function blend(a: Vector, b: Vector, weight: number): Vector {
  return a.map((x, i) => x * (1 - weight) + b[i] * weight);
}

/** Interpolates along the axes that `index` does not fix yet. */
function linear(point: SamplePoint, index: Vector): Vector {
  if (index.length === point.texels.length) return wrappedTexel(point, index);
  const position = point.texels[index.length] - 0.5;
  const low = Math.floor(position);
  const first = linear(point, [...index, low]);
  return position === low ? first : blend(first, linear(point, [...index, low + 1]), position - low);
}

function filtered(lookup: Lookup, level: number, filter: Filter): Vector {
  const point = locate(lookup, lookup.texture.levels[level]);
  if (filter === 'linear' && lookup.type.texel.class === 'float') return linear(point, []);
  const last = lookup.type.dim === 'cube' ? point.level.width - 1 : Infinity;
  const nearest = point.texels.map((x) => Math.min(Math.floor(x), last));
  return wrappedTexel(point, nearest);
}

/** The level of detail that the derivatives of the coordinates ask for, before any bias or clamp. */
export function lodFromGradients({ type, coord, texture }: Lookup, ddx: Vector, ddy: Vector): number {
  const scale = scaleOf(type, texture.levels[0]);
  const footprint = (gradient: Vector): number => {
    if (type.dim !== 'cube') return Math.sqrt(gradient.reduce((sum, x, axis) => sum + (x * scale[axis]) ** 2, 0));
    const face = faceOf(coord);
    const [s, t, major] = inFace(face, coord);
    const [ds, dt, dMajor] = inFace(face, gradient);
    return (scale[0] * Math.hypot(ds * major - s * dMajor, dt * major - t * dMajor)) / (2 * major * major);
  };
  return Math.log2(Math.max(footprint(ddx), footprint(ddy)));
}

/** Whether the level of detail can make a difference. */
export function dependsOnLod({ texture, sampler }: Handle): boolean {
  return sampler.minFilter !== sampler.magFilter || (texture.levels.length > 1 && sampler.mipmapFilter !== 'none');
}

function clampedLod({ sampler }: Lookup, lod: number, minLod: number): number {
  return clamp(lod + sampler.lodBias, Math.max(sampler.minLod, minLod), sampler.maxLod);
}

/** Selects the mipmap level to read. A fractional part is the weight of the next level. */
function levelFor({ sampler, texture, type }: Lookup, lod: number): number {
  if (sampler.mipmapFilter === 'none') return 0;
  const level = clamp(lod, 0, texture.levels.length - 1);
  return sampler.mipmapFilter === 'linear' && type.texel.class === 'float' ? level : Math.ceil(level + 0.5) - 1;
}

/** Samples a texture and returns four channels. For a depth comparison, the first is the result. */
export function sample(lookup: Lookup, wantedLod: number, minLod = -Infinity): Vector {
  const lod = clampedLod(lookup, wantedLod, minLod);
  const filter = lod > 0 ? lookup.sampler.minFilter : lookup.sampler.magFilter;
  const level = levelFor(lookup, lod);
  const low = Math.floor(level);
  const first = filtered(lookup, low, filter);
  return level === low ? first : blend(first, filtered(lookup, low + 1, filter), level - low);
}

/** Gathers one channel of the four texels that a linear filter would blend, counterclockwise from the upper left. */
export function gather(lookup: Lookup, component: number): Vector {
  const point = locate(lookup, lookup.texture.levels[0]);
  const [x, y] = point.texels.map((position) => Math.floor(position - 0.5));
  const corner = (dx: number, dy: number): number => wrappedTexel(point, [x + dx, y + dy])[component];
  return [corner(0, 1), corner(1, 1), corner(1, 0), corner(0, 0)];
}

/** Returns the level that `sample` would read, and the level of detail before clamping. */
export function queryLod(lookup: Lookup, lod: number): Vector {
  return [levelFor(lookup, clampedLod(lookup, lod, -Infinity)), lod + lookup.sampler.lodBias];
}
