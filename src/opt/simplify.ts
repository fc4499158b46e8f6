/**
 * Folds constants, applies the algebraic rules, numbers values and prunes control flow, all in one forward sweep.
 *
 *   %a = mul %x, 1.0;  %b = add %a, %y;  %c = add %y, %x;  if true { … }   =>   %b = add %x, %y;  …
 *
 * When the sweep reaches an instruction its operands are as simple as they will get, and whatever a rewrite builds is
 * simplified as it is built. So nothing is gained by iterating, except after a change to a loop, which is only
 * understood at its end.
 */
import { effectsOf } from '../analysis/effects.js';
import { Builder } from '../ir/builder.js';
import { endOf, truncateAfter } from '../ir/cursor.js';
import type { Module } from '../ir/module.js';
import { type Func, fallsOut, type Inst, isJump, type Payload, type Region } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { Effect } from '../ir/opcodes/info.js';
import { atLeastAsPrecise, RELAXED } from '../ir/precision.js';
import { isLaneType, type Type } from '../ir/types.js';
import { resolveAll, resolveOperands } from '../ir/walk.js';
import type { Context } from '../target/context.js';
import { foldConstant } from './fold-constants.js';
import { applyRules } from './rules/index.js';
import { simplifyComposite } from './simplify-composites.js';
import { dissolveBlock, removeTrivial, removeTrivialLoopParams, selectArm, unloop } from './simplify-control.js';
import { ValueTable } from './value-table.js';

/** Rewrites within rewrites stop here, so that rules that undo one another cannot hang a compilation. */
const DEEPEST_REWRITE = 16;

export function simplify(module: Module, context: Context): void {
  const simplifier = new Simplifier(module, context);
  for (const fn of module.functions) {
    if (simplifier.sweep(fn) && simplifier.sweep(fn)) resolveAll(fn.body);
  }
}

class Simplifier extends Builder {
  private readonly values = new ValueTable();
  /** The regions around the instruction at hand. */
  private readonly scopes = new Set<Region>();
  /** The reachable jumps met so far, by the construct whose results, or the region whose parameters, they feed. */
  private readonly jumps = new Map<Inst | Region, Inst[]>();
  private depth = 0;
  private loopChanged = false;
  private readonly inScope = (value: Inst): boolean => !value.parent || this.scopes.has(value.parent);

  constructor(
    module: Module,
    private readonly context: Context,
  ) {
    super(module);
  }

  /** Says whether a loop changed, which leaves stale operands and more to simplify. */
  sweep(fn: Func): boolean {
    this.loopChanged = false;
    this.jumps.clear();
    this.sweepRegion(fn.body);
    this.values.truncate(0);
    return this.loopChanged;
  }

  override emit(op: Op, type: Type, args: Inst[], imm?: number, payload?: Payload): Inst {
    return this.reduce(super.emit(op, type, args, imm, payload));
  }

  /** Gives the simplest value that `inst` is equal to, having put it in its place. */
  private reduce(inst: Inst): Inst {
    if (effectsOf(inst) & ~Effect.convergent) return inst;
    let value = foldConstant(this.module, inst);
    if (!value && this.depth < DEEPEST_REWRITE) {
      // A rewrite may build its operands anew, and they must not lose precision by it.
      if (this.flags & RELAXED)
        for (const arg of inst.args)
          if (arg.parent && arg.type === inst.type) this.flags = atLeastAsPrecise(this.flags, arg.flags);
      this.depth++;
      value = simplifyComposite(this, inst) ?? applyRules(this, inst, this.context);
      this.depth--;
    }
    value ??= this.values.intern(inst);
    if (value !== inst) inst.replaceWith(value);
    return value;
  }

  private sweepRegion(region: Region): void {
    this.scopes.add(region);
    for (let inst = region.first; inst; ) {
      const next: Inst | null = inst.next;
      resolveOperands(inst);
      if (inst.regions.length > 0) {
        if (!this.sweepConstruct(inst)) break;
      } else if (isJump(inst)) this.noteJump(inst);
      else if (inst.op === Op.store && inst.args[1].op === Op.undef) inst.remove();
      else this.at(inst).reduce(inst);
      inst = next;
    }
    this.scopes.delete(region);
  }

  private noteJump(jump: Inst): void {
    const destination = jump.op === Op.exit ? jump.target : jump.target.regions[jump.op === Op.repeat ? 0 : 1];
    const known = this.jumps.get(destination);
    if (known) known.push(jump);
    else this.jumps.set(destination, [jump]);
  }

  /** Says whether control can go on after the construct. */
  private sweepConstruct(construct: Inst): boolean {
    const known = this.values.size;
    selectArm(construct);
    if (construct.op === Op.loop) this.sweepLoop(construct);
    else {
      for (const region of construct.regions) {
        this.values.truncate(known);
        this.sweepRegion(region);
      }
    }
    const exits = this.jumps.get(construct) ?? [];
    if (construct.op === Op.block && exits.every(fallsOut)) return dissolveBlock(construct);
    this.values.truncate(known);
    if (exits.length === 0) {
      truncateAfter(construct);
      this.moveTo(endOf(construct.parent as Region)).unreachable();
    }
    construct.results = removeTrivial(construct.results, exits, this.inScope);
    if (construct.op === Op.if) this.makeSelects(construct);
    return exits.length > 0;
  }

  private sweepLoop(loop: Inst): void {
    const [body, continuing] = loop.regions;
    const known = this.values.size;
    this.sweepRegion(body);
    this.values.truncate(known);
    const continues = this.jumps.get(continuing) ?? [];
    if (continues.length > 0) {
      const visible = (value: Inst): boolean => this.inScope(value) || (value.op === Op.param && value.parent === body);
      continuing.params = removeTrivial(continuing.params, continues, visible);
      this.sweepRegion(continuing);
      this.values.truncate(known);
    }
    if (this.jumps.has(body)) this.loopChanged = removeTrivialLoopParams(loop) || this.loopChanged;
    else {
      unloop(this.module, loop, continues);
      this.loopChanged = true;
    }
  }

  /** An `if` whose arms do nothing but name its results needs no branch. */
  private makeSelects(construct: Inst): void {
    const [then, otherwise] = construct.regions.map((region) => region.first as Inst);
    if (!fallsOut(then) || !fallsOut(otherwise) || !construct.results.every((result) => isLaneType(result.type)))
      return;
    this.at(construct);
    for (const [i, result] of construct.results.entries()) {
      this.flags = result.flags;
      result.forwardTo(this.op(Op.select, construct.args[0], then.args[i], otherwise.args[i]));
    }
    construct.remove();
  }
}
