/** The type of a row of the tables of intrinsics. */
import type { Stage } from '../interface.js';
import { Effect, type Signature } from './info.js';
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
  /** The invocation ends here, even in a callee. What follows in the region is never run. */
  readonly ends?: boolean;
}

export const IN_SUBGROUP = { effects: Effect.convergent | Effect.activeSet, traits: Trait.subgroup, varies: true };

/** A row that knows its name. An instruction holds its row, so a bundle needs only the tables that it builds from. */
export interface IntrinsicRow<Name extends string = string> extends IntrinsicInfo {
  readonly name: Name;
}

/** Makes a table of intrinsics. Every row gets every field, so that all rows have one shape in V8. */
export function intrinsicRows<Name extends string>(
  rows: Record<Name, IntrinsicInfo>,
): Record<Name, IntrinsicRow<Name>> {
  const named = Object.entries<IntrinsicInfo>(rows).map(
    ([name, { accepts, result, effects, traits, varies, stages, ends }]) => [
      name,
      { name, accepts, result, effects, traits, varies, stages, ends },
    ],
  );
  return Object.fromEntries(named);
}
