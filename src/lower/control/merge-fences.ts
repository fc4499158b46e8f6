/**
 * Folds memory fences into barriers, for targets on which only a barrier orders memory.
 *
 *   memoryBarrierBuffer();  barrier();   =>   one barrier for workgroup memory and buffers
 *
 * A fence may order memory for any barrier, so every barrier takes on the memory classes of all fences. A fence with no
 * adjacent barrier was meant to order something else, such as writes between workgroups, and gets a warning.
 */
import { effectsOf, waitsForWorkgroup } from '../../analysis/effects.js';
import { isStorageImage } from '../../interface/resources.js';
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import { Barrier, Op } from '../../ir/op.js';
import { Effect } from '../../ir/opcodes/info.js';
import { containsType } from '../../ir/type-queries.js';
import { findAll } from '../../ir/walk.js';
import type { Pass, Reporter } from '../../pass/pass.js';

export function mergeFences(module: Module, _: unknown, { diagnostics, targetName }: Reporter): boolean {
  if (!module.mayHave(Op.barrier)) return false;
  const barriers: Inst[] = [];
  const fences: Inst[] = [];
  for (const inst of findAll(module, Op.barrier)) (waitsForWorkgroup(inst) ? barriers : fences).push(inst);
  let fenced = 0;
  for (const fence of fences) {
    fenced |= fence.imm;
    if (adjoinsBarrier(fence, 'next') || adjoinsBarrier(fence, 'prev')) continue;
    const what = fence.imm & Barrier.waitSubgroup ? 'subgroup barrier' : 'memory barrier without barrier()';
    diagnostics.warn(fence.span, `${targetName} has no ${what}, so this one orders nothing`);
  }
  for (const fence of fences) fence.remove();
  const present = barriers.length > 0 ? writableMemory(module) : 0;
  const merged = ({ imm }: Inst): number => Barrier.waitWorkgroup | ((imm | fenced) & present);
  const changed = fences.length > 0 || barriers.some((barrier) => barrier.imm !== merged(barrier));
  for (const barrier of barriers) barrier.imm = merged(barrier);
  return changed;
}

function adjoinsBarrier(fence: Inst, direction: 'next' | 'prev'): boolean {
  let inst = fence[direction];
  while (inst && !waitsForWorkgroup(inst) && (inst.op === Op.barrier || effectsOf(inst) === Effect.none))
    inst = inst[direction];
  return inst !== null && waitsForWorkgroup(inst);
}

/** The kinds of memory that one invocation could write and another read. A library's caller may have any. */
function writableMemory(module: Module): number {
  if (module.isLibrary) return Barrier.workgroupMemory | Barrier.bufferMemory | Barrier.imageMemory;
  let kinds: number = Barrier.workgroupMemory;
  for (const { space, type, decorations } of module.variables) {
    if (decorations.readonly) continue;
    if (space === 'storage' || space === 'counter') kinds |= Barrier.bufferMemory;
    if (containsType(type, isStorageImage) && !decorations.writeonly) kinds |= Barrier.imageMemory;
  }
  return kinds;
}

export const MERGE_FENCES: Pass = { name: 'merge-fences', run: mergeFences };
