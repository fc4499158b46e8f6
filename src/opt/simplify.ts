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
import { effectsOf } from '../analysis/effects.js';
import { Builder } from '../ir/builder.js';
import { endOf, truncateAfter } from '../ir/cursor.js';
import type { Module } from '../ir/module.js';
import { type Func, fallsOut, type Inst, isJump, type Payload, type Region } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { Effect } from '../ir/opcodes/info.js';
import { atLeastAsPrecise, RELAXED } from '../ir/precision.js';
import { BOOL, type Type } from '../ir/types.js';
import { countUses, resolveAll, resolveOperands } from '../ir/walk.js';
import type { Context } from '../target/context.js';
import { foldConstant } from './fold-constants.js';
import { KnownMemory } from './forward-memory.js';
import { applyLateRules, applyRules } from './rules/index.js';
import { simplifyComposite } from './simplify-composites.js';
import { dissolveBlock, removeTrivial, removeTrivialLoopParams, selectArm, unloop } from './simplify-control.js';
import { emptyArms, forwardCondition, liftInnerIf, makeSelects } from './simplify-ifs.js';
import { ValueTable } from './value-table.js';
import { narrow, widen } from './vectorize.js';

/** Rewrites within rewrites stop here, so that rules that undo one another cannot hang a compilation. */
const DEEPEST_REWRITE = 16;

/** What may be computed in vain to save a branch. In text a `select` of more than a little reads worse than an `if`. */
const SPECULATION = { binary: 12, text: 4 };

export function simplify(module: Module, context: Context, isLast = false): void {
  const simplifier = new Simplifier(module, context, isLast);
  for (const fn of module.functions) {
    if (simplifier.sweep(fn) && simplifier.sweep(fn)) resolveAll(fn.body);
  }
}

/** The last sweep also makes the rewrites that would hide others, such as fusing and vectorizing. */
export function simplifyLate(module: Module, context: Context): void {
  simplify(module, context, true);
}

class Simplifier extends Builder {
  private readonly values = new ValueTable();
  /** The regions around the instruction at hand. */
  private readonly scopes = new Set<Region>();
  /** The reachable jumps met so far, by the construct whose results, or the region whose parameters, they feed. */
  private readonly jumps = new Map<Inst | Region, Inst[]>();
  private readonly memory = new KnownMemory(this);
  /** The conditions that the branches so far have decided, each with its constant, and the order in which they did. */
  private readonly truths = new Map<Inst, Inst>();
  private readonly decided: Inst[] = [];
  private readonly budget: number;
  private depth = 0;
  private loopChanged = false;
  private readonly inScope = (value: Inst): boolean => !value.parent || this.scopes.has(value.parent);

  constructor(
    module: Module,
    private readonly context: Context,
    private readonly isLast: boolean,
  ) {
    super(module);
    this.budget = context.capabilities.mergedValues ? SPECULATION.binary : SPECULATION.text;
  }

