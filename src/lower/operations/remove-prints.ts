/** Removes `debugPrintfEXT` for targets that cannot print, as a driver does when no debugger listens. */

import type { Module } from '../../ir/module.js';
import { Op } from '../../ir/op.js';
import { walkModule } from '../../ir/walk.js';
import type { Pass, Reporter } from '../../pass/pass.js';

/** Each call that is removed gets a warning. */
export function removePrints(module: Module, _: unknown, { diagnostics, targetName }: Reporter): boolean {
  if (!module.mayHave(Op.print)) return false;
  let changed = false;
  walkModule(module, (inst) => {
    if (inst.op !== Op.print) return;
    diagnostics.warn(inst.span, `${targetName} cannot print, so debugPrintfEXT does nothing`, 'tepui/cpu prints it');
    inst.remove();
    changed = true;
  });
  return changed;
}

export const REMOVE_PRINTS: Pass = { name: 'remove-prints', run: removePrints };
