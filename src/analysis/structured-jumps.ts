/**
 * Finds the control flow that structured languages lack. They have falling out of an arm, `break` from the innermost
 * loop or switch, `continue` of the innermost loop, and a test at the very end of a continuing region.
 */
import { enclosing, fallsOut, type Inst, isJump } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { someInst } from '../ir/walk.js';
import { endsInvocation } from './effects.js';

/**
 * Whether an instruction is unstructured: any other jump, a block, a loop that fails `endsInTest`, or a loop that has
 * results but no exit.
 */
export function isUnstructured(inst: Inst): boolean {
  if (inst.op === Op.block) return true;
  if (inst.op === Op.loop) {
    const leaves = (jump: Inst): boolean => jump.op === Op.exit && jump.target === inst;
    return !endsInTest(inst) || (inst.results.length > 0 && !inst.regions.some((region) => someInst(region, leaves)));
  }
  if (!isJump(inst) || fallsOut(inst)) return false;
  let outer = inst.region.construct;
  while (outer.op === Op.if || (outer.op === Op.switch && inst.op === Op.continue)) {
    if (outer === inst.target) return true;
    outer = outer.region.construct;
  }
  return outer !== inst.target;
}

/**
 * Whether the continuing region exits its loop at most once, from an `if` that does nothing else and comes last,
 * and has no other way to end.
 */
export function endsInTest(loop: Inst): boolean {
  const continuing = loop.regions[1];
  const test = continuing.terminator.prev;
  const isTest =
    test?.op === Op.if && test.regions.every((arm) => arm.first === arm.last && arm.terminator.op === Op.exit);
  const allowed = isTest && test.regions.some((arm) => fallsOut(arm.terminator)) ? test : null;
  const strays = (inst: Inst): boolean =>
    inst.op === Op.exit
      ? inst.target === loop && enclosing(inst) !== allowed
      : inst.op === Op.discard || inst.op === Op.unreachable || endsInvocation(inst);
  return continuing.terminator.op === Op.repeat && !someInst(continuing, strays);
}
