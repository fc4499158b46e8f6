/**
 * Replaces calls with the callee's body, callees first, and drops the functions that nothing calls any more.
 *
 *   %r = call @f %a   =>   %r = block { …the body of @f, each `return %v` now an `exit %v`… }
 *
 * The callee's `var`s come along, so they start afresh on every call. Where its only return is its last instruction
 * there is no need for the block. A body is moved to its last call, and copied to the others.
 */

import { Builder } from '../ir/builder.js';
import { Cloner } from '../ir/clone.js';
import { mustGet } from '../ir/collections.js';
import { before, endOf, insertRange } from '../ir/cursor.js';
import type { Module } from '../ir/module.js';
import { depthOf, type Func, type Inst, isIntrinsic, type Region } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { hasTrait } from '../ir/opcodes/table.js';
import { Trait } from '../ir/opcodes/traits.js';
import { VOID } from '../ir/types.js';
import { calleesFirst, callsIn, countUses, findIn, resolveAll } from '../ir/walk.js';
import type { Pass, Reporter } from '../pass/pass.js';
import { LIMITS } from '../source/limits.js';
import type { Costs } from './costs.js';

/**
 * A function with at most this many operations, and no control flow, is tiny, and is inlined even if it has several
 * callers.
 */
const TINY = 4;
/** The most operations that all the copies of a tiny function may add to the calls that they replace. */
const MAX_TINY_GROWTH = 12;
/** Optional inlining stops at this nesting depth, which is well within what targets allow. */
const MAX_OPTIONAL_DEPTH = 24;

/** Measures of a function, kept up to date as others are inlined into it. */
interface Summary {
  /**
   * The number of remaining calls to the function. An entry point or export counts one more, so its body is never
   * moved.
   */
  calls: number;
  size: number;
  /** The function's size without the instructions that the optimizer is about to remove. */
  operations: number;
  depth: number;
  returns: Inst[];
  /** The calls that the function contained before inlining. */
  sites: Inst[];
  /** The calls in the function whose callees' bodies have yet to be moved in. */
  pending: Inst[];
}

type Policy = (call: Inst, callee: Summary, growth: number) => boolean;

export interface InlineOptions {
  /** `auto` inlines the functions that are tiny, or called once and not large, and `all` every one, up to a limit of growth. */
  readonly inline: 'auto' | 'all';
  readonly costs: Costs;
  readonly minify?: boolean;
}

export function inlineFunctions(module: Module, { inline, costs, minify }: InlineOptions): boolean {
  const { inlineGrowth = -1, largestInlined = Infinity } = costs;
  return run(module, (call, { calls, operations, depth }, growth) => {
    if (call.args.some((arg) => isIntrinsic(arg, 'narrowBuffer'))) return false;
    const nesting = depth + depthOf(call);
    if (inline === 'all' || operations * (calls - 1) <= inlineGrowth)
      return growth <= LIMITS.inlineGrowth && nesting <= LIMITS.nesting;
    const isTiny = depth === 0 && operations <= TINY && (operations - 1) * calls <= MAX_TINY_GROWTH;
    const isLarge = operations > largestInlined && !minify;
    const worthwhile = (calls === 1 && !isLarge) || (isTiny && growth <= LIMITS.inlineGrowth);
    return worthwhile && !call.callee.isRoutine && (depth === 0 || nesting <= MAX_OPTIONAL_DEPTH);
  });
}

/** Inlines the functions that a target cannot call. Exceeding the limits is an error if `report` is given. */
export function inlineCalls(module: Module, shouldInline: (callee: Func) => boolean, report?: Reporter): boolean {
  return run(module, (call, { depth }, growth) => {
    if (!shouldInline(call.callee)) return false;
    if (growth > LIMITS.inlineGrowth || depth + depthOf(call) > 2 * LIMITS.nesting) {
      const limit = `${LIMITS.inlineGrowth} instructions or ${2 * LIMITS.nesting} levels of nesting`;
      report?.diagnostics.fatal(
        call.span,
        `'${call.callee.name}' must be inlined, which exceeds the limit of ${limit}`,
      );
    }
    return true;
  });
}