  /** Says whether a loop changed, which leaves stale operands and more to simplify. */
  sweep(fn: Func): boolean {
    this.loopChanged = false;
    this.jumps.clear();
    countUses(fn);
    this.sweepRegion(fn.body);
    this.values.truncate(0);
    this.memory.truncate(0);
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
      value = simplifyComposite(this, inst) ?? applyRules(this, inst, this.context) ?? this.applyLate(inst);
      this.depth--;
    }
    value ??= this.values.intern(inst);
    if (value !== inst) inst.replaceWith(value);
    return value;
  }

  private applyLate(inst: Inst): Inst | undefined {
    if (inst.op === Op.swizzle) return narrow(this, inst);
    if (!this.isLast) return undefined;
    if (inst.op !== Op.construct) return applyLateRules(this, inst, this.context);
    return inst.type.kind === 'vector' && !this.context.scalarize ? widen(this, inst) : undefined;
  }

  private sweepRegion(region: Region): void {
    const { truths, decided } = this;
    const known = decided.length;
    this.scopes.add(region);
    if (region.owner?.op === Op.if) this.assume(region.owner.args[0], region === region.owner.regions[0]);
    for (let inst = region.first; inst; ) {
      const next: Inst | null = inst.next;
      const { args } = inst;
      resolveOperands(inst);
      if (decided.length > 0)
        for (let i = 0; i < args.length; i++) if (args[i].type === BOOL) args[i] = truths.get(args[i]) ?? args[i];
      if (inst.regions.length > 0) {
        if (!this.sweepConstruct(inst)) break;
      } else if (isJump(inst)) this.noteJump(inst);
      else this.sweepOperation(inst);
      inst = next;
    }
    this.scopes.delete(region);
    while (decided.length > known) truths.delete(decided.pop() as Inst);
  }

  private sweepOperation(inst: Inst): void {
    const effects = effectsOf(inst);
    if (!(effects & ~Effect.convergent)) this.at(inst).reduce(inst);
    else if (inst.op === Op.load) this.memory.load(inst);
    else if (inst.op === Op.store) this.memory.store(inst);
    else if (inst.op !== Op.var) this.memory.clobber(inst);
  }

  private assume(condition: Inst, truth: boolean, depth = 0): void {
    if (!condition.parent || this.truths.has(condition) || depth > DEEPEST_REWRITE) return;
    this.truths.set(condition, this.bool(truth));
    this.decided.push(condition);
    if (condition.op === Op.not) this.assume(condition.args[0], !truth, depth + 1);
    else if (condition.op === (truth ? Op.and : Op.or))
      for (const part of condition.args) this.assume(part, truth, depth + 1);
  }

  private noteJump(jump: Inst): void {
    const destination = jump.op === Op.exit ? jump.target : jump.target.regions[jump.op === Op.repeat ? 0 : 1];
    const known = this.jumps.get(destination);
    if (known) known.push(jump);
    else this.jumps.set(destination, [jump]);
  }

  /** Says whether control can go on after the construct. */
  private sweepConstruct(construct: Inst): boolean {
    const { values, memory } = this;
    const [known, serial] = [values.size, memory.serial];
    selectArm(construct);
    memory.keepStores();
    if (construct.op === Op.loop) this.sweepLoop(construct);
    else {
      for (const region of construct.regions) {
        this.forget(known, serial);
        this.sweepRegion(region);
      }
    }
    const exits = this.jumps.get(construct) ?? [];
    if (construct.op === Op.block && exits.every(fallsOut)) return dissolveBlock(construct);
    this.forget(known, serial);
    if (exits.length === 0) {
      truncateAfter(construct);
      this.moveTo(endOf(construct.parent as Region)).unreachable();
    }
    if (construct.op === Op.if) forwardCondition(this, construct, exits);
    construct.results = removeTrivial(construct.results, exits, this.inScope);
    if (construct.op === Op.if) this.finishIf(construct, exits);
    return exits.length > 0;
  }

  private forget(values: number, facts: number): void {
    this.values.truncate(values);
    this.memory.truncate(facts);
  }

  private finishIf(construct: Inst, exits: readonly Inst[]): void {
    const { prev, parent, args, regions } = construct;
    const reduceHoisted = (end: Inst): void => {
      for (let inst = (prev ? prev.next : parent?.first) as Inst; inst !== end; ) {
        const next = inst.next as Inst;
        resolveOperands(inst);
        this.at(inst).reduce(inst);
        inst = next;
      }
    };
    if (exits.length === 1 && fallsOut(exits[0])) this.assume(args[0], exits[0].parent === regions[0]);
    else if (emptyArms(construct, this.budget)) {
      reduceHoisted(construct);
      makeSelects(this, construct);
    } else {
      const inner = liftInnerIf(construct, exits, this.budget);
      if (inner) inner.args[0] = this.at(inner).op(Op.and, args[0], inner.args[0]);
    }
  }

  private sweepLoop(loop: Inst): void {
    const [body, continuing] = loop.regions;
    const { serial, floor } = this.memory;
    const known = this.values.size;
    this.memory.floor = serial;
    this.sweepRegion(body);
    this.forget(known, serial);
    const continues = this.jumps.get(continuing) ?? [];
    if (continues.length > 0) {
      const visible = (value: Inst): boolean => this.inScope(value) || (value.op === Op.param && value.parent === body);
      continuing.params = removeTrivial(continuing.params, continues, visible);
      this.sweepRegion(continuing);
    }
    this.memory.floor = floor;
    if (this.jumps.has(body)) this.loopChanged = removeTrivialLoopParams(loop) || this.loopChanged;
    else {
      unloop(this.module, loop, continues);
      this.loopChanged = true;
    }
  }
}
