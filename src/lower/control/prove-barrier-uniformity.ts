/**
 * Puts every barrier in control flow that the target can prove uniform. GLSL only asks that it be so when it runs.
 *
 *   %n = load @count;  loop { if (ge %i, %n) { exit };  barrier … }   =>   %n = uniformLoad @count;  …
 *
 * Most often a branch depends on shared or buffer memory. All invocations read the same address there, so the read can
 * be made a provable one. Where a branch truly depends on the invocation, an early return is deferred, and failing that
 * the invocations are masked.
 */
import { waitsForWorkgroup } from '../../analysis/effects.js';
import { possiblyDivergent, readsSharedMemory, Uniformity } from '../../analysis/uniformity.js';
import { Builder } from '../../ir/builder.js';
import { cloneModule } from '../../ir/clone.js';
import type { Module } from '../../ir/module.js';
import { enclosing, type Inst, indicesOf, isJump, receiversOf } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { containsType, type Type } from '../../ir/types.js';
import { resolveAll, someInst, walk } from '../../ir/walk.js';
import { eliminateDeadCode } from '../../opt/eliminate-dead-code.js';
import { inlineCalls } from '../../opt/inline-functions.js';
import { localizeGlobals } from '../../opt/localize-globals.js';
import { promoteVariables } from '../../opt/promote-variables.js';
import { simplify } from '../../opt/simplify.js';
import { splitAggregates } from '../../opt/split-aggregates.js';
import type { Pass } from '../../pass/pass.js';
import type { Context } from '../../target/context.js';
import { deferReturns } from './defer-returns.js';
import { addWithAncestors, isFirstInvocation, maskInvocations } from './mask-invocations.js';

export function proveBarrierUniformity(module: Module, context: Context): void {
  if (module.stage !== 'compute' || !module.mayHave(Op.barrier)) return;
  if (possiblyDivergent(module, waitsForWorkgroup).length === 0 || isUniformBy(Uniformity.of(module), module)) return;

  // The proof needs values, where the source may have private variables and calls in the way.
  const tidy = (): void => {
    for (const pass of [localizeGlobals, splitAggregates, promoteVariables, simplify, eliminateDeadCode])
      pass(module, context);
  };
  inlineCalls(module, () => true, context);
  tidy();

  const defer = (subject: Module): Module => {
    deferReturns(subject, findSpine(subject), Uniformity.of(subject).inTruth());
    return subject;
  };
  // A loop that waits for shared memory would never end once all stores are off, so the trial trusts none.
  const helps = (trial: Module): boolean => isUniformBy(Uniformity.of(defer(trial)), trial);
  let proof = Uniformity.of(module);
  if (!isUniformBy(proof.inTruth(), module) && helps(cloneModule(module))) {
    defer(module);
    tidy();
    proof = Uniformity.of(module);
  }

  for (; !isUniformBy(proof, module); proof = Uniformity.of(module)) {
    const truth = proof.inTruth();
    const loads = isUniformBy(truth, module) ? findUnprovenLoads(module, proof, truth) : [];
    if (loads.length === 0) {
      maskInvocations(module, proof);
      tidy();
      return;
    }
    const builder = new Builder(module);
    for (const load of loads) load.replaceWith(loadUniformly(builder.at(load), load.args[0]));
    resolveAll(module.entry.body);
  }
}

function isUniformBy(uniformity: Uniformity, module: Module): boolean {
  const isFault = (inst: Inst): boolean => waitsForWorkgroup(inst) && uniformity.isDivergent(inst);
  return !module.functions.some((fn) => someInst(fn.body, isFault));
}

/** The barriers of the entry, and the constructs around them. */
function findSpine(module: Module): Set<Inst> {
  const spine = new Set<Inst>();
  walk(module.entry.body, (inst) => {
    if (waitsForWorkgroup(inst)) addWithAncestors(spine, inst);
  });
  return spine;
}

/** The loads that all invocations make together from one address, and that a branch around a barrier depends on. */
function findUnprovenLoads(module: Module, proof: Uniformity, truth: Uniformity): Inst[] {
  const senders = new Map<Inst, Inst[]>();
  const spine = findSpine(module);
  const jumps = new Set<Inst>();
  walk(module.entry.body, (inst) => {
    if (inst.op === Op.return || isJump(inst)) jumps.add(inst);
    const receivers = isJump(inst) ? receiversOf(inst) : inst.op === Op.loop ? inst.regions[0].params : [];
    for (const [i, receiver] of receivers.entries()) {
      const known = senders.get(receiver) ?? [];
      known.push(inst.args[i], inst);
      senders.set(receiver, known);
    }
  });

  // A jump stands for the conditions of the constructs that it is in.
  const needed = new Set([...jumps].filter((jump) => jump.op === Op.return || spine.has(jump.target)));
  const loads: Inst[] = [];
  for (const value of needed) {
    if (jumps.has(value)) {
      for (let outer = enclosing(value); outer; outer = enclosing(outer))
        if (outer.op !== Op.loop && outer.args[0]) needed.add(outer.args[0]);
    } else if (!proof.varies(value) || truth.varies(value)) continue;
    else if (readsSharedMemory(value) && !truth.isDivergent(value)) loads.push(value);
    else for (const source of senders.get(value) ?? value.args) needed.add(source);
  }
  return loads;
}

/** Buffers, atomics and computed addresses go by way of a workgroup variable, which one invocation fills. */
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

export const PROVE_BARRIER_UNIFORMITY: Pass<Context> = {
  name: 'prove-barrier-uniformity',
  run: proveBarrierUniformity,
};
