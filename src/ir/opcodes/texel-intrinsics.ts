/** The intrinsics with which the engine `simd` filters textures. They exist only while it writes a kernel. */
import { scalarOf } from '../type-queries.js';
import { F32, I32, type PointerType, type Type, vectorOf } from '../types.js';
import { Effect, fixed, type Typed } from './info.js';
import { intrinsicRows } from './intrinsic-row.js';

const squareAt = ([{ type }]: readonly Typed[]): Type => vectorOf(scalarOf((type as PointerType).pointee), 4);

export const TEXEL_INTRINSICS = intrinsicRows({
  /** Reads an element of an array that nothing writes, the next, and the two that are so many elements after those. */
  loadSquare: { accepts: (types) => types.length === 2 && types[1] === I32, result: squareAt, effects: Effect.none },
  /** Blends a square of texels of four normalized bytes, by weights along x and y. The first is rounded to 1/24576. */
  blendBytes: { ...fixed([vectorOf(I32, 4), F32, F32], vectorOf(F32, 4)), effects: Effect.none },
});
