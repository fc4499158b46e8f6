import type { Builder } from '../../ir/builder.js';
import type { Inst } from '../../ir/nodes.js';
import type { Op } from '../../ir/op.js';
import type { Capability } from '../../target/capabilities.js';

/** How to say an operation in simpler ones where a capability is missing. */
export interface Lowering {
  readonly unless: Capability;
  /** Builds the replacement, or gives undefined for a form that needs none. What it builds is lowered in turn. */
  readonly expand: (builder: Builder, inst: Inst, ...args: Inst[]) => Inst | undefined;
}

export type Lowerings = Partial<Record<Op, Lowering>>;
