/** Recognizes the `if` constructs that can be written as `&&` or `||`. */
import { fallsOut, type Inst, type Region } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { BOOL } from '../ir/types.js';

/**
 * If a construct is `a && b` or `a || b`, the arm that computes `b`: 0 for the first, 1 for the second.
 *
 *   %r = if %a { …; exit %b } else { exit false }          %r = if %a { exit true } else { …; exit %b }
 */
export function shortCircuitArm(construct: Inst): 0 | 1 | undefined {
  if (construct.op !== Op.if || construct.results.length !== 1 || construct.results[0].type !== BOOL) return undefined;
  const then = construct.regions[0];
  const otherwise = construct.regions[1];
  if (onlyGives(otherwise, false)) return isStraight(then) ? 0 : undefined;
  return onlyGives(then, true) && isStraight(otherwise) ? 1 : undefined;
}

function onlyGives(arm: Region, truth: boolean): boolean {
  const first = arm.head;
  return fallsOut(first) && first.args[0].op === Op.constant && first.args[0].value === truth;
}

function isStraight(arm: Region): boolean {
  for (let inst = arm.first; inst; inst = inst.next) {
    if (inst.regions.length > 0 && shortCircuitArm(inst) === undefined) return false;
  }
  return fallsOut(arm.terminator);
}
