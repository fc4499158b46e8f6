import { BOOL, U32, VOID, vectorOf } from '../types.js';
import { Effect, fixed } from './info.js';
import { IN_SUBGROUP, intrinsicRows } from './intrinsic-row.js';
import type { BY_OFFSET } from './offset-intrinsics.js';
import type { VULKAN_INTRINSICS } from './vulkan/index.js';
import type { WgslIntrinsic } from './wgsl-intrinsics.js';

export const INTRINSICS = intrinsicRows({
  /** Emits a vertex with the current values of the outputs. The immediate is the stream. */
  emitVertex: { ...fixed([], VOID), effects: Effect.reads | Effect.writes, stages: ['geometry'] },
  /** Ends the current strip of primitives. The immediate is the stream. */
  endPrimitive: { ...fixed([], VOID), effects: Effect.writes, stages: ['geometry'] },
  /** Gives true in the first active invocation alone. */
  subgroupElect: { ...fixed([], BOOL), ...IN_SUBGROUP },
  /** Gives a bit for each invocation, set if it is active and its operand is true. */
  subgroupBallot: { ...fixed([BOOL], vectorOf(U32, 4)), ...IN_SUBGROUP },
});

export type CoreIntrinsic = keyof typeof INTRINSICS;

export type Intrinsic = CoreIntrinsic | WgslIntrinsic | keyof typeof BY_OFFSET | keyof typeof VULKAN_INTRINSICS;

/** A table of a target or a front end, with a row for each intrinsic that it supports. */
export type IntrinsicTable<Row> = Readonly<Partial<Record<Intrinsic, Row>>>;