function run(module: Module, policy: Policy): boolean {
  const { functions } = module;
  if (functions.length === 1) return false;
  const summaries = new Map(functions.map((fn) => [fn, summarize(fn)]));
  const summaryOf = (fn: Func): Summary => mustGet(summaries, fn);
  const order = calleesFirst(module.roots, (fn) => summaryOf(fn).sites);
  for (const fn of module.roots) summaryOf(fn).calls++;
  for (const fn of order) for (const call of summaryOf(fn).sites) summaryOf(call.callee).calls++;

  const builder = new Builder(module);
  /**
   * Moves in the bodies of a function's pending callees, outermost first, so that each body in a chain moves only once.
   */
  const movePending = (fn: Func): void => {
    const work = summaryOf(fn).pending;
    for (let call = work.pop(); call; call = work.pop()) {
      const callee = summaryOf(call.callee);
      const block = builder.at(call).open(Op.block, [], 1);
      finish(module, call, block, moveBody(call, block, callee));
      for (const inner of callee.pending) work.push(inner);
    }
  };
  let growth = 0;
  const changed = new Set<Func>();
  for (const fn of order) {
    const caller = summaryOf(fn);
    for (const call of caller.sites) {
      const callee = summaryOf(call.callee);
      const added = callee.calls > 1 ? callee.size : 0;
      if (!policy(call, callee, growth + added)) continue;
      growth += added;
      changed.add(fn);
      caller.size += callee.size;
      caller.operations += callee.operations - 1;
      caller.depth = Math.max(caller.depth, depthOf(call) + callee.depth + (callee.returns.length > 1 ? 1 : 0));
      inheritNames(call, callee);
      if (--callee.calls === 0) caller.pending.push(call);
      else {
        movePending(call.callee);
        const block = builder.at(call).open(Op.block, [], 1);
        finish(module, call, block, copyBody(module, call, block, summaryOf));
      }
    }
  }
  module.functions = order.filter((fn) => summaryOf(fn).calls > 0);
  for (const fn of module.functions) {
    movePending(fn);
    if (changed.has(fn)) resolveAll(fn.body);
  }
  return changed.size > 0 || functions.some((fn, i) => fn !== module.functions[i]);
}

function summarize(fn: Func): Summary {
  const summary: Summary = { calls: 0, size: 0, operations: 0, depth: 0, returns: [], sites: [], pending: [] };
  measure(fn.body, 0, summary);
  return summary;
}

function measure(region: Region, depth: number, summary: Summary): void {
  summary.depth = Math.max(summary.depth, depth);
  for (let inst = region.first; inst; inst = inst.next) {
    const { op, regions } = inst;
    summary.size++;
    if (op === Op.call) summary.sites.push(inst);
    if (op === Op.return) summary.returns.push(inst);
    else if (regions.length > 0) for (let i = 0; i < regions.length; i++) measure(regions[i], depth + 1, summary);
    else if (!hasTrait(op, Trait.variable) && op !== Op.swizzle && op !== Op.splat) summary.operations++;
  }
}

/**
 * Names unnamed arguments after the callee's parameters, and an unnamed result after the callee. The operand of a
 * function of one operation needs no name: `luma(texel(uv))` reads better as `texel(uv).g` than as two statements.
 */
function inheritNames(call: Inst, { size }: Summary): void {
  const { args, callee } = call;
  const isOneOperation = size <= 2;
  if (isOneOperation) countUses(callee);
  for (let i = 0; i < args.length; i++) {
    const isComputed = args[i].op !== Op.call && !hasTrait(args[i].op, Trait.leaf | Trait.memory | Trait.regroup);
    if (isComputed && !(isOneOperation && callee.params[i].uses === 1)) args[i].suggestName(callee.params[i].name, 0);
  }
  call.name ||= `${callee.name}_result`;
}

function moveBody(call: Inst, block: Inst, callee: Summary): Inst[] {
  const { params } = call.callee;
  for (let i = 0; i < params.length; i++) params[i].forward = call.args[i];
  insertRange(call.callee.body, endOf(block.regions[0]));
  return callee.returns;
}

function copyBody(module: Module, call: Inst, block: Inst, summaryOf: (fn: Func) => Summary): Inst[] {
  const cloner = new Cloner(module);
  const { params } = call.callee;
  for (let i = 0; i < params.length; i++) cloner.map(params[i], call.args[i]);
  cloner.copyInto(call.callee.body, endOf(block.regions[0]));
  for (const { callee } of callsIn(block.regions[0])) summaryOf(callee).calls++;
  return findIn(block.regions[0], Op.return);
}

/** Turns the returns into exits from the block, or removes the block if the only return comes last. */
function finish(module: Module, call: Inst, block: Inst, returns: readonly Inst[]): void {
  const body = block.regions[0];
  if (returns.length === 1 && returns[0] === body.last) {
    if (call.type !== VOID) call.forwardTo(returns[0].args[0]);
    returns[0].remove();
    insertRange(body, before(block));
    block.remove();
  } else {
    block.name = call.callee.name;
    if (call.type !== VOID) call.forwardTo(module.addResult(block, call.type));
    for (const inst of returns) {
      inst.op = Op.exit;
      inst.payload = block;
    }
  }
  call.remove();
}

export const INLINE_FUNCTIONS: Pass<InlineOptions> = { name: 'inline-functions', run: inlineFunctions };

export const INLINE_ALL_CALLS: Pass = {
  name: 'inline-all-calls',
  run: (module, _, report) => inlineCalls(module, () => true, report),
};
