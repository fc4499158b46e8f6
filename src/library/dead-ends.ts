/**
 * The `unreachable`s that no jump leads to, such as the one after a loop that only returns. A pass that gives that loop
 * an exit leaves valid IR whose result is undefined, so the validator cannot see the mistake. Comparing these can.
 */
import type { Module } from '../ir/module.js';
import type { Inst, Region } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { walkModule } from '../ir/walk.js';

/** The `unreachable`s to which some path leads, whatever its conditions. */
function reachedEnds(module: Module): Set<Inst> {
  const [exited, reached] = [new Set<Inst>(), new Set<Inst>()];
  const follow = (region: Region): void => {
    for (let inst = region.first; inst; inst = inst.next) {
      if (inst.op === Op.unreachable) reached.add(inst);
      if (inst.op === Op.exit) exited.add(inst.target);
      inst.regions.forEach(follow);
      if (inst.regions.length > 0 && !exited.has(inst)) return;
    }
  };
  for (const fn of module.functions) follow(fn.body);
  return reached;
}

/** Notes the dead ends, and returns a function that finds one which can be reached by the time that it is called. */
export function watchDeadEnds(module: Module): () => Inst | undefined {
  const dead: Inst[] = [];
  const reached = reachedEnds(module);
  walkModule(module, (inst) => void (inst.op === Op.unreachable && !reached.has(inst) && dead.push(inst)));
  return () => {
    const now = dead.length > 0 ? reachedEnds(module) : reached;
    return dead.find((inst) => now.has(inst));
  };
}
