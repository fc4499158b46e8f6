/**
 * Global code motion (Click, 1995): a pure operation may be placed anywhere between its operands and its uses. It is
 * hoisted out of as many loops as possible, and otherwise sunk as deep into branches as its uses allow. Equal
 * operations in sibling regions are merged into one above both.
 *
 *   loop { %k = sqrt %u;  … }                              =>   %k = sqrt %u;  loop { … }
 *   %x = sqrt %u;  if %c { use %x }                        =>   if %c { %x = sqrt %u;  use %x }
 *   if %c { use (load @u) } else { use (load @u) }         =>   %x = load @u;  if %c { use %x } else { use %x }
 *
 * With `Costs.namesValues`, each hoisted value needs a variable, so only costly operations are hoisted.
 */
import { COSTLY, costOf, isSpeculatable } from '../analysis/cost.js';
import { effectsOf } from '../analysis/effects.js';
import type { Module } from '../ir/module.js';
import { fallsOut, type Inst, isConstruct, isContinuing, type Region } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { Effect } from '../ir/opcodes/info.js';
import { resolveOperands, someInst } from '../ir/walk.js';
import type { Pass } from '../pass/pass.js';
import type { Costs } from './costs.js';
import { ValueTable } from './value-table.js';

/** The cost that merging two equal operations may add to a path that needs neither. */
const MAX_WASTE = 2;

export function moveCode(module: Module, { namesValues }: Costs): boolean {
  if (![Op.if, Op.switch, Op.loop].some((op) => module.mayHave(op))) return false;
  const mover = new Mover(module, !namesValues);
  for (const { body } of module.functions) if (someInst(body, isConstruct)) mover.run(body);
  return mover.changed;
}

/** A region, as a node in the tree of nested regions. */
interface Scope {
  readonly region: Region;
  readonly outer: Scope | undefined;
  readonly depth: number;
  /** The depth of the innermost loop's body, or 0. */
  readonly loop: number;
}

/** An instruction, and the bounds on where it may go. */
class Placement {
  /** The depth of the outermost scope that it may stand in. */
  ceiling: number;
  /** The cost that hoisting the instruction and its operands may waste. */
  waste = 0;
  /** The innermost scope around all its uses so far, and the first instruction there that needs it. */
  floor: Scope | undefined = undefined;
  anchor: Placement = this;
  /** The first of the instructions that have been moved to just before this one. */
  head: Inst;
  /**
   * The instruction must not sink into a branch, since neighbouring invocations that skip the branch may need its
   * value.
   */
  staysOut = false;

  constructor(
    readonly inst: Inst,
    readonly position: number,
    public scope: Scope,
    readonly isMovable: boolean,
  ) {
    this.ceiling = scope.depth;
    this.head = inst;
  }
}

class Mover {
  changed = false;
  /** The items, indexed by id. A result has the item of its construct, and a parameter an immovable one of its own. */
  private readonly items: (Placement | undefined)[];
  private readonly values = new ValueTable();
  private order: Placement[] = [];

  constructor(
    module: Module,
    private readonly hoistsAll: boolean,
  ) {
    this.items = new Array(module.idBound);
  }

  run(body: Region): void {
    this.order = [];
    this.survey({ region: body, outer: undefined, depth: 0, loop: 0 }, false);
    this.values.truncate(0);
    // Users come after what they use, so each instruction finds its users in their final places.
    for (let i = this.order.length - 1; i >= 0; i--) this.place(this.order[i]);
  }

  /**
   * Creates the items of a scope. Code in a continuing region is pinned, since it sees the body's parameters from
   * outside the body.
   */
  private survey(scope: Scope, isPinned: boolean): void {
    for (let inst = scope.region.first; inst; ) {
      const next: Inst | null = inst.next;
      resolveOperands(inst);
      const item = new Placement(
        inst,
        this.order.length,
        scope,
        !isPinned && !effectsOf(inst) && inst.op !== Op.opaque,
      );
      if (!item.isMovable || !isSpeculatable(inst) || this.findCeiling(item)) {
        this.items[inst.id] = item;
        this.order.push(item);
      }
      if (inst.regions.length > 0) this.surveyConstruct(item, isPinned);
      inst = next;
    }
  }

