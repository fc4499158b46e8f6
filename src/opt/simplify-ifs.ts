/** The rewrites of `if` that `simplify` makes as it sweeps. Each is handed an `if` whose arms have been simplified. */
import { costOf, isSpeculatable } from '../analysis/cost.js';
import type { Builder } from '../ir/builder.js';
import { before, type Cursor, extractRange, insertRange, startOf } from '../ir/cursor.js';
import { fallsOut, type Inst, type Region } from '../ir/nodes.js';
import { Hint, Op } from '../ir/op.js';
import { isScalarOrVector } from '../ir/type-queries.js';
import { BOOL } from '../ir/types.js';
import { resolve } from '../ir/walk.js';

/** Returns the cost of speculating a region up to `end`. It is infinite if that is over budget or unsafe. */
function speculationCost(region: Region, end: Inst, budget: number): number {
  let cost = 0;
  for (let inst = region.head; inst !== end; inst = inst.successor) {
    cost += costOf(inst) || 0.25;
    if (cost > budget || !isSpeculatable(inst)) return Number.POSITIVE_INFINITY;
  }
  return cost;
}

function armCost(arm: Region, budget: number): number {
  return speculationCost(arm, arm.terminator, budget);
}

function hoistUpTo(end: Inst, to: Cursor): void {
  insertRange(extractRange(startOf(end.region), before(end)), to);
}

/**
 * Moves the code out of the arms of an `if` that only computes values, if it costs no more than `budget`. Says whether
 * it did, which leaves the `if` to `makeSelects`.
 *
 *   %r = if %c { %a = neg %x;  exit %a } else { exit %x }   =>   %a = neg %x;  %r = if %c { exit %a } else { exit %x }
 */
export function emptyArms(construct: Inst, budget: number): boolean {
  const { regions, results, imm } = construct;
  if (!fallsOut(regions[0].terminator) || !fallsOut(regions[1].terminator)) return false;
  const most = imm === Hint.keep ? 0 : imm === Hint.expand ? 16 * budget : budget;
  const cost = armCost(regions[0], most) + armCost(regions[1], most);
  if ((cost > 0 && cost + results.length - 1 > most) || !results.every(({ type }) => isScalarOrVector(type)))
    return false;
  for (const arm of regions) hoistUpTo(arm.terminator, before(construct));
  return true;
}

/** `%r = if %c { exit %a } else { exit %b }   =>   %r = select %c, %a, %b` */
export function makeSelects(builder: Builder, construct: Inst): void {
  const [then, otherwise] = construct.regions.map((arm) => arm.terminator.args.map(resolve));
  builder.at(construct);
  for (const [i, result] of construct.results.entries()) {
    builder.flags = result.flags;
    result.forwardTo(builder.op(Op.select, construct.args[0], then[i], otherwise[i]));
  }
  construct.remove();
}

/**
 * Forwards the results that only say which arm was taken.
 *
 *   %r = if %c { A;  exit true } else { B;  exit false }   =>   %r is %c
 */
export function forwardCondition(builder: Builder, construct: Inst, exits: readonly Inst[]): void {
  const { args, results } = construct;
  if (results.length === 0 || exits.length !== 2 || !exits.every(fallsOut)) return;
  for (let i = 0; i < results.length; i++) {
    const a = exits[0].args[i];
    const b = exits[1].args[i];
    if (a.type !== BOOL || a.op !== Op.constant || b.op !== Op.constant || a === b) continue;
    results[i].forwardTo(a.value ? args[0] : builder.at(construct).op(Op.not, args[0]));
  }
}

/**
 * Merges two nested `if`s, if the outer holds only the inner and a little code that computes its condition.
 *
 *   %r = if %a { %s = if %b { X } else { exit %v };  exit %s } else { exit %v }   =>   %r = if (and %a, %b) { X } else { exit %v }
 *
 * Returns the inner `if`, which has replaced the outer. The caller must give it the combined condition.
 */
export function liftInnerIf(outer: Inst, exits: readonly Inst[], budget: number): Inst | undefined {
  const then = outer.regions[0];
  const otherwise = outer.regions[1].head;
  const end = then.terminator;
  const inner = end.prev;
  if (inner?.op !== Op.if || outer.imm || inner.imm || !fallsOut(end) || !fallsOut(otherwise)) return undefined;
  const skip = inner.regions[1].head;
  if (exits.length !== 2 || !fallsOut(skip) || inner.results.length !== end.args.length) return undefined;
  const passesOn = (result: Inst, i: number): boolean => end.args[i] === result && skip.args[i] === otherwise?.args[i];
  if (!inner.results.every(passesOn) || speculationCost(then, inner, budget) > budget) return undefined;
  hoistUpTo(end, before(outer));
  for (const [i, result] of outer.results.entries()) result.forwardTo(inner.results[i]);
  outer.remove();
  return inner;
}
