/**
 * Inlines the functions whose arguments logical addressing forbids: a pointer to a part of a variable, a pointer into a
 * buffer or the interface, or an image or sampler, which must be loaded where it is used.
 *
 *   call @f (access %a, %i)   =>   the body of @f
 */

import { isSharedBlock } from '../../analysis/alias.js';
import { holdsHandles } from '../../interface/resources.js';
import type { Module } from '../../ir/module.js';
import type { Func, Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { callsIn } from '../../ir/walk.js';
import { inlineCalls } from '../../opt/inline-functions.js';
import type { Pass, Reporter } from '../../pass/pass.js';
import { functionsTaking } from '../inline-required.js';

function canBePassed(arg: Inst): boolean {
  const { op, type } = arg;
  if (holdsHandles(type) || isSharedBlock(arg)) return false;
  return type.kind !== 'pointer' || (op !== Op.access && ['function', 'private', 'workgroup'].includes(type.space));
}

export function inlineResourceArguments(module: Module, _: unknown, report: Reporter): boolean {
  if (functionsTaking(module, (type) => type.kind === 'pointer' || holdsHandles(type)).length === 0) return false;
  const callees = new Set<Func>();
  for (const fn of module.functions) {
    for (const call of callsIn(fn.body)) if (!call.args.every(canBePassed)) callees.add(call.callee);
  }
  // A function may hand the part that it was passed on to its own callees.
  for (const fn of callees) {
    for (const call of callsIn(fn.body)) if (call.args.some(isPointerParameter)) callees.add(call.callee);
  }
  return callees.size > 0 && inlineCalls(module, (callee) => callees.has(callee), report);
}

function isPointerParameter({ op, type }: Inst): boolean {
  return op === Op.param && type.kind === 'pointer';
}

export const INLINE_RESOURCE_ARGUMENTS: Pass = {
  name: 'inline-resource-arguments',
  run: inlineResourceArguments,
};
