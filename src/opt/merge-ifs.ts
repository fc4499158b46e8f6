/**
 * Merges neighbouring `if`s on one condition, which inlining and early returns leave behind.
 *
 *   %x = if %c { A;  exit %a } else { B;  exit %b };  if %c { C } else { D }
 *   =>   %x = if %c { A;  C with %a for %x } else { B;  D with %b for %x }
 *
 * If values need no names, the pass also sinks a store that ends both arms. The arms may then become selects.
 *
 *   if %c { A;  store %p, %a } else { B;  store %p, %b }   =>   %v = if %c { A;  exit %a } else { B;  exit %b };  store %p, %v
 */
import { effectsOf } from '../analysis/effects.js';
import { endOf, insertRange } from '../ir/cursor.js';
import type { Module } from '../ir/module.js';
import { Flag, fallsOut, type Inst, isJump, type Region } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { Effect } from '../ir/opcodes/info.js';
import { isNarrow, isScalarOrVector } from '../ir/type-queries.js';
import { resolveAll, someInst, walk } from '../ir/walk.js';
import type { Pass } from '../pass/pass.js';
import type { Costs } from './costs.js';

export function mergeIfs(module: Module, { namesValues }: Costs): boolean {
  if (!module.mayHave(Op.if)) return false;
  const start = module.idBound;
  let changed = false;
  for (const fn of module.functions) {
    let merged = false;
    const visit = (region: Region): void => {
      for (let inst = region.first; inst; inst = inst.next) {
        if (inst.op === Op.if && haveSameCondition(inst, inst.successor) && hasNoEarlyExit(inst))
          while (absorbNext(module, inst)) merged = true;
        for (let i = 0; i < inst.regions.length; i++) visit(inst.regions[i]);
        if (inst.op === Op.if && !namesValues) sinkStores(module, inst);
      }
    };
    visit(fn.body);
    if (merged) resolveAll(fn.body);
    changed ||= merged;
  }
  // A store that is sunk takes its value from a new result.
  return changed || module.idBound > start;
}

/** Whether the only jumps to the end of a construct are the terminators of its own arms. */
function hasNoEarlyExit(construct: Inst): boolean {
  const leavesEarly = (inst: Inst): boolean => isJump(inst) && inst.target === construct && !fallsOut(inst);
  return !construct.regions.some((arm) => someInst(arm, leavesEarly));
}

/** Whether an instruction may observe that invocations reconverge between two `if`s, as a subgroup operation can. */
function observesConvergence(inst: Inst): boolean {
  return inst.op === Op.call || (effectsOf(inst) & Effect.activeSet) !== 0;
}

function haveSameCondition({ args, imm }: Inst, next: Inst): boolean {
  if (next.op !== Op.if || next.imm !== imm) return false;
  const [condition] = args;
  return next.args[0] === condition || (next.args[0].op === Op.not && next.args[0].args[0] === condition);
}

function absorbNext(module: Module, first: Inst): boolean {
  const second = first.successor;
  if (!haveSameCondition(first, second) || !first.regions.every((arm) => fallsOut(arm.terminator))) return false;
  if (!hasNoEarlyExit(second) || second.regions.some((arm) => someInst(arm, observesConvergence))) return false;
  const isNegated = second.args[0] !== first.args[0];
  for (const [i, arm] of first.regions.entries()) {
    const follower = second.regions[isNegated ? 1 - i : i];
    const exit = arm.terminator;
    const given = new Map(first.results.map((result, j) => [result, exit.args[j]]));
    if (given.size > 0)
      walk(follower, (inst) => {
        inst.args = inst.args.map((arg) => given.get(arg) ?? arg);
      });
    const end = follower.terminator;
    if (fallsOut(end)) {
      end.args = [...exit.args, ...end.args];
      end.payload = first;
    }
    exit.remove();
    insertRange(follower, endOf(arm));
  }
  for (const result of second.results) {
    const joint = module.addResult(first, result.type);
    joint.flags = result.flags;
    result.forwardTo(joint);
  }
  second.remove();
  return true;
}

function sinkStores(module: Module, construct: Inst): void {
  const exits = construct.regions.map((arm) => arm.terminator);
  for (let isChecked = false; ; isChecked = true) {
    const a = exits[0].prev;
    const b = exits[1].prev;
    if (a?.op !== Op.store || b?.op !== Op.store || a.args[0] !== b.args[0] || a.imm !== b.imm) return;
    if (!isScalarOrVector(a.args[1].type) || isNarrow(a.args[1].type)) return;
    if (!isChecked && !(exits.every(fallsOut) && hasNoEarlyExit(construct))) return;
    const stored = module.addResult(construct, a.args[1].type);
    stored.flags = a.args[0].flags | ((a.args[1].flags | b.args[1].flags) & Flag.precise);
    exits[0].args.push(a.args[1]);
    exits[1].args.push(b.args[1]);
    a.remove();
    b.remove();
    a.args[1] = stored;
    construct.parent?.insert(a, construct.next);
  }
}

export const MERGE_IFS: Pass<Costs> = { name: 'merge-ifs', run: mergeIfs };
