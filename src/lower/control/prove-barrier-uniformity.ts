/**
 * Makes provably uniform the reads of shared or buffer memory that a branch around a barrier depends on. All
 * invocations read the same address there, but a static analysis cannot know that they get the same value.
 *
 *   %n = load @count;  loop { if (ge %i, %n) { exit };  barrier … }   =>   %n = uniformLoad @count;  …
 */

import { readsSharedMemory, Uniformity } from '../../analysis/uniformity.js';
import { Builder } from '../../ir/builder.js';
import { getOrInsert } from '../../ir/collections.js';
import type { Module } from '../../ir/module.js';
import { enclosing, type Inst, indicesOf, isJump, receiversOf } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { containsType } from '../../ir/type-queries.js';
import type { Type } from '../../ir/types.js';
import { resolveAll, walk } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';
import { areBarriersUniform, findSpine, isFirstInvocation } from './barriers.js';

export function proveBarrierUniformity(module: Module): boolean {
  for (let changed = false; ; changed = true) {
    const proof = Uniformity.of(module);
    if (areBarriersUniform(module, proof)) return changed;
    const actual = proof.atRunTime();
    const loads = areBarriersUniform(module, actual) ? findUnprovenLoads(module, proof, actual) : [];
    if (loads.length === 0) return changed;
    const builder = new Builder(module);
    for (const load of loads) load.replaceWith(loadUniformly(builder.at(load), load.args[0]));
    resolveAll(module.entry.body);
  }
}

/** Finds the loads that a branch around a barrier depends on, and that are uniform at run time but not provably. */
function findUnprovenLoads(module: Module, proof: Uniformity, actual: Uniformity): Inst[] {
  const senders = new Map<Inst, Inst[]>();
  const spine = findSpine(module);
  const jumps = new Set<Inst>();
  walk(module.entry.body, (inst) => {
    if (inst.op === Op.return || isJump(inst)) jumps.add(inst);
    const receivers = isJump(inst) ? receiversOf(inst) : inst.op === Op.loop ? inst.regions[0].params : [];
    for (const [i, receiver] of receivers.entries()) {
      getOrInsert(senders, receiver, () => []).push(inst.args[i], inst);
    }
  });

  // In this worklist, a jump stands for the conditions of the constructs around it.
  const needed = new Set([...jumps].filter((jump) => jump.op === Op.return || spine.has(jump.target)));
  const loads: Inst[] = [];
  for (const value of needed) {
    if (jumps.has(value)) {
      for (let outer = enclosing(value); outer; outer = enclosing(outer))
        if (outer.op !== Op.loop && outer.args[0]) needed.add(outer.args[0]);
    } else if (!proof.varies(value) || actual.varies(value)) continue;
    else if (readsSharedMemory(value) && !actual.isDivergent(value)) loads.push(value);
    else for (const source of senders.get(value) ?? value.args) needed.add(source);
  }
  return loads;
}

/**
 * Emits a `uniformLoad`. For buffers, atomics and dynamic indices, one invocation first copies the value into a
 * workgroup variable.
 */
function loadUniformly(builder: Builder, pointer: Inst): Inst {
  const isAtomic = (type: Type): boolean => type.kind === 'atomic';
  const isFixed = indicesOf(pointer).every((index) => index.op === Op.constant);
  if (pointer.space === 'workgroup' && isFixed && !containsType(pointer.pointee, isAtomic))
    return builder.op(Op.uniformLoad, pointer);
  const value = builder.op(isAtomic(pointer.pointee) ? Op.atomicLoad : Op.load, pointer);
  const relay = builder.module.addVariable('uniform_value', 'workgroup', value.type, {}, builder.span).pointer;
  builder.if(isFirstInvocation(builder), () => void builder.store(relay, value));
  return builder.op(Op.uniformLoad, relay);
}

export const PROVE_BARRIER_UNIFORMITY: Pass = {
  name: 'prove-barrier-uniformity',
  needs: ['barriersInEntryPoint'],
  run: proveBarrierUniformity,
};
