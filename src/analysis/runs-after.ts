/** Finds the code that may run after certain instructions, such as those that discard a fragment. */
import type { Module } from '../ir/module.js';
import type { Func, Inst } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { calleesFirst, someInst, walk } from '../ir/walk.js';
import { functionsReaching } from './effects.js';

/**
 * Visits each instruction that may run after one that passes `isEvent`, in its own function or in a caller. The other
 * arm of an `if` counts as later. For a loop, `holdsEvent` says whether the event may happen inside it.
 */
export function walkAfter(
  module: Module,
  isEvent: (inst: Inst) => boolean,
  visit: (inst: Inst, holdsEvent: boolean) => void,
): void {
  const reaching = functionsReaching(module, isEvent);
  const causes = (inst: Inst): boolean => isEvent(inst) || (inst.op === Op.call && reaching.has(inst.callee));
  const calledLate = new Set<Func>();
  for (const fn of calleesFirst(module.roots).reverse()) {
    let isLate = calledLate.has(fn);
    walk(fn.body, (inst) => {
      const holdsEvent = inst.op === Op.loop && inst.regions.some((region) => someInst(region, causes));
      isLate ||= holdsEvent;
      if (isLate) visit(inst, holdsEvent);
      if (isLate && inst.op === Op.call) calledLate.add(inst.callee);
      isLate ||= causes(inst);
    });
  }
}
