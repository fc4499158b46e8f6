/** Fills buffers from lists of values and from JSON, using the types that the shader declares. */

import { OptionError } from '../driver/options.js';
import { glslTypeName, numericTypeNamed, type TypeNamer } from '../interface/type-names.js';
import { wgslTypeName } from '../interface/wgsl-type-names.js';
import type { ScalarType } from '../ir/types.js';
import { isInt64, type Scalar, wrapper, writeScalar } from '../ir/values.js';
import { cellsOf, runtimeArrayOf } from '../reflect/cells.js';
import type { BlockMember, BufferBinding } from '../reflect/reflection.js';
import { findUniform, type UniformLocation } from '../reflect/uniforms.js';
import { scalarFrom } from './arguments.js';
import { describeNonNumber } from './table.js';

const LARGEST_BUFFER = 2 ** 30;

/** In any form but bytes, each scalar takes a JavaScript value or some text, and the heap holds only so many. */
export const MOST_SCALARS = 2 ** 24;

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
export function isBare({ type, instance }: BufferBinding): boolean {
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
