/** Queries that are shared by the passes which put barriers in uniform control flow. */
import { waitsForWorkgroup } from '../../analysis/effects.js';
import { possiblyDivergent, Uniformity } from '../../analysis/uniformity.js';
import type { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import { enclosing, type Inst, type Region } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { findAll, someInst, walk } from '../../ir/walk.js';
import { readBuiltin } from '../io/io-to-temporaries.js';

function isDivergentBarrier(uniformity: Uniformity): (inst: Inst) => boolean {
  return (inst) => waitsForWorkgroup(inst) && uniformity.isDivergent(inst);
}

export function areBarriersUniform(module: Module, uniformity: Uniformity): boolean {
  return ![Op.barrier, Op.uniformLoad].some((op) => findAll(module, op).some(isDivergentBarrier(uniformity)));
}

export function hasUnprovenBarrier(module: Module): boolean {
  if (!module.mayHave(Op.barrier) && !module.mayHave(Op.uniformLoad)) return false;
  return possiblyDivergent(module, waitsForWorkgroup).length > 0 && !areBarriersUniform(module, Uniformity.of(module));
}

/**
 * Finds the spine of the entry point: its barriers and the constructs around them. Given `uniformity`, the spine starts
 * with the outermost construct that has a divergent barrier, and is empty if there is none.
 */
export function findSpine(module: Module, uniformity?: Uniformity): Set<Inst> {
  const spine = new Set<Inst>();
  const isStart = uniformity ? isDivergentBarrier(uniformity) : (): boolean => true;
  let started = false;
  walk(module.entry.body, (inst) => {
    if (!enclosing(inst)) started ||= isStart(inst) || inst.regions.some((region) => someInst(region, isStart));
    if (!started || !waitsForWorkgroup(inst)) return;
    for (let link: Inst | null = inst; link && !spine.has(link); link = enclosing(link)) spine.add(link);
  });
  return spine;
}

/** Visits a region's own instructions up to `end`. `visit` may move or remove the one that it is given. */
export function forEachIn(region: Region, visit: (inst: Inst) => void, end: Inst | null = null): void {
  for (let inst = region.first; inst && inst !== end; ) {
    const next: Inst | null = inst.next;
    visit(inst);
    inst = next;
  }
}

export function isFirstInvocation(builder: Builder): Inst {
  return builder.op(Op.eq, readBuiltin(builder, 'localInvocationIndex'), builder.uint(0));
}
