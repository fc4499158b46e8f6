/** Turns variables into the members of one block, which is the same in every stage of a program. */
import { Builder } from '../../ir/builder.js';
import type { Decorations } from '../../ir/interface.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { type Space, structOf } from '../../ir/types.js';
import { filledWith } from '../../ir/values.js';
import { walkModule } from '../../ir/walk.js';
import { retype } from './retype.js';

/** Returns one variable for each name that passes `test`. The linker has checked that those of one name agree. */
export function distinctVariables(modules: readonly Module[], test: (variable: Variable) => boolean): Variable[] {
  const byName = new Map<string, Variable>();
  for (const { variables } of modules) {
    for (const variable of variables)
      if (test(variable) && !byName.get(variable.name)?.initializer) byName.set(variable.name, variable);
  }
  return [...byName.values()];
}

export interface Block {
  readonly name: string;
  readonly typeName: string;
  readonly space: Space;
  readonly decorations: Decorations;
  /** The variables that become members, from all stages. */
  readonly members: readonly Variable[];
}

/** Moves the variables in `own`, which belong to `module`, into the block, along with their initializers. */
export function moveIntoBlock(module: Module, own: readonly Variable[], block: Block): void {
  if (own.length === 0) return;
  const byName = new Map(own.map((variable) => [variable.name, variable]));
  const indices = new Map<Inst, number>();
  const members = block.members.map((member, i) => {
    const variable = byName.get(member.name);
    if (variable) indices.set(variable.pointer, i);
    return { name: member.name, type: (variable ?? member).type, location: member.decorations.location };
  });
  const type = structOf(block.typeName, members);
  module.variables = module.variables.filter(({ pointer }) => !indices.has(pointer));
  const decorations = { anonymous: true, ...block.decorations };
  const gathered = module.addVariable(block.name, block.space, type, decorations, own[0].span);
  if (block.members.some(({ initializer }) => initializer)) {
    const values = block.members.map((member) => member.initializer?.value ?? filledWith(member.type, 0));
    gathered.initializer = module.constant(type, values);
  }

  const b = new Builder(module);
  walkModule(module, (inst) => {
    const { args } = inst;
    for (let i = 0; i < args.length; i++) {
      const index = args[i].op === Op.global ? indices.get(args[i]) : undefined;
      if (index !== undefined) args[i] = b.at(inst).access(gathered.pointer, index);
    }
    if (inst.op === Op.access && inst.space !== args[0].space) retype(inst, args[0].space);
  });
}
