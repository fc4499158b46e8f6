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
import { constantIndex, type Func, type Inst, indicesOf, isJump, NONE, type Region, rootOf } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { hasTrait } from '../ir/opcodes/table.js';
import { Trait } from '../ir/opcodes/traits.js';
import { isAggregate, partCount } from '../ir/type-queries.js';
import { hasOp, resolveOperands } from '../ir/walk.js';
import type { Pass } from '../pass/pass.js';

/**
 * Limits quadratic growth: every jump passes every variable, so a construct with more jumps than this merges at most
 * this many variables.
 */
const MAX_FAN_IN = 64;

class Local {
  readonly stores: Inst[] = [];
  /**
   * The region in which the variable is live. If its first use stores the whole variable, and all other uses are within
   * that store's region, this is that region. That helps with front ends that declare everything at the top.
   */
  scope: Region | undefined = undefined;
  needsMemory = false;
  indexedDynamically = false;

  constructor(
    readonly variable: Inst,
    /** The variable's value at the current point of the walk. */
    public value: Inst,
  ) {}

  /** A dynamically indexed array stays in memory, unless it is a lookup table that is written only once. */
  get isPromotable(): boolean {
    const isTable = this.stores.length === 1 && this.stores[0].parent === this.variable.parent;
    return !this.needsMemory && (!this.indexedDynamically || isTable);
  }
}

export function promoteVariables(module: Module): boolean {
  if (!module.mayHave(Op.var)) return false;
  const promoter = new Promoter(module);
  return module.functions.filter((fn) => promoter.run(fn)).length > 0;
}

/** Whether a store's pointer is to the whole variable, or to a constant component or column of it. */
function isSimpleDestination(pointer: Inst): boolean {
  if (pointer.op !== Op.access) return true;
  const base = pointer.args[0];
  const position = constantIndex(pointer.args[1]) ?? -1;
  return !isAggregate(base.pointee) && position >= 0 && position < partCount(base.pointee) && isSimpleDestination(base);
}

class Promoter {
  private readonly builder: Builder;
  /** The variables being promoted, indexed by id. */
  private readonly locals: (Local | undefined)[];
  /** By the id of a construct, the variables from outside that it writes. */
  private readonly written = new Map<number, Local[]>();
  /** By the id of a construct, how many jumps it has. */
  private readonly jumps = new Map<number, number>();
  private hasLargeFanIn = false;
  /** The regions that enclose the current instruction. */
  private readonly around: Region[] = [];

  constructor(private readonly module: Module) {
    this.builder = new Builder(module);
    this.locals = new Array(module.idBound);
  }

  run({ body }: Func): boolean {
    if (!hasOp(body, Op.var)) return false;
    const found: Local[] = [];
    this.survey(body, found);
    let changed = false;
    for (const local of found) {
      if (this.hasLargeFanIn) local.needsMemory ||= local.stores.some((store) => this.exceedsFanIn(local, store));
      if (!local.isPromotable) this.locals[local.variable.id] = undefined;
      else for (const store of local.stores) this.noteWrite(local, store);
      changed ||= local.isPromotable;
    }
    if (changed) this.region(body);
    return changed;
  }

  private survey(region: Region, found: Local[]): void {
    this.around.push(region);
    for (let inst = region.first; inst; inst = inst.next) {
      const { args, regions } = inst;
      if (inst.op === Op.var) {
        const local = new Local(inst, this.module.undef(inst.pointee));
        this.locals[inst.id] = local;
        found.push(local);
      } else if (isJump(inst)) this.countJump(inst.target);
      for (let i = 0; i < args.length; i++) {
        const arg = args[i];
        if (arg.op !== Op.var && arg.op !== Op.access) continue;
        const local = this.locals[rootOf(arg).id];
        if (local) this.noteUse(local, arg, inst);
      }
      for (let i = 0; i < regions.length; i++) this.survey(regions[i], found);
    }
    this.around.pop();
  }

  private countJump({ id }: Inst): void {
    const count = (this.jumps.get(id) ?? 0) + 1;
    this.jumps.set(id, count);
    this.hasLargeFanIn ||= count > MAX_FAN_IN;
  }

