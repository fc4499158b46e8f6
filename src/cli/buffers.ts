/** Converts lists of values to buffers and back, using the types that the shader declares. */

import { OptionError } from '../driver/options.js';
import { glslTypeName, numericTypeNamed, type TypeNamer } from '../interface/type-names.js';
import { wgslTypeName } from '../interface/wgsl-type-names.js';
import type { ScalarType } from '../ir/types.js';
import { isInt64, readScalar, type Scalar, wrapper, writeScalar } from '../ir/values.js';
import { cellsOf, runtimeArrayOf, scalarText } from '../reflect/cells.js';
import type { BlockMember, BufferBinding } from '../reflect/reflection.js';
import { findUniform, type UniformLocation } from '../reflect/uniforms.js';
import { scalarFrom } from './arguments.js';
import { describeNonNumber } from './table.js';

const LARGEST_BUFFER = 2 ** 30;

type Store = (at: number, type: ScalarType, value: Scalar) => void;

/** Converts an item to a scalar of `type`. Returns undefined for a value that would wrap or overflow. */
function converted(item: unknown, type: ScalarType): Scalar | undefined {
  const value = typeof item === 'string' ? scalarFrom(item) : (item as Scalar | null);
  if (value === undefined || value === null) return undefined;
  if (type.class === 'bool') return [0, 1].includes(Number(value)) ? Boolean(value) : undefined;
  if (typeof value === 'boolean') return undefined;
  if (type.class === 'float') {
    const rounded = wrapper(type)(Number(value));
    return Number.isFinite(rounded) === Number.isFinite(Number(value)) ? rounded : undefined;
  }
  if (typeof value === 'number' && !Number.isSafeInteger(value)) return undefined;
  const exact = isInt64(type) ? BigInt(value) : Number(value) + 0;
  return wrapper(type)(exact) === exact ? exact : undefined;
}

/** Tells from the name of a member's type which language the shader is in. */
function namerFor({ type, members }: BlockMember): TypeNamer {
  if (members?.length) return namerFor(members[0]);
  const numeric = numericTypeNamed(type);
  return numeric && glslTypeName(numeric) !== type ? wgslTypeName : glslTypeName;
}

/** Stores scalars in order. An array may be filled in part, but no vector or matrix. */
export function fill(place: UniformLocation, items: readonly unknown[], name: string, store: Store): void {
  let count = 0;
  let isWhole = true;
  for (const { at, type, last } of cellsOf(place)) {
    if (count === items.length) break;
    const item = items[count++];
    const value = converted(item, type);
    if (value === undefined) {
      const isNumber = typeof item !== 'string' || scalarFrom(item) !== undefined;
      const problem = isNumber
        ? ` is '${item}', which is no ${namerFor(place.member)(type)}`
        : `: ${describeNonNumber(item)}`;
      throw new OptionError(`value ${count} of '${name}'${problem}`);
    }
    store(at, type, value);
    isWhole = last;
  }
  if (count < items.length) throw new OptionError(`'${name}' holds ${count} values, not ${items.length}`);
  if (!isWhole) throw new OptionError(`'${name}' is given ${count} values, which leaves a vector or matrix unfinished`);
}

/** Stores a JSON value. An object's keys name members, and a list without objects holds scalars in order. */
function fillFromJson(block: BufferBinding, path: string, value: unknown, store: Store): void {
  const place = path ? findUniform(block, path) : wholeOf(block);
  if (!place) throw new OptionError(`'${block.name}' has no '${path}'`);
  const items = [value].flat(32);
  if (items.every((item) => Object(item) !== item)) fill(place, items, path || block.name, store);
  else {
    const array = path || block.members[block.members.length - 1].name;
    for (const [key, part] of Object.entries(value as object))
      fillFromJson(block, Array.isArray(value) ? `${array}[${key}]` : path ? `${path}.${key}` : key, part, store);
  }
}

/** Whether the buffer is a WGSL variable that is no struct, so that its only member is the variable itself. */
function isBare({ type, instance }: BufferBinding): boolean {
  return type !== undefined && instance === undefined;
}

export function wholeOf(block: BufferBinding): UniformLocation {
  const { name, size, members } = block;
  return { member: isBare(block) ? members[0] : { name, type: name, offset: 0, size, members }, offset: 0 };
}

