/** Lists the scalars of a block's member with their types, for tools that read and write them as text. */

import { shapeNamed } from '../interface/shapes.js';
import { numericTypeNamed } from '../interface/type-names.js';
import type { MatrixType, ScalarOrVector, ScalarType } from '../ir/types.js';
import { fewestDigits, type Scalar } from '../ir/values.js';
import type { BufferBinding } from './reflection.js';
import { elementOf, offsetIn, type UniformLocation } from './uniforms.js';

/** Yields the offset and type of each scalar in order. `last` marks the end of a scalar, vector or matrix. */
export function* cellsOf(location: UniformLocation): Generator<{ at: number; type: ScalarType; last: boolean }> {
  const { member, offset } = location;
  if (member.array?.length) {
    for (let i = 0; i < (member.array[0].length || Infinity); i++)
      yield* cellsOf(elementOf(location, i) as UniformLocation);
  } else if (member.members) {
    for (const inner of member.members) yield* cellsOf({ member: inner, offset: offset + inner.offset });
  } else {
    const { scalar: type } = numericTypeNamed(member.type) as ScalarOrVector | MatrixType;
    const shape = shapeNamed(member.type);
    const count = shape.columns * shape.rows;
    for (let i = 0; i < count; i++) yield { at: offset + offsetIn(member, shape, i), type, last: i === count - 1 };
  }
}

/** Returns the offset and stride of the block's runtime-sized array, if it has one. */
export function runtimeArrayOf({ members }: BufferBinding): { offset: number; stride: number } | undefined {
  const { offset = 0, array } = members.at(-1) ?? {};
  return array?.[0]?.length === 0 ? { offset, stride: array[0].stride } : undefined;
}

/** Spells a scalar. A float has a point, and only the digits that its type needs. */
export function scalarText(value: Scalar, type: ScalarType): string {
  if (type.class !== 'float' || !Number.isFinite(value)) return String(value);
  const text = Object.is(value, -0) ? '-0' : String(fewestDigits(value as number, type));
  return /[.e]/.test(text) ? text : `${text}.0`;
}
