/**
 * Removes all that cannot affect the outside: unused values, results and loop parameters, constructs that do nothing,
 * variables that are never read with the stores to them, and functions that are never called.
 *
 *   %t = var;  store %t, %a;  %r = loop 0 (%i) { … no effect, and %r unused … }   =>   nothing
 *
 * It marks what is needed, starting from the side effects, so that dead cycles through loops and memory go too. Vectors
 * are marked lane by lane, and what only fills an unused lane gives way to `undef`.
 */
import { effectsOf, functionsWithSideEffects } from '../analysis/effects.js';
import type { Module } from '../ir/module.js';
import { type Func, type Inst, isJump, type Region, receiversOf, rootOf } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { Effect } from '../ir/opcodes/info.js';
import { OPCODES } from '../ir/opcodes/table.js';
import { laneAt } from '../ir/swizzle.js';
import { laneCount, scalarOf } from '../ir/types.js';
import { walk } from '../ir/walk.js';
import type { Context } from '../target/context.js';

export function eliminateDeadCode(module: Module, { keepLoops }: Context): void {
  // A loop that does nothing is taken to end, unless it plainly cannot: what follows it is then `unreachable`.
  const marker = new Marker(module, (inst) => inst.op === Op.loop && (keepLoops || inst.next?.op === Op.unreachable));
  marker.markAll();
  const isLive = (value: Inst): boolean => marker.live[value.id] > 0;
  module.functions = module.functions.filter((fn) => marker.called.has(fn));
  module.variables = module.variables.filter((variable) => !isInternal(variable.pointer) || isLive(variable.pointer));
  module.opcodes.fill(0);
  for (const fn of module.functions) sweep(module, fn.body, isLive);
}

/** Whether only this shader's own loads can see what is stored in a variable. */
function isInternal(root: Inst): boolean {
  return root.op === Op.var || (root.op === Op.global && (root.space === 'private' || root.space === 'workgroup'));
}

const ALL_LANES = 0b1111;

class Marker {
  /** By id, a bit for each lane that is needed. What is no vector has all or none. */
  readonly live: Uint8Array;
  readonly called = new Set<Func>();
  /** By id, what becomes needed along with a value: a variable's stores, a construct's jumps, a receiver's senders. */
  private readonly dependents: (Inst[] | undefined)[];
  private readonly work: Inst[] = [];
  private readonly effectful: Set<Func>;

  constructor(
    private readonly module: Module,
    private readonly mustStay: (inst: Inst) => boolean,
  ) {
    this.live = new Uint8Array(module.idBound);
    this.dependents = new Array(module.idBound);
    this.effectful = functionsWithSideEffects(module, mustStay);
  }

  markAll(): void {
    this.reach(this.module.entry);
    for (let value = this.work.pop(); value; value = this.work.pop()) {
      const owner = value.parent?.owner;
      if (owner) this.mark(owner);
      if (value.op === Op.result) this.mark(value.target);
      else if (value.op === Op.call) this.reach(value.callee);
      const lanes = this.live[value.id];
      if (value.op !== Op.loop && !isJump(value)) this.markOperands(value, lanes);
      const dependents = this.dependents[value.id];
      if (dependents) for (const dependent of dependents) this.mark(dependent, lanes);
    }
  }

  private markOperands({ op, args, type, imm }: Inst, lanes: number): void {
    if (op === Op.swizzle) {
      let picked = 0;
      for (let i = 0; i < laneCount(type); i++) if (lanes & (1 << i)) picked |= 1 << laneAt(imm, i);
      this.mark(args[0], picked);
    } else if (lanes === ALL_LANES) for (let i = 0; i < args.length; i++) this.mark(args[i]);
    else if (op === Op.construct) {
      let rest = lanes;
      for (const arg of args) {
        this.mark(arg, rest & ((1 << laneCount(arg.type)) - 1));
        rest >>= laneCount(arg.type);
      }
    } else {
      // An unused lane must not come to divide by zero.
      const { lanewise, domain } = OPCODES[op];
      const isByLane = lanewise && (!domain || scalarOf(type).class === 'float');
      for (const arg of args) this.mark(arg, isByLane ? lanes : ALL_LANES);
    }
  }

  private mark(value: Inst, lanes = ALL_LANES): void {
    if (!(lanes & ~this.live[value.id])) return;
    this.live[value.id] |= value.type.kind === 'vector' ? lanes : ALL_LANES;
    this.work.push(value);
  }

  private markWith(cause: Inst, value: Inst): void {
    this.mark(value, this.live[cause.id]);
    if (this.dependents[cause.id]) this.dependents[cause.id]?.push(value);
    else this.dependents[cause.id] = [value];
  }

  private reach(fn: Func): void {
    if (this.called.has(fn)) return;
    this.called.add(fn);
    walk(fn.body, (inst) => {
      if (this.mustStay(inst)) this.mark(inst);
      if (isJump(inst) || inst.op === Op.loop) {
        const receivers = inst.op === Op.loop ? inst.regions[0].params : receiversOf(inst);
        for (let i = 0; i < receivers.length; i++) this.markWith(receivers[i], inst.args[i]);
        if (inst.op !== Op.loop) this.markWith(inst.target, inst);
      } else if (inst.op === Op.store && isInternal(rootOf(inst.args[0]))) this.markWith(rootOf(inst.args[0]), inst);
      else if (inst.op === Op.call ? this.effectful.has(inst.callee) : hasSideEffect(inst)) this.mark(inst);
    });
  }
}

function hasSideEffect(inst: Inst): boolean {
  return inst.op === Op.return || (effectsOf(inst) & Effect.writes) !== 0;
}

function sweep(module: Module, region: Region, isLive: (value: Inst) => boolean): void {
  const keepLive = (sender: Inst, receivers: readonly Inst[]): void => {
    if (!receivers.every(isLive)) sender.args = sender.args.filter((_, i) => isLive(receivers[i]));
  };
  for (let inst = region.first; inst; ) {
    const next: Inst | null = inst.next;
    if (!isLive(inst) && next) inst.remove();
    else if (isJump(inst)) keepLive(inst, receiversOf(inst));
    else if (inst.op === Op.construct) {
      const { args } = inst;
      for (let i = 0; i < args.length; i++)
        if (args[i].op !== Op.constant && !isLive(args[i])) args[i] = module.undef(args[i].type);
    } else if (inst.regions.length > 0) {
      if (inst.op === Op.loop) keepLive(inst, inst.regions[0].params);
      for (const nested of inst.regions) sweep(module, nested, isLive);
      for (const nested of inst.regions) if (!nested.params.every(isLive)) nested.params = nested.params.filter(isLive);
      if (!inst.results.every(isLive)) inst.results = inst.results.filter(isLive);
    }
    if (inst.parent) module.opcodes[inst.op] = 1;
    inst = next;
  }
}
