/**
 * Builds SSA: turns local variables into the values that were stored in them.
 *
 *   %x = var;  store %x, %a;  if %c { store %x, %b };  load %x   =>   if %c { exit %b } else { exit %a }
 *
 * Regions make this one walk, with no dominance frontiers. A survey notes which variables each construct writes. Each
 * of those becomes a result of the construct, and a parameter if it is a loop, and every jump passes on what the
 * variable holds at that point. Many of the new values are trivial or unused; `simplify` and dead code remove them.
 */
import { Builder } from '../ir/builder.js';
import type { Module } from '../ir/module.js';
import { constantIndex, type Func, type Inst, indicesOf, isJump, type Region, rootOf } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { isAggregate, partCount } from '../ir/types.js';
import { resolveOperands, walk } from '../ir/walk.js';

interface Local {
  readonly variable: Inst;
  readonly stores: Inst[];
  /** What it holds at the point that the walk has reached. */
  value: Inst;
  needsMemory: boolean;
  indexedDynamically: boolean;
}

export function promoteVariables(module: Module): void {
  if (!module.mayHave(Op.var)) return;
  for (const fn of module.functions) {
    const locals = findPromotable(module, fn);
    if (locals.size > 0) new Promoter(module, locals).region(fn.body);
  }
}

function findPromotable(module: Module, fn: Func): Map<Inst, Local> {
  const locals = new Map<Inst, Local>();
  walk(fn.body, (inst) => {
    if (inst.op === Op.var) {
      const value = module.undef(inst.pointee);
      locals.set(inst, { variable: inst, stores: [], value, needsMemory: false, indexedDynamically: false });
    }
    for (const pointer of inst.args) {
      const local = pointer.type.kind === 'pointer' ? locals.get(rootOf(pointer)) : undefined;
      if (!local || inst.op === Op.load) continue;
      if (inst.op === Op.access) {
        local.indexedDynamically ||= pointer.pointee.kind === 'array' && inst.args[1].op !== Op.constant;
      } else if (inst.op === Op.store && isSimpleDestination(pointer)) local.stores.push(inst);
      else local.needsMemory = true;
    }
  });
  // An array that is written once is a table, and as good a value as any.
  for (const { variable, needsMemory, indexedDynamically, stores } of locals.values()) {
    const isTable = stores.length === 1 && stores[0].parent === variable.parent;
    if (needsMemory || (indexedDynamically && !isTable)) locals.delete(variable);
  }
  return locals;
}

/** The whole variable, or a known lane or column of it. */
function isSimpleDestination(pointer: Inst): boolean {
  if (pointer.op !== Op.access) return true;
  const [base, index] = pointer.args;
  const position = constantIndex(index) ?? -1;
  return !isAggregate(base.pointee) && position >= 0 && position < partCount(base.pointee) && isSimpleDestination(base);
}

class Promoter {
  private readonly builder: Builder;
  /** For each construct, the variables from outside that it writes. */
  private readonly written = new Map<Inst, Set<Local>>();

  constructor(
    private readonly module: Module,
    private readonly locals: Map<Inst, Local>,
  ) {
    this.builder = new Builder(module);
    for (const local of locals.values()) for (const store of local.stores) this.noteWrite(local, store);
  }

  private noteWrite(local: Local, store: Inst): void {
    for (let inner = store; inner.parent !== local.variable.parent; ) {
      inner = (inner.parent as Region).owner as Inst;
      const locals = this.written.get(inner) ?? new Set();
      if (locals.has(local)) return;
      this.written.set(inner, locals.add(local));
    }
  }

  region(region: Region): void {
    for (let inst = region.first; inst; ) {
      const next: Inst | null = inst.next;
      resolveOperands(inst);
      if (inst.regions.length > 0) this.construct(inst);
      else if (isJump(inst)) for (const local of this.written.get(inst.target) ?? []) inst.args.push(local.value);
      else if (inst.op >= Op.var && inst.op <= Op.store) this.memoryOperation(inst);
      inst = next;
    }
  }

  private construct(construct: Inst): void {
    const locals = [...(this.written.get(construct) ?? [])];
    const onEntry = locals.map((local) => local.value);
    const isLoop = construct.op === Op.loop;
    if (isLoop) construct.args = construct.args.concat(onEntry);
    for (const region of construct.regions) {
      for (const [i, local] of locals.entries()) {
        if (isLoop) this.merge(local, this.module.addParam(region, local.value.type));
        else local.value = onEntry[i];
      }
      this.region(region);
    }
    for (const local of locals) this.merge(local, this.module.addResult(construct, local.value.type));
  }

  private merge(local: Local, receiver: Inst): void {
    receiver.flags = local.variable.flags;
    this.assign(local, receiver);
  }

  private assign(local: Local, value: Inst): void {
    const { name, id } = local.variable;
    value.suggestName(name, id);
    if (value.op === Op.constant && isAggregate(value.type)) value.name ||= name;
    local.value = value;
  }

  private memoryOperation(inst: Inst): void {
    const local = this.locals.get(inst.op === Op.var ? inst : rootOf(inst.args[0]));
    if (!local) return;
    const { builder } = this;
    if (inst.op === Op.load) {
      builder.at(inst);
      inst.forwardTo(indicesOf(inst.args[0]).reduce((value, index) => builder.extract(value, index), local.value));
    } else if (inst.op === Op.store) {
      builder.at(inst);
      this.assign(local, this.replacing(local.value, indicesOf(inst.args[0]), inst.args[1]));
    }
    inst.remove();
  }

  /** `whole`, with `part` at the end of the path. */
  private replacing(whole: Inst, path: Inst[], part: Inst): Inst {
    if (path.length === 0) return part;
    const index = constantIndex(path[0]) as number;
    const inner = path.length === 1 ? part : this.replacing(this.builder.extract(whole, index), path.slice(1), part);
    return this.builder.insert(whole, index, inner);
  }
}
