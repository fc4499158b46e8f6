/** Writes the members of a block by their GLSL names, from reflection alone. The CPU and WebGPU runtimes share it. */

import { numericTypeNamed } from '../interface/type-names.js';
import type { MatrixType, ScalarOrVector, ScalarType } from '../ir/types.js';
import { isInt64, type Scalar, wrapper, writeScalar } from '../ir/values.js';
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

function elementOf({ member, offset }: UniformLocation, index: number): UniformLocation | undefined {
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

/** Yields the offset and type of each scalar in order. `last` marks the end of a scalar, vector or matrix. */
export function* cellsOf(location: UniformLocation): Generator<{ at: number; type: ScalarType; last: boolean }> {
  const { member, offset } = location;
  if (member.array?.length) {
    for (let i = 0; i < (member.array[0].length || Infinity); i++)
      yield* cellsOf(elementOf(location, i) as UniformLocation);
  } else if (member.members) {
    for (const inner of member.members) yield* cellsOf({ member: inner, offset: offset + inner.offset });
  } else {
    const type = numericTypeNamed(member.type) as ScalarOrVector | MatrixType;
    const [columns, rows] = type.kind === 'matrix' ? [type.length, type.column.length] : [1, type.length];
    const strides = [member.matrixStride ?? 0, type.scalar.bits / 8];
    const [columnStride, rowStride] = member.rowMajor ? strides.reverse() : strides;
    for (let i = 0; i < columns * rows; i++) {
      const at = offset + Math.floor(i / rows) * columnStride + (i % rows) * rowStride;
      yield { at, type: type.scalar, last: i === columns * rows - 1 };
    }
  }
}

function isList(value: UniformValue): value is ArrayLike<UniformValue> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

function flatten(value: UniformValue): UniformValue[] {
  return isList(value) ? Array.from(value).flatMap(flatten) : [value];
}

function toScalar(x: UniformValue, type: ScalarType): Scalar {
  if (type.class === 'bool') return Number(x) !== 0;
  return wrapper(type)(isInt64(type) ? BigInt(x as Scalar | string) : Number(x));
}

function writeScalars(
  bytes: DataView,
  location: UniformLocation,
  scalars: readonly UniformValue[],
  path: string,
): void {
  const { member, offset, following } = location;
  const array = [...(following ? [{ ...following, length: following.length + 1 }] : []), ...(member.array ?? [])];
  const cells = [];
  for (const cell of cellsOf({ member: { ...member, array }, offset })) {
    if (cells.length === scalars.length) break;
    cells.push(cell);
  }
  if (cells.length < scalars.length || !(cells.at(-1)?.last ?? member.array?.length)) {
    const type = member.type + (member.array ?? []).map(({ length }) => `[${length || ''}]`).join('');
    throw new RangeError(`'${path}' has the type ${type}, which ${scalars.length} values do not fill exactly`);
  }
  for (const [i, { at, type }] of cells.entries()) writeScalar(bytes, at, type, toScalar(scalars[i], type));
}

/**
 * Writes `value` at `path` in the bytes of `block`, and says whether the block has such a member. An array may be
 * written in part; a value of the wrong size throws a `RangeError`.
 */
export function writeUniform(bytes: DataView, block: BufferBinding, path: string, value: UniformValue): boolean {
  const location = findUniform(block, path);
  if (!location) return false;
  const scalars = flatten(value);
  if (scalars.every((x) => typeof x !== 'object')) {
    writeScalars(bytes, location, scalars, path);
    return true;
  }
  for (const [key, part] of Object.entries(value)) {
    const inner = isList(value) ? `${path}[${key}]` : `${path}.${key}`;
    if (part !== undefined && !writeUniform(bytes, block, inner, part)) throw new RangeError(`there is no '${inner}'`);
  }
  return true;
}

/** The bytes that a block starts with: zero, but for the initializers of its uniforms. */
export function defaultBytes(block: BufferBinding): DataView<ArrayBuffer> {
  const bytes = new DataView(new ArrayBuffer(Math.max(block.size, block.buffer.minBindingSize)));
  for (const member of block.members) {
    if (member.default) writeScalars(bytes, { member, offset: member.offset }, member.default, member.name);
  }
  return bytes;
}