  private surveyConstruct(item: Placement, isPinned: boolean): void {
    const { inst, scope } = item;
    const depth = scope.depth + 1;
    for (let r = 0; r < inst.regions.length; r++) {
      const region = inst.regions[r];
      const inner: Scope = { region, outer: scope, depth, loop: inst.op === Op.loop ? depth : scope.loop };
      const { params } = region;
      for (let i = 0; i < params.length; i++) this.items[params[i].id] = new Placement(params[i], 0, inner, false);
      this.survey(inner, isPinned || isContinuing(region));
    }
    for (let i = 0; i < inst.results.length; i++) this.items[inst.results[i].id] = item;
  }

  /** Computes how far an instruction may be hoisted. Returns false if it was merged with an equal one instead. */
  private findCeiling(item: Placement): boolean {
    const { inst, scope } = item;
    const cost = costOf(inst);
    item.ceiling = 0;
    item.waste = cost;
    for (let i = 0; i < inst.args.length; i++) {
      const operand = this.items[inst.args[i].id];
      if (!operand) continue;
      item.ceiling = Math.max(item.ceiling, operand.ceiling);
      if (operand.scope.depth > 0) item.waste += operand.waste;
    }
    const equal = this.hoistsAll ? this.items[this.values.intern(inst).id] : undefined;
    if (equal && (item.waste <= MAX_WASTE || areArmsOfOneIf(equal.scope, scope))) {
      equal.ceiling = Math.min(equal.ceiling, item.ceiling);
      equal.inst.flags |= inst.flags;
      inst.replaceWith(equal.inst);
      this.changed = true;
      return false;
    }
    // A costly operation may leave loops, but not a branch that may never be taken.
    let top = scope;
    while (cost >= COSTLY && top.outer && top.loop === top.depth) top = top.outer;
    if (cost >= COSTLY) item.ceiling = Math.max(item.ceiling, top.depth);
    return true;
  }

  private place(item: Placement): void {
    const { inst } = item;
    if (item.floor && (item.floor !== item.scope || item.scope.loop > 0)) this.move(item, item.floor);
    else item.anchor = item;
    const staysOut = item.staysOut || (!item.isMovable && needsNeighbours(inst));
    for (let i = 0; i < inst.args.length; i++) {
      const operand = this.items[inst.args[i].id];
      if (!operand?.isMovable) continue;
      operand.staysOut ||= staysOut;
      this.noteUse(operand, item.scope, item.anchor);
    }
  }

  private move(item: Placement, floor: Scope): void {
    const { inst, scope: original } = item;
    const isCostly = costOf(inst) >= COSTLY;
    // An arm that only jumps costs no block, and may be the test of a `for`.
    const first = floor.region.head;
    const staysBare = !first.next && floor.depth > original.depth && !(isCostly && fallsOut(first));
    let best = floor;
    let bestAnchor = item.anchor;
    for (let scope = floor; scope.depth > item.ceiling; ) {
      const anchor = this.ownerOf(scope);
      scope = scope.outer as Scope;
      const leavesLoop = scope.loop < best.loop && (this.hoistsAll || isCostly || scope.depth >= original.depth);
      if (leavesLoop || (scope === original && item.staysOut) || (best === floor && staysBare)) {
        best = scope;
        bestAnchor = anchor;
      }
    }
    item.anchor = item;
    if (best === original) return;
    this.changed = true;
    inst.remove();
    best.region.insert(inst, bestAnchor.head);
    bestAnchor.head = inst;
    item.scope = best;
    item.anchor = bestAnchor;
  }

  private noteUse(item: Placement, usedIn: Scope, user: Placement): void {
    let scope = usedIn;
    let anchor = user;
    let floor = item.floor ?? scope;
    if (!item.floor) item.anchor = anchor;
    while (scope !== floor) {
      if (scope.depth >= floor.depth) {
        anchor = this.ownerOf(scope);
        scope = scope.outer as Scope;
      } else {
        item.anchor = this.ownerOf(floor);
        floor = floor.outer as Scope;
      }
    }
    item.floor = floor;
    if (anchor.position < item.anchor.position) item.anchor = anchor;
  }

  private ownerOf({ region }: Scope): Placement {
    return this.items[region.construct.id] as Placement;
  }
}

function needsNeighbours(inst: Inst): boolean {
  return inst.op === Op.call || (effectsOf(inst) & Effect.convergent) !== 0;
}

function areArmsOfOneIf(a: Scope, b: Scope): boolean {
  return a.region.owner === b.region.owner && a.region.owner?.op === Op.if;
}

export const MOVE_CODE: Pass<Costs> = { name: 'move-code', run: moveCode };
