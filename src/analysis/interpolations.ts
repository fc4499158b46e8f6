/** Finds the calls of `interpolateAtCentroid`, `interpolateAtSample` and `interpolateAtOffset`. */
import type { Module } from '../ir/module.js';
import type { Inst } from '../ir/nodes.js';
import { isInterpolation } from '../ir/opcodes/table.js';
import { Trait } from '../ir/opcodes/traits.js';
import { walkModule } from '../ir/walk.js';
import { mayHaveAny } from './mentions.js';

export function mayInterpolate(module: Module): boolean {
  return mayHaveAny(module, Trait.interpolation);
}

export function interpolationsIn(module: Module): Inst[] {
  const found: Inst[] = [];
  if (!mayInterpolate(module)) return found;
  walkModule(module, (inst) => {
    if (isInterpolation(inst.op)) found.push(inst);
  });
  return found;
}
