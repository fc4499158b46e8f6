/**
 * Folds constants, applies the algebraic rules, numbers values, forwards memory and prunes control flow, all in one
 * forward sweep.
 *
 *   %a = mul %x, 1.0;  %b = add %a, %y;  %c = add %y, %x;  if true { … }   =>   %b = add %x, %y;  …
 *
 * When the sweep reaches an instruction its operands are as simple as they will get, and whatever a rewrite builds is
 * simplified as it is built. So nothing is gained by iterating, except after a change to a loop, which is only
 * understood at its end.
 */

import { isPure } from '../analysis/effects.js';
import { Builder } from '../ir/builder.js';
import { mustGet, mustPop } from '../ir/collections.js';
import { endOf, truncateAfter } from '../ir/cursor.js';
import type { Module } from '../ir/module.js';
import { type Func, fallsOut, type Inst, isJump, type Payload, type Region } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { atLeastAsPrecise, RELAXED } from '../ir/precision.js';
import { BOOL, type Type } from '../ir/types.js';
import { countUses, resolve, resolveAll, resolveOperands } from '../ir/walk.js';
import type { Pass } from '../pass/pass.js';
import { dependsOnFloatControls, foldConstant } from './fold-constants.js';
import { KnownMemory } from './forward-memory.js';
import { Rewriter } from './rules/rewriter.js';
import type { RuleOptions } from './rules/rule.js';
import type { Forest } from './rules/tree.js';
import { simplifyComposite } from './simplify-composites.js';
import { dissolveBlock, removeTrivial, removeTrivialLoopParams, selectArm, unloop } from './simplify-control.js';
import { emptyArms, forwardCondition, liftInnerIf, makeSelects } from './simplify-ifs.js';
import { ValueTable } from './value-table.js';
import { narrow, widen } from './vectorize.js';

/** Rewrites within rewrites stop here, so that rules that undo one another cannot hang a compilation. */
const MAX_REWRITE_DEPTH = 16;

export interface SimplifyOptions extends RuleOptions {
  /** The sets of algebraic rules. An earlier set has precedence. */
  readonly rules: readonly Forest[];
  /** Joins like operations on scalars into one on a vector, which hides them from the rules. */
  readonly vectorize?: boolean;
}

export function simplify(module: Module, options: SimplifyOptions): boolean {
  const simplifier = new Simplifier(module, options);
  for (const fn of module.functions) {
    if (simplifier.sweep(fn) && simplifier.sweep(fn)) resolveAll(fn.body);
  }
  return simplifier.changed || simplifier.memory.changed;
}

class Simplifier extends Builder {
  changed = false;
  readonly memory = new KnownMemory(this);
  private readonly values = new ValueTable();
  /** The regions that enclose the current instruction. */
  private readonly scopes: Region[] = [];
  /**
   * By the id of a construct, the reachable exits from it that have been met; of a loop, also the other jumps to it.
   */
  private readonly jumps = new Map<number, Inst[]>();
  private readonly rewriter: Rewriter;
  /**
   * By id, the known value of each condition that the enclosing branches have decided. `decided` lists them in order.
   */
  private readonly truths = new Map<number, Inst | undefined>();
  private readonly decided: Inst[] = [];
  private readonly budget: number;
  private readonly hasFloatControls = this.module.entryPoints.some(({ modes }) => modes.floatControls);
  private depth = 0;
  private loopChanged = false;

  constructor(
    module: Module,
    private readonly options: SimplifyOptions,
  ) {
    super(module);
    this.rewriter = new Rewriter(this, options);
    this.budget = options.costs.speculation;
  }

  /** Says whether a loop changed, which leaves stale operands and more to simplify. */
  sweep(fn: Func): boolean {
    this.loopChanged = false;
    countUses(fn);
    this.rewriter.matcher.beginSweep(fn.body);
    this.sweepRegion(fn.body);
    this.values.truncate(0);
    this.memory.truncate(0);
    this.changed ||= this.loopChanged;
    return this.loopChanged;
  }

  override emit(op: Op, type: Type, args: Inst[], imm?: number, payload?: Payload): Inst {
    const inst = super.emit(op, type, args, imm, payload);
    return isPure(inst) ? this.reduce(inst) : inst;
  }

  /** Replaces a pure operation with the simplest equal value, and returns that value. */
  private reduce(inst: Inst): Inst {
    const isRewritable = !this.hasFloatControls || !dependsOnFloatControls(this.module, inst);
    let value = isRewritable ? foldConstant(this.module, inst) : undefined;
    if (!value && isRewritable && this.depth < MAX_REWRITE_DEPTH) {
      if (this.flags & RELAXED) this.keepPrecisionOfOperands(inst);
      this.depth++;
      value = this.rewrite(inst);
      this.depth--;
    }
    if (!value) {
      value = this.values.intern(inst);
      value.flags |= inst.flags;
    }
    if (value === inst) return inst;
    inst.replaceWith(value);
    this.changed = true;
    return value;
  }

  /** A rewrite may build its operands anew, and they must not lose precision by it. */
  private keepPrecisionOfOperands({ args, type }: Inst): void {
    for (const arg of args) if (arg.parent && arg.type === type) this.flags = atLeastAsPrecise(this.flags, arg.flags);
  }

  private rewrite(inst: Inst): Inst | undefined {
    const { rules, vectorize } = this.options;
    let value = simplifyComposite(this, inst);
    for (let i = 0; !value && i < rules.length; i++) value = this.rewriter.apply(rules[i], inst);
    if (inst.op === Op.swizzle) return value ?? narrow(this, inst);
    return vectorize && inst.op === Op.construct && inst.type.kind === 'vector' ? (value ?? widen(this, inst)) : value;
  }

