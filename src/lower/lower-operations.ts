/**
 * Rewrites each operation that the target lacks into ones that it has, by the tables in `operations/`.
 *
 *   mod %a, %b   =>   sub %a, (mul %b, (floor (div %a, %b)))
 */
import { Builder } from '../ir/builder.js';
import type { Module } from '../ir/module.js';
import type { Inst, Payload } from '../ir/nodes.js';
import type { Op } from '../ir/op.js';
import type { Type } from '../ir/types.js';
import { walkModule } from '../ir/walk.js';
import type { Capabilities } from '../target/capabilities.js';
import type { Context } from '../target/context.js';
import { FLOAT_LOWERINGS } from './operations/floats.js';
import { INTEGER_LOWERINGS } from './operations/integers.js';
import type { Lowerings } from './operations/lowering.js';
import { MATRIX_LOWERINGS } from './operations/matrices.js';
import { SUBGROUP_LOWERINGS } from './operations/subgroups.js';

const LOWERINGS: Lowerings = { ...FLOAT_LOWERINGS, ...INTEGER_LOWERINGS, ...MATRIX_LOWERINGS, ...SUBGROUP_LOWERINGS };

export function lowerOperations(module: Module, { capabilities }: Context): void {
  const builder = new LoweringBuilder(module, capabilities);
  walkModule(module, (inst) => {
    if (LOWERINGS[inst.op]) builder.at(inst).lower(inst);
  });
}

/** Lowers what it builds, so that lowerings compose. */
class LoweringBuilder extends Builder {
  constructor(
    module: Module,
    private readonly capabilities: Readonly<Capabilities>,
  ) {
    super(module);
  }

  override emit(op: Op, type: Type, args: Inst[], imm?: number, payload?: Payload): Inst {
    return this.lower(super.emit(op, type, args, imm, payload));
  }

  lower(inst: Inst): Inst {
    const lowering = LOWERINGS[inst.op];
    const value = lowering && !this.capabilities[lowering.unless] && lowering.expand(this, inst, ...inst.args);
    if (value) inst.replaceWith(value);
    return value || inst;
  }
}
