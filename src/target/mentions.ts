/** What a module has anywhere in it. */
import type { Module } from '../ir/module.js';
import type { Op } from '../ir/op.js';
import { walkModule } from '../ir/walk.js';

/** As `module.mayHave`, for a run of opcodes. */
export function mayHaveAny(module: Module, first: Op, last: Op): boolean {
  for (let op = first; op <= last; op++) if (module.mayHave(op)) return true;
  return false;
}

/** The `scalars` of the types of all that is declared in the output: what the code uses, the interface and the overrides. */
export function scalarsInUse(module: Module): number {
  let scalars = 0;
  for (const { space, type } of module.variables) if (space === 'input' || space === 'output') scalars |= type.scalars;
  for (const { type } of module.overrides.keys()) scalars |= type.scalars;
  for (const { params } of module.functions) for (const { type } of params) scalars |= type.scalars;
  walkModule(module, ({ type, args }) => {
    scalars |= type.scalars;
    for (let i = 0; i < args.length; i++) scalars |= args[i].type.scalars;
  });
  return scalars;
}