  private sweepRegion(region: Region): void {
    const { truths, decided } = this;
    const known = decided.length;
    this.scopes.push(region);
    if (region.owner?.op === Op.if) this.assume(region.owner.args[0], region === region.owner.regions[0]);
    for (let inst = region.first; inst; ) {
      const next: Inst | null = inst.next;
      const { args } = inst;
      for (let i = 0; i < args.length; i++) {
        if (args[i].forward) args[i] = resolve(args[i]);
        const truth = args[i].type === BOOL && decided.length > 0 && truths.get(args[i].id);
        if (!truth) continue;
        args[i] = truth;
        this.changed = true;
      }
      if (inst.regions.length > 0) {
        if (!this.sweepConstruct(inst)) break;
      } else if (isJump(inst)) mustGet(this.jumps, inst.target.id).push(inst);
      else this.sweepOperation(inst);
      inst = next;
    }
    this.scopes.pop();
    while (decided.length > known) truths.set(mustPop(decided).id, undefined);
  }

  private sweepOperation(inst: Inst): void {
    if (isPure(inst)) {
      const { matcher } = this.rewriter;
      matcher.next = inst;
      this.at(inst).reduce(inst);
      matcher.next = undefined;
    } else if (inst.op === Op.load) this.memory.load(inst);
    else if (inst.op === Op.store) this.memory.store(inst);
    else if (inst.op !== Op.var) this.memory.clobber(inst);
  }

  private assume(condition: Inst, truth: boolean, depth = 0): void {
    if (!condition.parent || this.truths.get(condition.id) || depth > MAX_REWRITE_DEPTH) return;
    this.truths.set(condition.id, this.bool(truth));
    this.decided.push(condition);
    if (condition.op === Op.not) this.assume(condition.args[0], !truth, depth + 1);
    else if (condition.op === (truth ? Op.and : Op.or))
      for (const part of condition.args) this.assume(part, truth, depth + 1);
  }

  /** Says whether control can go on after the construct. */
  private sweepConstruct(construct: Inst): boolean {
    const { values, memory } = this;
    const known = values.size;
    const { serial } = memory;
    const { op, results, next } = construct;
    let exits: Inst[] = [];
    this.jumps.set(construct.id, exits);
    selectArm(construct);
    memory.keepStores();
    if (construct.op === Op.loop) exits = this.sweepLoop(construct, exits);
    else {
      for (let i = 0; i < construct.regions.length; i++) {
        this.forget(known, serial);
        this.sweepRegion(construct.regions[i]);
      }
    }
    const dissolves = construct.op === Op.block && exits.every(fallsOut);
    this.changed ||= dissolves || construct.op !== op || (exits.length === 0 && next?.op !== Op.unreachable);
    if (dissolves) return dissolveBlock(construct);
    this.forget(known, serial);
    if (exits.length === 0) {
      truncateAfter(construct);
      this.moveTo(endOf(construct.region)).unreachable();
    }
    if (construct.op === Op.if) forwardCondition(this, construct, exits);
    if (results.length > 0) construct.results = removeTrivial(results, exits, (value) => this.inScope(value));
    if (construct.op === Op.if) this.finishIf(construct, exits);
    this.changed ||= !construct.parent || construct.results.length < results.length;
    return exits.length > 0;
  }

  private inScope({ parent }: Inst): boolean {
    return !parent || this.scopes.includes(parent);
  }

  private forget(values: number, facts: number): void {
    this.values.truncate(values);
    this.memory.truncate(facts);
  }

  private finishIf(construct: Inst, exits: readonly Inst[]): void {
    const { prev, args, regions } = construct;
    if (exits.length === 1 && fallsOut(exits[0])) this.assume(args[0], exits[0].parent === regions[0]);
    else if (emptyArms(construct, this.budget)) {
      this.reduceRange(prev ? prev.successor : construct.region.head, construct);
      makeSelects(this, construct);
    } else {
      const inner = liftInnerIf(construct, exits, this.budget);
      if (inner) inner.args[0] = this.at(inner).op(Op.and, args[0], inner.args[0]);
    }
  }

  /** Reduces the operations from `first` up to `end`, which have been hoisted into another scope. */
  private reduceRange(first: Inst, end: Inst): void {
    for (let inst = first; inst !== end; ) {
      const next = inst.successor;
      resolveOperands(inst);
      this.at(inst).reduce(inst);
      inst = next;
    }
  }

  /** Sweeps a loop and returns its exits. The sweep collects all jumps to the loop in `jumps`. */
  private sweepLoop(loop: Inst, jumps: readonly Inst[]): Inst[] {
    const [body, continuing] = loop.regions;
    const { serial, floor } = this.memory;
    const known = this.values.size;
    this.memory.floor = serial;
    this.sweepRegion(body);
    this.forget(known, serial);
    const continues = jumps.filter(({ op }) => op === Op.continue);
    if (continues.length > 0) {
      const visible = (value: Inst): boolean => this.inScope(value) || (value.op === Op.param && value.parent === body);
      const { params } = continuing;
      continuing.params = removeTrivial(params, continues, visible);
      this.changed ||= continuing.params !== params;
      this.sweepRegion(continuing);
    }
    this.memory.floor = floor;
    const exits = jumps.filter(({ op }) => op === Op.exit);
    if (jumps.some(({ op }) => op === Op.repeat)) this.loopChanged = removeTrivialLoopParams(loop) || this.loopChanged;
    else {
      unloop(this.module, loop, continues);
      this.loopChanged = true;
    }
    return exits;
  }
}

export const SIMPLIFY: Pass<SimplifyOptions> = { name: 'simplify', run: simplify };

/** The last sweep has a name of its own, by which `--print-after` can ask for it. */
export const SIMPLIFY_LATE: Pass<SimplifyOptions> = { name: 'simplify-late', run: simplify };
