/** Finds the calls of `interpolateAtCentroid`, `interpolateAtSample` and `interpolateAtOffset`. */
import type { Module } from '../ir/module.js';
import type { Inst } from '../ir/nodes.js';
import { INTERPOLATIONS, isInterpolation } from '../ir/opcodes/table.js';
import { walkModule } from '../ir/walk.js';

export function mayInterpolate(module: Module): boolean {
  return INTERPOLATIONS.some((op) => module.mayHave(op));
}

export function interpolationsIn(module: Module): Inst[] {
  const found: Inst[] = [];
  if (!mayInterpolate(module)) return found;
  walkModule(module, (inst) => {
    if (isInterpolation(inst.op)) found.push(inst);
  });
  return found;
}
