/** Lists the scalars of a block's member with their types, for tools that read and write them as text. */

import { shapeNamed } from '../interface/shapes.js';
import { numericTypeNamed } from '../interface/type-names.js';
import type { MatrixType, ScalarOrVector, ScalarType } from '../ir/types.js';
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
