/**
 * Dead code elimination. Removes unused values, results and loop parameters, constructs without effects, variables that
 * are never read together with their stores, and functions that no entry point or export reaches.
 *
 *   %t = var;  store %t, %a;  %r = loop 0 (%i) { … no effect, and %r unused … }   =>   nothing
 *
 * The pass marks live values, starting from the side effects, so dead cycles through loops and memory are removed too.
 * Vectors are marked by component, and an operand that only fills a dead component becomes `undef`.
 */

import { isSharedBlock } from '../analysis/alias.js';
import { effectsOf, functionsWithSideEffects, polls } from '../analysis/effects.js';
import { Lists } from '../ir/lists.js';
import type { Module } from '../ir/module.js';
import { type Func, type Inst, isJump, type Region, receiversOf, rootOf } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { Effect } from '../ir/opcodes/info.js';
import { OPCODES } from '../ir/opcodes/table.js';
import { Trait } from '../ir/opcodes/traits.js';
import { swizzleAt } from '../ir/swizzle.js';
import { componentCount, scalarOf } from '../ir/type-queries.js';
import type { Pass } from '../pass/pass.js';

export interface DeadCodeOptions {
  /** Loops stay even if they have no effect, for an engine that reports those that do not end. */
  readonly keepLoops?: boolean;
}

export function eliminateDeadCode(module: Module, { keepLoops }: DeadCodeOptions): boolean {
  const declared = module.functions.length + module.variables.length;
  const { live, called } = new Marker(module, keepLoops).markAll();
  module.functions = module.functions.filter((fn) => called.has(fn));
  module.variables = module.variables.filter(({ pointer }) => !isInternal(pointer) || live[pointer.id]);
  module.opcodes.fill(0);
  const swept = module.functions.filter((fn) => sweep(module, fn.body, live));
  return swept.length > 0 || module.functions.length + module.variables.length < declared;
}

/** Whether only this shader's own loads can see what is stored in a variable. */
function isInternal(root: Inst): boolean {
  if (isSharedBlock(root)) return false;
  return root.op === Op.var || (root.op === Op.global && (root.space === 'private' || root.space === 'workgroup'));
}

const ALL_COMPONENTS = 0b1111;

class Marker {
  /** By id, a mask of the live components. A value that is not a vector has all bits or none. */
  readonly live: Uint8Array;
  readonly called = new Set<Func>();
  /**
   * By id, what becomes live along with a value: a variable's stores, a construct's jumps, or a receiver's incoming
   * values.
   */
  private readonly dependents: Lists<Inst>;
  /** The worklist. Its height is kept in `pending`, since `pop` would keep shrinking the array. */
  private readonly work: Inst[] = [];
  private pending = 0;
  private readonly effectful: Set<Func>;

  constructor(
    private readonly module: Module,
    private readonly keepLoops = false,
  ) {
    this.live = new Uint8Array(module.idBound);
    this.dependents = new Lists(module.idBound);
    this.effectful = functionsWithSideEffects(module, (inst) => this.mustStay(inst) || polls(inst));
  }

  markAll(): this {
    for (const fn of this.module.roots) this.reach(fn);
    const { live, work } = this;
    while (this.pending > 0) {
      const value = work[--this.pending];
      const owner = value.parent?.owner;
      if (owner && !live[owner.id]) this.mark(owner);
      const { traits, effects } = OPCODES[value.op];
      if (traits & Trait.leaf || effects & Effect.control) this.markDependents(value);
      else this.markOperands(value, live[value.id]);
    }
    return this;
  }

  /** Follows a variable, a receiver or control flow. The operands of a jump or a loop live only if their receivers do. */
  private markDependents(value: Inst): void {
    const { id, op } = value;
    if (op === Op.result) this.mark(value.target);
    else if (op === Op.call) this.reach(value.callee);
    if (op !== Op.loop && !isJump(value)) this.markOperands(value, ALL_COMPONENTS);
    for (let link = this.dependents.of(id); link; link = link.next) this.mark(link.item, this.live[id]);
  }

  /** A loop without effects is assumed to terminate, unless it has no exit and so is followed by `unreachable`. */
  private mustStay({ op, next }: Inst): boolean {
    return op === Op.loop && (this.keepLoops || next?.op === Op.unreachable);
  }

  private markOperands({ op, args, type, imm }: Inst, components: number): void {
    if (op === Op.swizzle) {
      let picked = 0;
      for (let i = 0; i < componentCount(type); i++) if (components & (1 << i)) picked |= 1 << swizzleAt(imm, i);
      this.mark(args[0], picked);
    } else if (components === ALL_COMPONENTS) for (let i = 0; i < args.length; i++) this.mark(args[i]);
    else if (op === Op.construct) {
      let rest = components;
      for (let i = 0; i < args.length; i++) {
        this.mark(args[i], rest & ((1 << componentCount(args[i].type)) - 1));
        rest >>= componentCount(args[i].type);
      }
    } else {
      // A dead component must not become a division by zero, so such integer operations keep all components.
      const { componentwise, domain } = OPCODES[op];
      const isByComponent = componentwise && (!domain || scalarOf(type).class === 'float');
      for (let i = 0; i < args.length; i++) this.mark(args[i], isByComponent ? components : ALL_COMPONENTS);
    }
  }

