/** The intrinsics that only WGSL's front end and its target build. */
import { isBytes, pointsInto } from '../type-queries.js';
import { I32, type Type, U32, VOID, vectorOf } from '../types.js';
import { Effect, fixed, INTEGERS, type Signature, single, uniform } from './info.js';
import { type IntrinsicInfo, intrinsicRows } from './intrinsic-row.js';

const ZERO_COUNT = { ...uniform(INTEGERS, 1), effects: Effect.none };
const SIGNED_BYTES = vectorOf(I32, 4);
const UNSIGNED_BYTES = vectorOf(U32, 4);

const pure = (operands: Type[], result: Type): IntrinsicInfo => ({ ...fixed(operands, result), effects: Effect.none });

/** The row of an operation that takes a pointer to an array of bytes and `count` integers, and gives another pointer. */
function view(count: number): IntrinsicInfo {
  const accepts: Signature['accepts'] = ([bytes, ...numbers], result) =>
    bytes.kind === 'pointer' && isBytes(bytes.pointee) && numbers.length === count && pointsInto(result, [bytes.space]);
  return { accepts, effects: Effect.none };
}

export const WGSL_ROWS = intrinsicRows({
  // These are WGSL's functions of the same names. Its front end builds other IR for a target that lacks them.
  countLeadingZeros: ZERO_COUNT,
  countTrailingZeros: ZERO_COUNT,
  dot4I8Packed: pure([U32, U32], I32),
  dot4U8Packed: pure([U32, U32], U32),
  pack4xI8: pure([SIGNED_BYTES], U32),
  pack4xU8: pure([UNSIGNED_BYTES], U32),
  pack4xI8Clamp: pure([SIGNED_BYTES], U32),
  pack4xU8Clamp: pure([UNSIGNED_BYTES], U32),
  unpack4xI8: pure([U32], SIGNED_BYTES),
  unpack4xU8: pure([U32], UNSIGNED_BYTES),
  /** Gives a pointer to a value of any type, at an offset in a `buffer`. An array view also has a size in bytes. */
  bufferView: view(1),
  bufferArrayView: view(2),
  /** Makes a pointer to a `buffer` one to a shorter or unsized one. Only a call can take the result. */
  narrowBuffer: view(0),
  bufferLength: {
    ...single(
      (bytes) => bytes.kind === 'pointer' && isBytes(bytes.pointee),
      () => U32,
    ),
    effects: Effect.none,
  },
  /** Does nothing, but counts as a static use of its operand, which may be of any type. */
  mention: {
    accepts: (operands, result) => operands.length === 1 && result === VOID,
    result: () => VOID,
    effects: Effect.writes,
  },
});

export type WgslIntrinsic = keyof typeof WGSL_ROWS;