/** Allocates a zeroed buffer for a block. `length` is the length of its runtime-sized array, if it has one. */
export function zeroed(block: BufferBinding, length: number): DataView {
  const open = runtimeArrayOf(block);
  const size = open ? open.offset + length * open.stride : block.size;
  if (size > LARGEST_BUFFER) throw new OptionError(`'${block.name}' would be larger than the limit of 1 GiB`);
  return new DataView(new ArrayBuffer(size));
}

/**
 * Builds a buffer from a list of scalars or from JSON. A runtime-sized array that is given no values gets
 * `defaultLength` elements.
 */
export function fromValues(block: BufferBinding, value: unknown, defaultLength: number): DataView {
  const open = runtimeArrayOf(block) ?? { offset: Infinity, stride: 1 };
  let furthest = -1;
  fillFromJson(block, '', value, (at) => {
    furthest = Math.max(furthest, at);
  });
  const length = furthest < open.offset ? defaultLength : Math.floor((furthest - open.offset) / open.stride) + 1;
  const bytes = zeroed(block, length);
  fillFromJson(block, '', value, (at, type, scalar) => writeScalar(bytes, at, type, scalar));
  return bytes;
}

/** The contents of a buffer as a tree. Scalars are text, so that a float has only the digits that its type needs. */
type Contents = string | Contents[] | Map<string, Contents>;

function contentsAt(bytes: DataView, member: BlockMember, offset: number): Contents {
  if (member.array?.length) {
    const [{ length, stride }, ...array] = member.array;
    const element = { ...member, array };
    const count = length || Math.floor((bytes.byteLength - offset) / stride);
    return Array.from({ length: count }, (_, i) => contentsAt(bytes, element, offset + i * stride));
  }
  if (member.members)
    return new Map(member.members.map((one) => [one.name, contentsAt(bytes, one, offset + one.offset)]));
  const scalars = Array.from(cellsOf({ member, offset }), ({ at, type }) =>
    scalarText(readScalar(bytes, at, type), type),
  );
  const type = numericTypeNamed(member.type);
  if (type?.kind !== 'matrix') return scalars.length === 1 ? scalars[0] : scalars;
  return Array.from({ length: type.length }, () => scalars.splice(0, type.column.length));
}

function spelled(contents: Contents, asJson: boolean): string {
  if (typeof contents === 'string') {
    const hasNoNumber =
      /^(NaN|-?Infinity)$/.test(contents) || (/^-?\d+$/.test(contents) && !Number.isSafeInteger(+contents));
    return asJson && hasNoNumber ? `"${contents}"` : contents;
  }
  if (Array.isArray(contents)) return `[${contents.map((part) => spelled(part, asJson)).join(', ')}]`;
  return `{${[...contents].map(([name, part]) => `${asJson ? JSON.stringify(name) : name}: ${spelled(part, asJson)}`).join(', ')}}`;
}

/** Prints a buffer as JSON that `loadBuffer` can read. A number that JSON cannot hold becomes a string. */
export function bufferAsJson(block: BufferBinding, bytes: DataView): string {
  return spelled(contentsAt(bytes, wholeOf(block).member, 0), true);
}

function scalarsIn(contents: Contents): string[] {
  return typeof contents === 'string' ? [contents] : [...contents.values()].flatMap(scalarsIn);
}

/** The text of each scalar, in the order declared. */
export function bufferAsList(block: BufferBinding, bytes: DataView): string[] {
  return scalarsIn(contentsAt(bytes, wholeOf(block).member, 0));
}

/** Prints a buffer with a line for each member, or for each element of an array of composites. */
export function bufferAsText(block: BufferBinding, bytes: DataView): string {
  const lines = block.members.map((member) => {
    const contents = contentsAt(bytes, member, member.offset);
    const name = isBare(block) ? block.name : `${block.name}.${member.name}`;
    if (!member.array?.length || !Array.isArray(contents) || typeof contents[0] !== 'object')
      return `${name} = ${spelled(contents, false)}`;
    return contents.map((element, i) => `${name}[${i}] = ${spelled(element, false)}`).join('\n');
  });
  return lines.join('\n');
}