  private mark(value: Inst, components = ALL_COMPONENTS): void {
    const { live, work } = this;
    const { id } = value;
    if (!(components & ~live[id])) return;
    live[id] |= components === ALL_COMPONENTS || value.type.kind === 'vector' ? components : ALL_COMPONENTS;
    if (value.op !== Op.constant) work[this.pending++] = value;
  }

  private markWith(cause: Inst, value: Inst): void {
    this.mark(value, this.live[cause.id]);
    this.dependents.add(cause.id, value);
  }

  private reach(fn: Func): void {
    if (this.called.has(fn)) return;
    this.called.add(fn);
    this.survey(fn.body);
  }

  /** `loop` is the innermost loop around the region. It stays if it may be waiting for another invocation. */
  private survey(region: Region, loop?: Inst): void {
    for (let inst = region.first; inst; inst = inst.next) {
      if (OPCODES[inst.op].effects !== Effect.none) this.surveyEffects(inst, loop);
    }
  }

  private surveyEffects(inst: Inst, loop: Inst | undefined): void {
    const { op, args, regions } = inst;
    if (this.mustStay(inst)) this.mark(inst);
    else if (loop && polls(inst)) this.mark(loop);
    if (isJump(inst) || op === Op.loop) {
      const receivers = op === Op.loop ? regions[0].params : receiversOf(inst);
      for (let i = 0; i < receivers.length; i++) this.markWith(receivers[i], args[i]);
      if (op !== Op.loop) this.markWith(inst.target, inst);
    } else if (op === Op.store && isInternal(rootOf(args[0]))) this.markWith(rootOf(args[0]), inst);
    else if (op === Op.call ? this.effectful.has(inst.callee) : hasSideEffect(inst)) this.mark(inst);
    for (let i = 0; i < regions.length; i++) this.survey(regions[i], op === Op.loop ? inst : loop);
  }
}

function hasSideEffect(inst: Inst): boolean {
  return inst.op === Op.return || (effectsOf(inst) & Effect.writes) !== 0;
}

/** The `values` that go to live receivers. */
function sentToLive<List extends readonly Inst[]>(
  values: List,
  receivers: readonly Inst[],
  live: Uint8Array,
): List | Inst[] {
  for (let i = 0; i < receivers.length; i++) if (!live[receivers[i].id]) return withoutDead(values, receivers, live);
  return values;
}

/** This is apart from `sentToLive`, which would otherwise allocate for the closure on every call. */
function withoutDead(values: readonly Inst[], receivers: readonly Inst[], live: Uint8Array): Inst[] {
  return values.filter((_, i) => live[receivers[i].id]);
}

/** Removes what is not live from a region, and says whether there was any. */
function sweep(module: Module, region: Region, live: Uint8Array): boolean {
  const { opcodes } = module;
  let changed = false;
  for (let inst = region.first; inst; ) {
    const next: Inst | null = inst.next;
    if (live[inst.id] || !next) {
      const { op } = inst;
      opcodes[op] = 1;
      if (op === Op.construct) changed = undefineDeadParts(module, inst, live) || changed;
      else if (OPCODES[op].effects & Effect.control) changed = sweepControl(module, inst, live) || changed;
    } else {
      inst.remove();
      changed = true;
    }
    inst = next;
  }
  return changed;
}

function undefineDeadParts(module: Module, { args }: Inst, live: Uint8Array): boolean {
  let changed = false;
  for (let i = 0; i < args.length; i++) {
    if (live[args[i].id] || args[i].op === Op.constant || args[i].op === Op.undef) continue;
    args[i] = module.undef(args[i].type);
    changed = true;
  }
  return changed;
}

/** Sweeps the regions of a construct, and drops the dead values that it or a jump passes on. */
function sweepControl(module: Module, inst: Inst, live: Uint8Array): boolean {
  const { args, regions, results } = inst;
  let changed = false;
  for (let i = 0; i < regions.length; i++) changed = sweep(module, regions[i], live) || changed;
  inst.results = sentToLive(results, results, live);
  if (isJump(inst)) inst.args = sentToLive(args, receiversOf(inst), live);
  else if (inst.op === Op.loop) {
    inst.args = sentToLive(args, regions[0].params, live);
    for (const nested of regions) nested.params = sentToLive(nested.params, nested.params, live);
  }
  return changed || inst.args !== args || inst.results !== results;
}

export const ELIMINATE_DEAD_CODE: Pass<DeadCodeOptions> = { name: 'eliminate-dead-code', run: eliminateDeadCode };
