/** Writes the members of a block by name, from reflection alone. The CPU and WebGPU runtimes share it. */

import { type Shape, shapeNamed } from '../interface/shapes.js';
import { type Scalar, writeScalar } from '../ir/scalars.js';
import type { BlockMember, BufferBinding, JsonScalar } from './reflection.js';

/** Scalars in order, matrices column by column, nested in any way; or for a struct its members by name. */
export type UniformValue =
  Scalar | JsonScalar | ArrayLike<UniformValue> | { readonly [member: string]: UniformValue | undefined };

/** A block member, or an element of one. `member.array` holds the dimensions that are not yet indexed. */
export interface UniformLocation {
  readonly member: BlockMember;
  /** The offset from the start of the block. */
  readonly offset: number;
  /** How many elements follow in the same array. As in OpenGL, a write to `a[1]` may run on into `a[2]`. */
  readonly following?: { readonly length: number; readonly stride: number };
}

function memberOf(
  members: readonly BlockMember[] | undefined,
  name: string,
  base: number,
): UniformLocation | undefined {
  const member = members?.find((candidate) => candidate.name === name);
  return member && { member, offset: base + member.offset };
}

export function elementOf({ member, offset }: UniformLocation, index: number): UniformLocation | undefined {
  if (!member.array?.length) return undefined;
  const [{ length, stride }, ...array] = member.array;
  if (length > 0 && index >= length) return undefined;
  const following = { length: (length || Infinity) - index - 1, stride };
  return { member: { ...member, array }, offset: offset + index * stride, following };
}

/** Finds a path such as `lights[1].color`, which may start with the block's name or its instance name. */
export function findUniform(block: BufferBinding, path: string): UniformLocation | undefined {
  const prefix = [block.name, block.instance, block.name.replace(/\[.*/, '')].find(
    (name) => name !== undefined && path.startsWith(`${name}.`),
  );
  return follow(block, path) ?? (prefix === undefined ? undefined : follow(block, path.slice(prefix.length + 1)));
}

function follow(block: BufferBinding, path: string): UniformLocation | undefined {
  const [first, ...steps] = path.split(/(?=[.[])/);
  let location = memberOf(block.members, first, 0);
  for (const step of steps) {
    if (!location) break;
    if (/^\[\d+\]$/.test(step)) location = elementOf(location, Number(step.slice(1, -1)));
    else if (step[0] !== '.' || location.member.array?.length) location = undefined;
    else location = memberOf(location.member.members, step.slice(1), location.offset);
  }
  return location;
}

/** The offset of scalar `i` within a scalar, vector or matrix, counting column by column. */
export function offsetIn({ matrixStride = 0, rowMajor }: BlockMember, { rows, bytes }: Shape, i: number): number {
  const row = i % rows;
  const column = (i - row) / rows;
  return rowMajor ? row * matrixStride + column * bytes : column * matrixStride + row * bytes;
}

function isList(value: UniformValue): value is ArrayLike<UniformValue> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

const isScalar = (value: UniformValue): boolean => typeof value !== 'object';

/** Returns the scalars in nested lists, or undefined if a struct is given by its members' names. */
export function scalarsIn(value: UniformValue): ArrayLike<UniformValue> | undefined {
  if (ArrayBuffer.isView(value)) return value as ArrayLike<UniformValue>;
  if (!Array.isArray(value)) return isScalar(value) ? [value] : undefined;
  if (value.every(isScalar)) return value;
  const parts = value.map(scalarsIn);
  return parts.includes(undefined) ? undefined : parts.flatMap((part = []) => Array.from(part));
}

/** A list of scalars that is being dealt out to members. Without `bytes` it is only counted. */
interface Dealing {
  readonly bytes: DataView | undefined;
  readonly scalars: ArrayLike<UniformValue>;
  /** The next scalar. It ends up past the list if that stops within a vector or matrix. */
  next: number;
}

/** Fills a member in order, until the scalars run out. The first `depth` of its dimensions are already indexed. */
function deal(dealing: Dealing, member: BlockMember, offset: number, depth: number): void {
  const { bytes, scalars } = dealing;
  const dimension = member.array?.[depth];
  if (dimension) {
    for (let i = 0; i < (dimension.length || Infinity) && dealing.next < scalars.length; i++)
      deal(dealing, member, offset + i * dimension.stride, depth + 1);
  } else if (member.members) {
    for (const inner of member.members)
      if (dealing.next < scalars.length) deal(dealing, inner, offset + inner.offset, 0);
  } else {
    const shape = shapeNamed(member.type);
    const count = shape.columns * shape.rows;
    for (let i = 0; bytes && i < count; i++)
      writeScalar(bytes, offset + offsetIn(member, shape, i), shape.scalar, shape.convert(scalars[dealing.next + i]));
    dealing.next += count;
  }
}

function writeScalars(
  bytes: DataView,
  location: UniformLocation,
  scalars: ArrayLike<UniformValue>,
  path: string,
): void {
  const { offset, following } = location;
  let { member } = location;
  if (following)
    member = { ...member, array: [{ ...following, length: following.length + 1 }, ...(member.array ?? [])] };
  const trial = { bytes: undefined, scalars, next: 0 };
  deal(trial, member, offset, 0);
  if (trial.next !== scalars.length || !(scalars.length || location.member.array?.length)) {
    const type = member.type + (location.member.array ?? []).map(({ length }) => `[${length || ''}]`).join('');
    throw new RangeError(`'${path}' has the type ${type}, which ${scalars.length} values do not fill exactly`);
  }
  deal({ bytes, scalars, next: 0 }, member, offset, 0);
}

/** Writes `value` at a location, which messages call `path`. A value of the wrong size throws a `RangeError`. */
export function writeAt(bytes: DataView, location: UniformLocation, value: UniformValue, path: string): void {
  const scalars = scalarsIn(value);
  if (scalars) {
    writeScalars(bytes, location, scalars, path);
    return;
  }
  const { member, offset } = location;
  for (const [key, part] of Object.entries(value)) {
    if (part === undefined) continue;
    const inner = isList(value) ? `${path}[${key}]` : `${path}.${key}`;
    const members = member.array?.length ? undefined : member.members;
    const place = isList(value) ? elementOf(location, Number(key)) : memberOf(members, key, offset);
    if (!place) throw new RangeError(`there is no '${inner}'`);
    writeAt(bytes, place, part, inner);
  }
}

/**
 * Writes `value` at `path` in the bytes of `block`, and says whether the block has such a member. An array may be
 * written in part.
 */
export function writeUniform(bytes: DataView, block: BufferBinding, path: string, value: UniformValue): boolean {
  const location = findUniform(block, path);
  if (location) writeAt(bytes, location, value, path);
  return location !== undefined;
}

/** The bytes that a block starts with: zero, but for the initializers of its uniforms. */
export function defaultBytes(block: BufferBinding): DataView<ArrayBuffer> {
  const bytes = new DataView(new ArrayBuffer(Math.max(block.size, block.buffer.minBindingSize)));
  for (const member of block.members) {
    if (member.default) writeScalars(bytes, { member, offset: member.offset }, member.default, member.name);
  }
  return bytes;
}
