/** Traversals of instructions and of the call graph, and the resolution of operands that have been replaced. */
import type { Module } from './module.js';
import { type Func, type Inst, type Region, resolve, type Variable } from './nodes.js';
import { Op } from './op.js';

export { resolve };

export function resolveOperands(inst: Inst): void {
  const args = inst.args;
  for (let i = 0; i < args.length; i++) if (args[i].forward) args[i] = resolve(args[i]);
}

/**
 * Visits each instruction in order, a construct before its contents, with its operands resolved. `visit` may replace or
 * remove the instruction and insert code on either side of it; new code is not visited. Since uses come after
 * definitions, a walk that only forwards the current instruction leaves no stale operand behind.
 */
export function walk<T = undefined>(region: Region, visit: (inst: Inst, also: T) => void, also?: T): void {
  for (let inst = region.first; inst; ) {
    const next: Inst | null = inst.next;
    resolveOperands(inst);
    visit(inst, also as T);
    const { regions } = inst;
    for (let i = 0; i < regions.length && inst.parent; i++) walk(regions[i], visit, also);
    inst = next;
  }
}

export function walkModule(module: Module, visit: (inst: Inst, fn: Func) => void): void {
  for (const fn of [...module.functions]) walk(fn.body, visit, fn);
}

/** Replaces each instruction for which `rewrite` gives a value, and returns whether there was any. */
export function rewriteModule(module: Module, rewrite: (inst: Inst) => Inst | undefined): boolean {
  let changed = false;
  walkModule(module, (inst) => {
    const value = rewrite(inst);
    if (!value) return;
    inst.replaceWith(value);
    changed = true;
  });
  return changed;
}

/** Resolves every operand in a region. A pass needs this if it has replaced values after visiting their uses. */
export function resolveAll(region: Region): void {
  for (let inst = region.first; inst; inst = inst.next) {
    resolveOperands(inst);
    const { regions } = inst;
    for (let i = 0; i < regions.length; i++) resolveAll(regions[i]);
  }
}

export function someInst(region: Region, test: (inst: Inst) => boolean): boolean {
  for (let inst = region.first; inst; inst = inst.next) {
    if (test(inst)) return true;
    const { regions } = inst;
    for (let i = 0; i < regions.length; i++) if (someInst(regions[i], test)) return true;
  }
  return false;
}

/** Sets `uses` on each value that a function defines. */
export function countUses(fn: Func): void {
  countUsesIn(fn.body);
}

function countUsesIn(region: Region): void {
  for (let i = 0; i < region.params.length; i++) region.params[i].uses = 0;
  for (let inst = region.first; inst; inst = inst.next) {
    const { args, results, regions } = inst;
    inst.uses = 0;
    for (let i = 0; i < args.length; i++) {
      if (args[i].forward) args[i] = resolve(args[i]);
      args[i].uses++;
    }
    if (regions.length === 0) continue;
    for (let i = 0; i < results.length; i++) results[i].uses = 0;
    for (let i = 0; i < regions.length; i++) countUsesIn(regions[i]);
  }
}

/** Returns the functions that `roots` reach, themselves included, in postorder: each comes after its callees. */
export function calleesFirst(
  roots: readonly Func[],
  callsOf = (fn: Func): readonly Inst[] => callsIn(fn.body),
): Func[] {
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
        callees: callsOf(callee)
          .map((call) => call.callee)
          .reverse(),
      });
    }
  }
  return order;
}

/** The global variables that `roots` and their callees mention. */
export function globalsReachedBy(roots: readonly Func[]): Set<Variable> {
  const reached = new Set<Variable>();
  const functions = new Set(roots);
  const note = (inst: Inst): void => {
    const { op, args } = inst;
    if (op === Op.call) functions.add(inst.callee);
    for (let i = 0; i < args.length; i++) if (args[i].op === Op.global) reached.add(args[i].variable);
  };
  for (const { body } of functions) walk(body, note);
  return reached;
}

export function callsIn(region: Region): Inst[] {
  return findIn(region, Op.call);
}

/** Lists the instructions that have an opcode, in order. It reads no operands, so it is much quicker than a walk. */
export function findIn(region: Region, op: Op, found: Inst[] = []): Inst[] {
  for (let inst = region.first; inst; inst = inst.next) {
    if (inst.op === op) found.push(inst);
    const { regions } = inst;
    for (let i = 0; i < regions.length; i++) findIn(regions[i], op, found);
  }
  return found;
}

/** Whether a region holds an instruction with an opcode, at any depth. */
export function hasOp(region: Region, op: Op): boolean {
  for (let inst = region.first; inst; inst = inst.next) {
    if (inst.op === op) return true;
    const { regions } = inst;
    for (let i = 0; i < regions.length; i++) if (hasOp(regions[i], op)) return true;
  }
  return false;
}

/** Like `findIn`, for all of a module. `op` must be one for which `mayHave` is reliable. */
export function findAll(module: Module, op: Op): Inst[] {
  const found: Inst[] = [];
  if (module.mayHave(op)) for (const { body } of module.functions) findIn(body, op, found);
  return found;
}