  private noteUse(local: Local, pointer: Inst, user: Inst): void {
    if (user.op === Op.access) {
      local.indexedDynamically ||= pointer.pointee.kind === 'array' && user.args[1].op !== Op.constant;
      return;
    }
    if (user.op === Op.store && isSimpleDestination(pointer)) local.stores.push(user);
    else if (user.op !== Op.load) local.needsMemory = true;
    if (!local.scope && user.op === Op.store && pointer.op === Op.var) local.scope = user.region;
    else if (!local.scope || (local.scope !== user.parent && !this.around.includes(local.scope)))
      local.scope = local.variable.region;
  }

  private exceedsFanIn({ scope }: Local, store: Inst): boolean {
    for (let inner = store; inner.parent !== scope; ) {
      inner = inner.region.construct;
      if ((this.jumps.get(inner.id) ?? 0) > MAX_FAN_IN && this.written.get(inner.id)?.length === MAX_FAN_IN)
        return true;
    }
    return false;
  }

  /** Adds the variable to each construct around a store. All the stores of one variable must be noted consecutively. */
  private noteWrite(local: Local, store: Inst): void {
    for (let inner = store; inner.parent !== local.scope; ) {
      inner = inner.region.construct;
      const locals = this.written.get(inner.id);
      if (!locals) this.written.set(inner.id, [local]);
      else if (locals[locals.length - 1] === local) return;
      else locals.push(local);
    }
  }

  private region(region: Region): void {
    for (let inst = region.first; inst; ) {
      const next: Inst | null = inst.next;
      resolveOperands(inst);
      if (inst.regions.length > 0) this.construct(inst);
      else if (hasTrait(inst.op, Trait.variable)) this.memoryOperation(inst);
      else if (isJump(inst)) inst.args = this.withValues(inst.args, inst.target);
      inst = next;
    }
  }

  /** Returns `args`, followed by the current values of the variables that a construct writes. */
  private withValues(args: Inst[], construct: Inst): Inst[] {
    const values = this.written.get(construct.id)?.map((local) => local.value);
    return values && args.length > 0 ? args.concat(values) : (values ?? args);
  }

  private construct(construct: Inst): void {
    const locals = this.written.get(construct.id) ?? NONE;
    const isLoop = construct.op === Op.loop;
    const onEntry = this.withValues(isLoop ? construct.args : [], construct);
    if (isLoop) construct.args = onEntry;
    for (let r = 0; r < construct.regions.length; r++) {
      const region = construct.regions[r];
      for (let i = 0; i < locals.length; i++) {
        if (isLoop) this.merge(locals[i], this.module.addParam(region, locals[i].value.type));
        else locals[i].value = onEntry[i];
      }
      this.region(region);
    }
    for (let i = 0; i < locals.length; i++)
      this.merge(locals[i], this.module.addResult(construct, locals[i].value.type));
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
    const local = this.locals[(inst.op === Op.var ? inst : rootOf(inst.args[0])).id];
    if (!local) return;
    if (inst.op === Op.load || inst.op === Op.store) {
      const pointer = inst.args[0];
      if (pointer.op !== Op.var) this.builder.at(inst);
      if (inst.op === Op.load) inst.forwardTo(this.partAt(pointer, local.value));
      else if (pointer.op === Op.var) this.assign(local, inst.args[1]);
      else this.assign(local, this.replacing(local.value, indicesOf(pointer), inst.args[1]));
    }
    inst.remove();
  }

  private partAt({ op, args }: Inst, whole: Inst): Inst {
    return op === Op.access ? this.builder.extract(this.partAt(args[0], whole), args[1]) : whole;
  }

  /** Returns a copy of `whole` in which the part at `path` is replaced by `part`. */
  private replacing(whole: Inst, path: Inst[], part: Inst): Inst {
    if (path.length === 0) return part;
    const index = path[0].number;
    const inner = path.length === 1 ? part : this.replacing(this.builder.extract(whole, index), path.slice(1), part);
    return this.builder.insert(whole, index, inner);
  }
}

export const PROMOTE_VARIABLES: Pass = { name: 'promote-variables', run: promoteVariables };
