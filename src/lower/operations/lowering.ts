/** The types that describe the lowering of an operation, and the walk that applies lowerings to a module. */

import type { Capability } from '../../features/capabilities.js';
import { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Payload } from '../../ir/nodes.js';
import type { Op } from '../../ir/op.js';
import type { Type } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';

/** Builds an instruction's replacement, which is lowered in turn, or returns undefined to keep the instruction. */
export type Expansion = (builder: Builder, inst: Inst, ...args: Inst[]) => Inst | undefined;

export type Expansions = Partial<Record<Op, Expansion>>;

/** An expansion that applies unless the target has the capability. */
export interface Lowering {
  readonly unless: Capability;
  readonly expand: Expansion;
}

export type Lowerings = Partial<Record<Op, Lowering>>;

/** Rewrites each instruction for which `choose` has an expansion, and returns whether any was replaced. */
export function expandOperations(module: Module, choose: (inst: Inst) => Expansion | undefined): boolean {
  const builder = new ExpandingBuilder(module, choose);
  let changed = false;
  walkModule(module, (inst) => {
    if (choose(inst) && builder.at(inst).expand(inst) !== inst) changed = true;
  });
  return changed;
}

/** A builder that expands each instruction as it is emitted, so that lowerings compose. */
class ExpandingBuilder extends Builder {
  constructor(
    module: Module,
    private readonly choose: (inst: Inst) => Expansion | undefined,
  ) {
    super(module);
  }

  override emit(op: Op, type: Type, args: Inst[], imm?: number, payload?: Payload): Inst {
    return this.expand(super.emit(op, type, args, imm, payload));
  }

  expand(inst: Inst): Inst {
    const { flags } = this;
    const value = this.choose(inst)?.(this, inst, ...inst.args);
    this.flags = flags;
    if (value) inst.replaceWith(value);
    return value ?? inst;
  }
}
