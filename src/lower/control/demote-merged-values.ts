/**
 * Demotes results and loop parameters to variables where `legalize-exits` could not keep them: in each outermost
 * construct that contains an unstructured jump. All other code stays in SSA form.
 *
 *   %r = block { if %c { exit ^block %a };  exit ^block %b }
 *   =>   %v = var;  block { if %c { store %v, %a;  exit ^block };  store %v, %b;  exit ^block };  %r = load %v
 */

import { endsInTest, isUnstructured } from '../../analysis/structured-jumps.js';
import { Builder } from '../../ir/builder.js';
import { mustGet } from '../../ir/collections.js';
import { after, startOf } from '../../ir/cursor.js';
import type { Module } from '../../ir/module.js';
import { type Inst, isJump, NONE, receiversOf } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { resolveAll, resolveOperands, someInst } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';

export function demoteMergedValues(module: Module): boolean {
  const start = module.idBound;
  const demoter = new Demoter(module);
  for (const { body } of module.functions) {
    const constructs: Inst[] = [];
    for (let inst = body.first; inst; inst = inst.next) {
      if (isUnstructured(inst) || inst.regions.some((region) => someInst(region, isUnstructured)))
        constructs.push(inst);
    }
    for (const construct of constructs) demoter.construct(construct);
    if (constructs.length > 0) resolveAll(body);
  }
  return module.idBound > start;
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
      const first = region.head;
      // The continuing region cannot see what the body has loaded, so it loads the loop's parameters again.
      this.receive(region === regions[0] ? carried : [...carried, ...region.params], builder.at(first));
      this.region(first);
    }
    if (construct.op === Op.loop) {
      // Resetting these variables keeps their values from being carried into the next iteration when they are promoted.
      builder.moveTo(startOf(regions[0]));
      for (const value of [...results, ...regions[1].params])
        builder.store(mustGet(this.variables, value), this.module.undef(value.type));
    }
    this.receive(results, builder.at(construct).moveTo(after(construct)));
    construct.results = NONE;
    for (const region of regions) region.params = NONE;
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
    for (const [i, value] of sender.args.entries())
      this.builder.at(before).store(mustGet(this.variables, receivers[i]), value);
    sender.args = [];
  }

  private receive(receivers: readonly Inst[], builder: Builder): void {
    for (const receiver of receivers) receiver.forward = builder.load(mustGet(this.variables, receiver));
  }
}

/** Finds the test that ends a continuing region, if the jump is in or after it. Stores go before it to keep it last. */
function closingTest({ op, target, parent, prev }: Inst): Inst | undefined {
  if (op === Op.continue || target.op !== Op.loop) return undefined;
  const test = target.regions[1].terminator.prev;
  const isBare = test?.op === Op.if && test.regions.every((arm) => arm.first === arm.last);
  return isBare && (parent?.owner === test || prev === test) && endsInTest(target) ? test : undefined;
}

export const DEMOTE_MERGED_VALUES: Pass = { name: 'demote-merged-values', run: demoteMergedValues };
