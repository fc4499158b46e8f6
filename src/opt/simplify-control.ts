/** The rewrites of constructs that `simplify` makes as it sweeps. */
import { Builder } from '../ir/builder.js';
import { endOf, hoistRegion, insertRange, startOf, truncateAfter } from '../ir/cursor.js';
import type { Module } from '../ir/module.js';
import { fallsOut, type Inst, NONE } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { resolve } from '../ir/walk.js';

/**
 * Keeps only the arm that a known condition or selector leads to.
 *
 *   if true { A } else { B }   =>   block { A }
 */
export function selectArm(construct: Inst): void {
  if (construct.op !== Op.if && construct.op !== Op.switch) return;
  const selector = construct.args[0];
  if (selector.op !== Op.constant && selector.op !== Op.undef && construct.regions.length > 1) return;
  const value = selector.op === Op.constant ? Number(selector.value) : 0;
  let arm = value ? 0 : 1;
  if (construct.op === Op.switch) {
    arm = construct.cases.findIndex((labels) => labels.includes(value));
    if (arm < 0) arm = construct.cases.findIndex((labels) => labels.includes('default'));
  }
  becomeBlock(construct, arm);
}

function becomeBlock(construct: Inst, region: number): void {
  construct.op = Op.block;
  construct.regions = [construct.regions[region]];
  construct.args = [];
  construct.imm = 0;
  construct.payload = null;
}

/**
 * Replaces a block that nothing exits early with its code. Says whether control reaches what followed it.
 *
 *   %r = block { A; exit %v };  B   =>   A;  B with %v for %r
 */
export function dissolveBlock(block: Inst): boolean {
  const end = block.regions[0].terminator;
  const goesOn = fallsOut(end);
  hoistRegion(block.regions[0]);
  if (goesOn) {
    for (const [i, result] of block.results.entries()) result.forwardTo(end.args[i]);
    end.remove();
    block.remove();
  } else truncateAfter(end);
  return goesOn;
}

/**
 * Forwards each receiver to which all jumps pass the same value, undefined ones aside, and returns the others. This is
 * the removal of trivial phis.
 *
 *   %r = if %c { A; exit %x } else { exit undef }   =>   if %c { A },  with %x for %r
 */
export function removeTrivial(
  receivers: readonly Inst[],
  jumps: readonly Inst[],
  inScope: (value: Inst) => boolean,
): readonly Inst[] {
  if (jumps.length === 0) return NONE;
  for (let i = 0; i < receivers.length; i++) {
    const receiver = receivers[i];
    let only: Inst | undefined = resolve(jumps[0].args[i]);
    for (let j = 1; only && j < jumps.length; j++) {
      const value = resolve(jumps[j].args[i]);
      if (only.op === Op.undef) only = value;
      else if (value !== only && value.op !== Op.undef) only = undefined;
    }
    if (only && !receiver.forward && inScope(only)) receiver.forwardTo(only);
  }
  return dropForwarded(receivers, jumps);
}

function dropForwarded(receivers: readonly Inst[], senders: readonly Inst[]): readonly Inst[] {
  if (!receivers.some((receiver) => receiver.forward)) return receivers;
  for (const sender of senders) sender.args = sender.args.filter((_, i) => !receivers[i].forward);
  return receivers.filter((receiver) => !receiver.forward);
}

/** Forwards each loop parameter that never changes to its first value. Says whether there was one. */
export function removeTrivialLoopParams(loop: Inst): boolean {
  const [body, { terminator: repeat }] = loop.regions;
  const params = body.params;
  for (let i = 0; i < params.length; i++) {
    const next = resolve(repeat.args[i]);
    if (next === params[i] || next === loop.args[i]) params[i].forwardTo(loop.args[i]);
  }
  body.params = dropForwarded(params, [loop, repeat]);
  return body.params !== params;
}

/**
 * Turns a loop that never repeats, such as `do { … } while (false)`, into blocks.
 *
 *   loop { A; continue } continuing { B; exit }   =>   block { block { A; exit }; B; exit }
 */
export function unloop(module: Module, loop: Inst, continues: readonly Inst[]): void {
  const [body, continuing] = loop.regions;
  for (const [i, param] of body.params.entries()) param.forwardTo(loop.args[i]);
  body.params = NONE;
  becomeBlock(loop, continues.length > 0 ? 1 : 0);
  if (continues.length === 0) return;
  const inner = new Builder(module, startOf(continuing)).open(Op.block, [], 1);
  insertRange(body, endOf(inner.regions[0]));
  for (const param of continuing.params) param.forwardTo(module.addResult(inner, param.type));
  continuing.params = NONE;
  for (const jump of continues) {
    jump.op = Op.exit;
    jump.payload = inner;
  }
}
