import type { Module } from '../../ir/module.js';
import { Op } from '../../ir/op.js';
import { walkModule } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';
import type { Context } from '../../target/context.js';

/** Removes `debugPrintfEXT`, as a Vulkan driver does when no debugger listens, and says so. */
export function removePrints(module: Module, { diagnostics, targetName }: Context): void {
  if (!module.mayHave(Op.print)) return;
  walkModule(module, (inst) => {
    if (inst.op !== Op.print) return;
    diagnostics.warn(inst.span, `${targetName} cannot print, so debugPrintfEXT does nothing`, 'tepui/cpu prints it');
    inst.remove();
  });
}

export const REMOVE_PRINTS: Pass<Context> = { name: 'remove-prints', run: removePrints };
