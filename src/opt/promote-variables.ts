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
  const byId = new Array<Local | undefined>(module.idBound);
  for (const fn of module.functions) {
    const locals = findPromotable(module, fn, byId);
    if (locals.length > 0) new Promoter(module, locals, byId).region(fn.body);
  }
}

function findPromotable(module: Module, fn: Func, byId: (Local | undefined)[]): Local[] {
  const locals: Local[] = [];
  walk(fn.body, (inst) => {
    if (inst.op === Op.var) {
      const value = module.undef(inst.pointee);
      const local = { variable: inst, stores: [], value, needsMemory: false, indexedDynamically: false };
      byId[inst.id] = local;
      locals.push(local);
    }
    for (let i = 0; i < inst.args.length && inst.op !== Op.load; i++) {
      const pointer = inst.args[i];
      const local = pointer.type.kind === 'pointer' ? byId[rootOf(pointer).id] : undefined;
      if (!local) continue;
      if (inst.op === Op.access) {
        local.indexedDynamically ||= pointer.pointee.kind === 'array' && inst.args[1].op !== Op.constant;
      } else if (inst.op === Op.store && isSimpleDestination(pointer)) local.stores.push(inst);
      else local.needsMemory = true;
    }
  });
  // An array that is written once is a table, and as good a value as any.
  for (const { variable, needsMemory, indexedDynamically, stores } of locals) {
    const isTable = stores.length === 1 && stores[0].parent === variable.parent;
    if (needsMemory || (indexedDynamically && !isTable)) byId[variable.id] = undefined;
  }
  return locals.filter(({ variable }) => byId[variable.id]);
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
    locals: readonly Local[],
    private readonly byId: readonly (Local | undefined)[],
  ) {
    this.builder = new Builder(module);
    for (const local of locals) for (const store of local.stores) this.noteWrite(local, store);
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
    const local = this.byId[(inst.op === Op.var ? inst : rootOf(inst.args[0])).id];
    if (!local) return;
    const pointer = inst.args[0];
    this.builder.at(inst);
    if (inst.op === Op.load) inst.forwardTo(this.partAt(pointer, local.value));
    else if (inst.op === Op.store)
      this.assign(
        local,
        pointer.op === Op.var ? inst.args[1] : this.replacing(local.value, indicesOf(pointer), inst.args[1]),
      );
    inst.remove();
  }

  private partAt({ op, args }: Inst, whole: Inst): Inst {
    return op === Op.access ? this.builder.extract(this.partAt(args[0], whole), args[1]) : whole;
  }

  /** `whole`, with `part` at the end of the path. */
  private replacing(whole: Inst, path: Inst[], part: Inst): Inst {
    if (path.length === 0) return part;
    const index = constantIndex(path[0]) as number;
    const inner = path.length === 1 ? part : this.replacing(this.builder.extract(whole, index), path.slice(1), part);
    return this.builder.insert(whole, index, inner);
  }
}
