/**
 * Marks as `precise` every operation whose result can reach a precise variable, so that only exact rules touch it.
 *
 *   %x precise = var;  %p = mul %a, %b;  store %x, %p   =>   …  %p precise = mul %a, %b  …
 *
 * What feeds a NaN test is marked too: an inexact rule may assume that there is no NaN, and would fold the test away.
 */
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
  for (const value of visited) {
    value.flags |= Flag.precise;
    const callee = value.op === Op.call ? sources.get(value.callee) : undefined;
    for (const source of [...value.args, ...(sources.get(value) ?? []), ...(callee ?? [])]) {
      if (source.parent || (source.op === Op.global && source.space === 'private')) visited.add(source);
    }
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

/** What flows into each variable, parameter, result and function, other than by being its operand. */
function findSources(module: Module): Map<Inst | Func, Inst[]> {
  const sources = new Map<Inst | Func, Inst[]>();
  const flow = (from: Inst, to: Inst | Func): void => {
    const list = sources.get(to);
    if (list) list.push(from);
    else sources.set(to, [from]);
  };
  walkModule(module, (inst, fn) => {
    if (inst.op === Op.store) flow(inst.args[1], rootOf(inst.args[0]));
    for (const [i, arg] of inst.args.entries()) {
      if (inst.op === Op.return) flow(arg, fn);
      else if (inst.op === Op.loop) flow(arg, inst.regions[0].params[i]);
      else if (isJump(inst)) flow(arg, receiversOf(inst)[i]);
      else if (inst.op === Op.call) {
        flow(arg, inst.callee.params[i]);
        if (arg.type.kind === 'pointer') flow(inst.callee.params[i], rootOf(arg));
      }
    }
  });
  return sources;
}
