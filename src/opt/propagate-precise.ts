/**
 * Marks as `precise` every operation whose result can reach a precise variable, so that only exact rules touch it.
 *
 *   %x precise = var;  %p = mul %a, %b;  store %x, %p   =>   …  %p precise = mul %a, %b  …
 *
 * What feeds a NaN test is marked too: an inexact rule may assume that there is no NaN, and would fold the test away.
 */
import { Lists } from '../ir/lists.js';
import type { Module } from '../ir/module.js';
import { Flag, type Func, type Inst, isJump, receiversOf, rootOf } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { walk, walkModule } from '../ir/walk.js';

export function propagatePrecise(module: Module): void {
  const work = module.variables.map((variable) => variable.pointer).filter(isPrecise);
  for (const fn of module.functions) {
    for (const param of fn.params) if (isPrecise(param)) work.push(param);
    walk(fn.body, (inst) => {
      if (isPrecise(inst) || testsForNan(inst)) work.push(inst);
    });
  }
  if (work.length === 0) return;

  const sources = findSources(module);
  const visited = new Set(work);
  const reach = (source: Inst): void => {
    if (source.parent || (source.op === Op.global && source.space === 'private')) visited.add(source);
  };
  for (const value of visited) {
    value.flags |= Flag.precise;
    value.args.forEach(reach);
    for (let link = sources.of(value.id); link; link = link.next) reach(link.item);
    if (value.op === Op.call)
      for (let link = sources.of(returnOf(value.callee)); link; link = link.next) reach(link.item);
  }
}

function isPrecise(value: Inst): boolean {
  return (value.flags & Flag.precise) !== 0;
}

function testsForNan({ op, args }: Inst): boolean {
  if (op !== Op.eq && op !== Op.ne) return op === Op.isNan || op === Op.isInf;
  return (
    args[0] === args[1] || (args[0].op === Op.load && args[1].op === Op.load && args[0].args[0] === args[1].args[0])
  );
}

/** The id that stands for all that a function returns. */
function returnOf(fn: Func): number {
  return fn.body.terminator.id;
}

/** By id, what flows into each variable, parameter, result and function, other than by being its operand. */
function findSources(module: Module): Lists<Inst> {
  const sources = new Lists<Inst>(module.idBound);
  walkModule(module, (inst, fn) => {
    const { op, args } = inst;
    if (op === Op.store) sources.add(rootOf(args[0]).id, args[1]);
    for (let i = 0; i < args.length; i++) {
      if (op === Op.return) sources.add(returnOf(fn), args[i]);
      else if (op === Op.loop) sources.add(inst.regions[0].params[i].id, args[i]);
      else if (isJump(inst)) sources.add(receiversOf(inst)[i].id, args[i]);
      else if (op === Op.call) {
        const param = inst.callee.params[i];
        sources.add(param.id, args[i]);
        if (args[i].type.kind === 'pointer') sources.add(rootOf(args[i]).id, param);
      }
    }
  });
  return sources;
}
