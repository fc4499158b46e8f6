/**
 * Legalizes exits for a target that keeps results and loop parameters, as SPIR-V does in phis.
 *
 *   %r = block { if %c { exit ^block %a };  B;  exit ^block %b }   =>   %r = if %c { exit %a } else { B;  exit %b }
 *
 * `legalize-exits` wants jumps without values. So in each outermost construct that has an illegal jump, and in no other,
 * values go through variables, which are promoted again afterwards. The clean-up only removes values: `simplify` would
 * change the shape of the code again.
 */
import { Builder } from '../../ir/builder.js';
import { after, startOf } from '../../ir/cursor.js';
import type { Module } from '../../ir/module.js';
import { enclosing, fallsOut, type Inst, isJump, NONE, type Region, receiversOf } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { I32 } from '../../ir/types.js';
import { resolveAll, resolveOperands, someInst } from '../../ir/walk.js';
import { eliminateDeadCode } from '../../opt/eliminate-dead-code.js';
import { promoteVariables } from '../../opt/promote-variables.js';
import { removeTrivial, removeTrivialLoopParams } from '../../opt/simplify-control.js';
import type { Pass } from '../../pass/pass.js';
import type { Context } from '../../target/context.js';
import { endsInTest, legalizeExits } from './legalize-exits.js';

export function legalizeMergedExits(module: Module, context: Context): void {
  const illegal: Inst[] = [];
  for (const fn of module.functions) {
    for (let inst = fn.body.first; inst; inst = inst.next) {
      if (isIllegal(inst) || inst.regions.some((region) => someInst(region, isIllegal))) illegal.push(inst);
    }
  }
  if (illegal.length === 0) return;
  const demoter = new Demoter(module);
  for (const construct of illegal) demoter.construct(construct);
  for (const fn of module.functions) resolveAll(fn.body);
  legalizeExits(module);
  if (!context.optimize) return;
  promoteVariables(module);
  for (const fn of module.functions) {
    new Pruner(module).region(fn.body);
    resolveAll(fn.body);
  }
  eliminateDeadCode(module, context);
}

/** Whether `legalize-exits` would change it, or for its sake anything that has values. */
function isIllegal(inst: Inst): boolean {
  if (inst.op === Op.block) return true;
  if (inst.op === Op.loop) {
    const leaves = (jump: Inst): boolean => jump.op === Op.exit && jump.target === inst;
    return !endsInTest(inst) || (inst.results.length > 0 && !inst.regions.some((region) => someInst(region, leaves)));
  }
  if (!isJump(inst) || fallsOut(inst)) return false;
  let outer = enclosing(inst) as Inst;
  while (outer.op === Op.if || (outer.op === Op.switch && inst.op === Op.continue)) {
    if (outer === inst.target) return true;
    outer = enclosing(outer) as Inst;
  }
  return outer !== inst.target;
}

/** Gives each result and parameter a variable: jumps store to it, and it is loaded where they land. */
class Demoter {
  private readonly builder: Builder;
  private readonly variables = new Map<Inst, Inst>();

  constructor(private readonly module: Module) {
    this.builder = new Builder(module);
  }

  construct(construct: Inst): void {
    const { builder } = this;
    const { regions, results } = construct;
    const carried = regions[0].params;
    for (const receiver of [...results, ...regions.flatMap((region) => region.params)]) {
      const variable = builder.at(construct).variable(receiver.type, receiver.name);
      variable.flags = receiver.flags;
      this.variables.set(receiver, variable);
    }
    resolveOperands(construct);
    if (construct.op === Op.loop) this.send(construct, carried, construct);
    for (const region of regions) {
      const first = region.first as Inst;
      // The continuing region cannot see what the body has loaded, so it loads the loop's parameters again.
      this.receive(region === regions[0] ? carried : [...carried, ...region.params], builder.at(first));
      this.region(first);
    }
    if (construct.op === Op.loop) {
      // What only leaves an iteration would otherwise be carried into the next.
      builder.moveTo(startOf(regions[0]));
      for (const value of [...results, ...regions[1].params])
        builder.store(this.variableOf(value), this.module.undef(value.type));
    }
    this.receive(results, builder.at(construct).moveTo(after(construct)));
    construct.results = NONE;
    for (const region of regions) region.params = NONE;
  }

  private variableOf(receiver: Inst): Inst {
    return this.variables.get(receiver) as Inst;
  }

  private region(first: Inst): void {
    for (let inst: Inst | null = first; inst; ) {
      const next: Inst | null = inst.next;
      resolveOperands(inst);
      if (inst.regions.length > 0) this.construct(inst);
      else if (isJump(inst)) this.send(inst, receiversOf(inst), closingTest(inst) ?? inst);
      inst = next;
    }
  }

  private send(sender: Inst, receivers: readonly Inst[], before: Inst): void {
    for (const [i, value] of sender.args.entries()) this.builder.at(before).store(this.variableOf(receivers[i]), value);
    sender.args = [];
  }

  private receive(receivers: readonly Inst[], builder: Builder): void {
    for (const receiver of receivers) receiver.forward = builder.load(this.variableOf(receiver));
  }
}

/** The test at the end of a continuing region, if the jump is in it or after it. Stores go before, to keep it last. */
function closingTest({ op, target, parent, prev }: Inst): Inst | undefined {
  if (op === Op.continue || target.op !== Op.loop) return undefined;
  const test = target.regions[1].terminator.prev;
  const isBare = test?.op === Op.if && test.regions.every((arm) => arm.first === arm.last);
  return isBare && (parent?.owner === test || prev === test) && endsInTest(target) ? test : undefined;
}

/** Removes the results and parameters that promotion made in vain, and makes a loop that never repeats a `switch`. */
class Pruner {
  private readonly scopes = new Set<Region>();
  /** By the construct whose results, or the region whose parameters, they feed. */
  private readonly jumps = new Map<Inst | Region, Inst[]>();

  constructor(private readonly module: Module) {}

  region(region: Region): void {
    this.scopes.add(region);
    for (let inst = region.first; inst; inst = inst.next) {
      if (inst.op === Op.loop) this.loop(inst);
      else if (inst.op === Op.exit || inst.op === Op.continue) {
        const destination = inst.op === Op.exit ? inst.target : inst.target.regions[1];
        const known = this.jumps.get(destination);
        if (known) known.push(inst);
        else this.jumps.set(destination, [inst]);
      } else for (const nested of inst.regions) this.region(nested);
      const exits = inst.results.length > 0 && this.jumps.get(inst);
      if (exits) inst.results = removeTrivial(inst.results, exits, (value) => this.inScope(value));
    }
    this.scopes.delete(region);
  }

  private loop(loop: Inst): void {
    const [body, continuing] = loop.regions;
    this.region(body);
    const continues = this.jumps.get(continuing);
    if (continues) {
      const visible = (value: Inst): boolean => this.inScope(value) || (value.op === Op.param && value.parent === body);
      continuing.params = removeTrivial(continuing.params, continues, visible);
      this.region(continuing);
      removeTrivialLoopParams(loop);
      return;
    }
    for (const [i, param] of body.params.entries()) param.forwardTo(loop.args[i]);
    body.params = NONE;
    loop.op = Op.switch;
    loop.args = [this.module.number(I32, 0)];
    loop.regions = [body];
    loop.payload = [['default']];
  }

  private inScope({ parent }: Inst): boolean {
    return !parent || this.scopes.has(parent);
  }
}

export const LEGALIZE_MERGED_EXITS: Pass<Context> = { name: 'legalize-merged-exits', run: legalizeMergedExits };
