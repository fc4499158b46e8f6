/**
 * Warns where workgroups may talk to each other through coherent memory in a way that WGSL cannot express. Its only
 * accesses that reach past a workgroup are atomic ones on buffers, which `lower-buffer-layout` uses. Those are relaxed,
 * and its barriers order them only within a workgroup.
 */

import { waitsForWorkgroup } from '../../analysis/effects.js';
import { type Uses, variableUses } from '../../analysis/variable-uses.js';
import { interfaceName } from '../../interface/resources.js';
import type { Module } from '../../ir/module.js';
import { rootOf, type Variable } from '../../ir/nodes.js';
import { Barrier, Op, Reach } from '../../ir/op.js';
import { findAll } from '../../ir/walk.js';
import type { Pass, Reporter } from '../../pass/pass.js';

/** Barriers are enough for memory that is coherent with no more than a workgroup, unless it is volatile. */
function needsMoreThanBarriers({ space, decorations: { coherent, volatile, reach } }: Variable): boolean {
  const isNear = space === 'workgroup' || reach === Reach.subgroup || reach === Reach.workgroup;
  return Boolean(volatile || (coherent && !isNear));
}

/** Whether a plain load from these declarations of one resource must see what other invocations write to them. */
export function isWatched(module: Module, views: readonly Variable[], uses: ReadonlyMap<Variable, Uses>): boolean {
  // An atomic load gives a helper invocation no value, and `coherent` alone orders nothing between fragments.
  const mayTalk = module.stage !== 'fragment' || module.mayHave(Op.barrier);
  const coherent = views.filter((view) => needsMoreThanBarriers(view) && (mayTalk || view.decorations.volatile));
  if (coherent.length === 0 || !views.some((view) => uses.get(view)?.writes.length)) return false;
  const roots = new Set(findAll(module, Op.load).map(({ args }) => rootOf(args[0])));
  return coherent.some((view) => (view.space === 'uniform' ? uses.get(view)?.readsTexels : roots.has(view.pointer)));
}

export function checkCoherence(module: Module, _: unknown, { diagnostics, targetName }: Reporter): boolean {
  if (!module.variables.some(needsMoreThanBarriers)) return false;
  const uses = variableUses(module);
  // A fence orders data against a flag, which is volatile or atomic.
  const hasFlag = [...uses].some(
    ([{ space, decorations }, { atomics }]) => space === 'storage' && (decorations.volatile || atomics.length > 0),
  );
  const hasFence = findAll(module, Op.barrier).some((one) => !waitsForWorkgroup(one) && one.imm & Barrier.bufferMemory);
  for (const variable of module.variables.filter((one) => isWatched(module, [one], uses))) {
    const { space, span } = variable;
    const name = `'${interfaceName(variable)}'`;
    if (space === 'uniform')
      diagnostics.warn(span, `in ${targetName} the image ${name} is coherent only within a workgroup`, 'use a buffer');
    else if (space === 'storage' && hasFlag && hasFence)
      diagnostics.warn(span, `in ${targetName} a memory barrier orders accesses to ${name} only within a workgroup`);
  }
  return false;
}

export const CHECK_COHERENCE: Pass = { name: 'check-coherence', run: checkCoherence };
