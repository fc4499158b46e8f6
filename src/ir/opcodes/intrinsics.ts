/**
 * The operations that the optimizer need not understand. They share the opcode `Op.intrinsic`, whose payload names a
 * row of this table, and the row tells the validator, the analyses and the optimizer all that they know of one.
 *
 * To add an intrinsic, add a row here, a row for each front end that reads it and a row for each target that has it.
 * A target without a row reports an error at the instruction.
 */
import type { Stage } from '../interface.js';
import { BOOL, U32, VOID, vectorOf } from '../types.js';
import { Effect, fixed, type Signature } from './info.js';
import { Trait } from './traits.js';

export interface IntrinsicInfo extends Signature {
  /**
   * `reads` and `writes` cover all that is visible outside the shader, and whatever the operands point to. An intrinsic
   * reaches function, private and workgroup variables only through its operands. One with no effects may be merged with
   * an equal one, but is never run where the author did not ask for it.
   */
  readonly effects: Effect;
  readonly traits?: Trait;
  /** Two invocations may get different results from the same operands. */
  readonly varies?: boolean;
  /** The stages that may use the intrinsic. If this is absent, all stages may. */
  readonly stages?: readonly Stage[];
}

const IN_SUBGROUP = { effects: Effect.convergent | Effect.activeSet, traits: Trait.subgroup, varies: true };

const ROWS = {
  /** Emits a vertex with the current values of the outputs. The immediate is the stream. */
  emitVertex: { ...fixed([], VOID), effects: Effect.reads | Effect.writes, stages: ['geometry'] },
  /** Ends the current strip of primitives. The immediate is the stream. */
  endPrimitive: { ...fixed([], VOID), effects: Effect.writes, stages: ['geometry'] },
  /** Gives true in the first active invocation alone. */
  subgroupElect: { ...fixed([], BOOL), ...IN_SUBGROUP },
  /** Gives a bit for each invocation, set if it is active and its operand is true. */
  subgroupBallot: { ...fixed([BOOL], vectorOf(U32, 4)), ...IN_SUBGROUP },
} satisfies Record<string, IntrinsicInfo>;

export type Intrinsic = keyof typeof ROWS;

export const INTRINSICS: Readonly<Record<Intrinsic, IntrinsicInfo>> = ROWS;

/** A table of a target or a front end, with a row for each intrinsic that it supports. */
export type IntrinsicTable<Row> = Readonly<Partial<Record<Intrinsic, Row>>>;

export function isIntrinsicName(name: string): name is Intrinsic {
  return Object.hasOwn(INTRINSICS, name);
}
