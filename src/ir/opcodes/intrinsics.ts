/**
 * The operations that the optimizer need not understand. They share the opcode `Op.intrinsic`, whose payload is a
 * row of this table, and the row tells the validator, the analyses and the optimizer all that they know of one.
 *
 * To add an intrinsic, add a row here, a row for each front end that reads it and a row for each target that has it.
 * A target without a row reports an error at the instruction. The rows that only Vulkan has are in `vulkan/`.
 */

import { isBytes, isScalarOrVector } from '../type-queries.js';
import { BOOL, I32, type Space, type Type, U32, VOID, vectorOf } from '../types.js';
import { Effect, fixed, INTEGERS, type Signature, single, uniform } from './info.js';
import { IN_SUBGROUP, type IntrinsicInfo, intrinsicRows } from './intrinsic-row.js';
import type { VULKAN_INTRINSICS } from './vulkan/index.js';

const pointsInto = (type: Type, spaces: readonly Space[]): boolean =>
  type.kind === 'pointer' && spaces.includes(type.space);

/** The signature of an access by offset. Its operands are a variable, a `u32`, and `count` values of the moved type. */
function atOffset(spaces: readonly Space[], count: number, givesValue = true): Signature {
  return {
    accepts: ([variable, offset, ...values], result) => {
      const moved = givesValue ? result : values[0];
      const fits = isScalarOrVector(moved) && values.length === count && values.every((type) => type === moved);
      return fits && pointsInto(variable, spaces) && offset === U32 && (givesValue || result === VOID);
    },
  };
}

function bufferAtomic(count: number, givesValue = true): IntrinsicInfo {
  return { ...atOffset(['storage'], count, givesValue), effects: Effect.reads | Effect.writes, varies: true };
}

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

/** The accesses by offset, which no source language has. */
export const BY_OFFSET = {
  // `lower-io-to-offsets` makes these, and says what their operands and immediates are.
  loadInput: { ...atOffset(['input'], 0), effects: Effect.none, varies: true },
  loadOutput: { ...atOffset(['output'], 0), effects: Effect.reads, varies: true },
  storeOutput: { ...atOffset(['output'], 1, false), effects: Effect.writes },

  // `lower-buffers-to-offsets` makes these. Their operands start with a block and an offset in bytes.
  loadUniform: { ...atOffset(['uniform', 'push'], 0), effects: Effect.none },
  loadBuffer: { ...atOffset(['storage'], 0), effects: Effect.reads, varies: true },
  storeBuffer: { ...atOffset(['storage'], 1, false), effects: Effect.writes },
  /** Takes a block, and gives the size in bytes of the buffer that is bound to it. */
  bufferSize: {
    ...single(
      (block) => pointsInto(block, ['storage', 'uniform']),
      () => U32,
    ),
    effects: Effect.none,
  },
  bufferAtomicLoad: bufferAtomic(0),
  bufferAtomicStore: bufferAtomic(1, false),
  bufferAtomicAdd: bufferAtomic(1),
  bufferAtomicMin: bufferAtomic(1),
  bufferAtomicMax: bufferAtomic(1),
  bufferAtomicAnd: bufferAtomic(1),
  bufferAtomicOr: bufferAtomic(1),
  bufferAtomicXor: bufferAtomic(1),
  bufferAtomicExchange: bufferAtomic(1),
  bufferAtomicCompareExchange: bufferAtomic(2),
} satisfies Record<string, IntrinsicInfo>;

const ROWS = {
  /** Emits a vertex with the current values of the outputs. The immediate is the stream. */
  emitVertex: { ...fixed([], VOID), effects: Effect.reads | Effect.writes, stages: ['geometry'] },
  /** Ends the current strip of primitives. The immediate is the stream. */
  endPrimitive: { ...fixed([], VOID), effects: Effect.writes, stages: ['geometry'] },
  /** Gives true in the first active invocation alone. */
  subgroupElect: { ...fixed([], BOOL), ...IN_SUBGROUP },
  /** Gives a bit for each invocation, set if it is active and its operand is true. */
  subgroupBallot: { ...fixed([BOOL], vectorOf(U32, 4)), ...IN_SUBGROUP },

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
  ...BY_OFFSET,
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
} satisfies Record<string, IntrinsicInfo>;

export const INTRINSICS = intrinsicRows(ROWS);

export type CoreIntrinsic = keyof typeof ROWS;

export type Intrinsic = CoreIntrinsic | keyof typeof VULKAN_INTRINSICS;

/** A table of a target or a front end, with a row for each intrinsic that it supports. */
export type IntrinsicTable<Row> = Readonly<Partial<Record<Intrinsic, Row>>>;
