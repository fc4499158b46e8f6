import type { Module } from './module.js';
import type { Func, Inst, Region } from './nodes.js';
import { Op } from './op.js';

/** The value that stands for `value` now. */
export function resolve(value: Inst): Inst {
  let current = value;
  while (current.forward) current = current.forward;
  if (value.forward) value.forward = current;
  return current;
}

export function resolveOperands(inst: Inst): void {
  const args = inst.args;
  for (let i = 0; i < args.length; i++) if (args[i].forward) args[i] = resolve(args[i]);
}

/**
 * Visits each instruction in order, a construct before what is in it, with its operands resolved. `visit` may replace
 * or remove the instruction and insert code on either side of it; new code is not visited. Since uses come after
 * definitions, a walk that only forwards the instruction at hand leaves no stale operand behind.
 */
export function walk(region: Region, visit: (inst: Inst) => void): void {
  for (let inst = region.first; inst; ) {
    const next: Inst | null = inst.next;
    resolveOperands(inst);
    visit(inst);
    if (inst.parent) for (let i = 0; i < inst.regions.length; i++) walk(inst.regions[i], visit);
    inst = next;
  }
}

export function walkModule(module: Module, visit: (inst: Inst, fn: Func) => void): void {
  for (const fn of [...module.functions]) walk(fn.body, (inst) => visit(inst, fn));
}

/** Brings operands up to date, for a pass that has forwarded values whose uses it had already passed. */
export function resolveAll(region: Region): void {
  walk(region, () => {});
}

export function someInst(region: Region, test: (inst: Inst) => boolean): boolean {
  for (let inst = region.first; inst; inst = inst.next) {
    if (test(inst)) return true;
    for (let i = 0; i < inst.regions.length; i++) if (someInst(inst.regions[i], test)) return true;
  }
  return false;
}

/** Sets `uses` on each value that a function defines. */
export function countUses(fn: Func): void {
  for (const param of fn.params) param.uses = 0;
  walk(fn.body, (inst) => {
    inst.uses = 0;
    for (let i = 0; i < inst.args.length; i++) inst.args[i].uses++;
    if (inst.regions.length === 0) return;
    for (const result of inst.results) result.uses = 0;
    for (const region of inst.regions) for (const param of region.params) param.uses = 0;
  });
}

/** The functions that `roots` reach, themselves included, each after all that it calls. */
export function calleesFirst(roots: readonly Func[]): Func[] {
  const order: Func[] = [];
  const seen = new Set<Func>();
  const stack: { fn: Func | undefined; callees: Func[] }[] = [{ fn: undefined, callees: roots.toReversed() }];
  while (stack.length > 0) {
    const { fn, callees } = stack[stack.length - 1];
    const callee = callees.pop();
    if (!callee) {
      stack.pop();
      if (fn) order.push(fn);
    } else if (!seen.has(callee)) {
      seen.add(callee);
      stack.push({
        fn: callee,
        callees: callsIn(callee.body)
          .map((call) => call.callee)
          .reverse(),
      });
    }
  }
  return order;
}

export function callsIn(region: Region): Inst[] {
  const calls: Inst[] = [];
  walk(region, (inst) => {
    if (inst.op === Op.call) calls.push(inst);
  });
  return calls;
}
