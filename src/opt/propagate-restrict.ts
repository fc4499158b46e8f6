/**
 * Moves the promise of a `restrict` variable to the `dereference`s of the address in it, so that it outlives the variable.
 *
 *   %v restrict = var;  store %v, %a;  dereference (load %v)   =>   …;  dereference[16] (load %v)
 *
 * The promise is kept only for a variable that the entry point sets once, outside any branch or loop. That of any other
 * holds for one call or one iteration, which inlining and unrolling would mix up with the next.
 */
import type { Module } from '../ir/module.js';
import { Flag, type Inst } from '../ir/nodes.js';
import { Op, Sharing } from '../ir/op.js';
import { walkModule } from '../ir/walk.js';
import type { Pass } from '../pass/pass.js';

const isRestrict = ({ op, flags }: Inst): boolean =>
  (flags & Flag.restrict) !== 0 && (op === Op.var || op === Op.global);

export function propagateRestrict(module: Module): boolean {
  if (!module.mayHave(Op.dereference) || module.isLibrary) return false;
  /** For each variable, whether its only use so far, other than loads, is one store at the top of the entry point. */
  const setOnce = new Map<Inst, boolean>();
  const dereferences: Inst[] = [];
  walkModule(module, (inst) => {
    if (inst.op === Op.dereference && inst.args[0].op === Op.load) dereferences.push(inst);
    if (inst.op === Op.load) return;
    for (const arg of inst.args)
      if (isRestrict(arg))
        setOnce.set(arg, !setOnce.has(arg) && inst.op === Op.store && inst.parent === module.entry.body);
  });
  const numbers = new Map([...setOnce.keys()].map((variable, i) => [variable, setOnce.get(variable) ? i + 1 : 0]));
  let changed = false;
  for (const dereference of dereferences) {
    const number = numbers.get(dereference.args[0].args[0]);
    if (!number || dereference.imm >= Sharing.restrict) continue;
    dereference.imm += number * Sharing.restrict;
    changed = true;
  }
  return changed;
}

export const PROPAGATE_RESTRICT: Pass = { name: 'propagate-restrict', run: propagateRestrict };
