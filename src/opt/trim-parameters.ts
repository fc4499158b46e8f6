/**
 * Dead argument elimination: removes the parameters that are unused or always the same constant, and unused results.
 *
 *   @f(%unused, %k, %p: ptr) { load %p … };  call @f %a, 2.0, %v   =>   @f(%p) { %p … with 2.0 for %k };  call @f (load %v)
 *
 * A pointer that is only read becomes a value: some producers pass every argument so. Exports keep their signatures.
 */

import { Builder } from '../ir/builder.js';
import { mustGet } from '../ir/collections.js';
import type { Module } from '../ir/module.js';
import { type Func, type Inst, indicesOf, rootOf } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { containsType, isHandle } from '../ir/type-queries.js';
import { RAY_QUERY, VOID } from '../ir/types.js';
import { calleesFirst, callsIn, countUses, resolveAll, walk } from '../ir/walk.js';
import type { Pass } from '../pass/pass.js';

export function trimParameters(module: Module): boolean {
  if (module.functions.length === 1) return false;
  const within = new Map(module.functions.map((fn) => [fn, callsIn(fn.body)]));
  const callsOf = (fn: Func): Inst[] => mustGet(within, fn);
  const calls = new Map(calleesFirst(module.roots, callsOf).map((fn): [Func, Inst[]] => [fn, []]));
  for (const fn of calls.keys()) {
    countUses(fn);
    for (const call of callsOf(fn)) calls.get(call.callee)?.push(call);
  }
  const b = new Builder(module);
  const fixed = new Set(module.roots);
  let changed = false;
  for (const [fn, sites] of calls) {
    if (fixed.has(fn) || fn.isRoutine) continue;
    changed = [passByValue(b, fn, sites), dropParameters(fn, sites), dropResult(fn, sites)].includes(true) || changed;
  }
  return changed;
}

function dropParameters(fn: Func, sites: readonly Inst[]): boolean {
  const isNeeded = fn.params.map((param, i) => {
    const first = sites[0].args[i];
    if (first.op === Op.constant && sites.every(({ args }) => args[i] === first)) param.forward = first;
    return param.uses > 0 && !param.forward;
  });
  if (!isNeeded.includes(false)) return false;
  resolveAll(fn.body);
  fn.body.params = fn.params.filter((_, i) => isNeeded[i]);
  for (const call of sites) {
    for (const [i, arg] of call.args.entries()) if (!isNeeded[i]) arg.uses--;
    call.args = call.args.filter((_, i) => isNeeded[i]);
  }
  return true;
}

function passByValue(b: Builder, fn: Func, sites: readonly Inst[]): boolean {
  const isSmall = ({ pointee }: Inst): boolean =>
    !containsType(pointee, (part) => part.kind === 'array' || part === RAY_QUERY || isHandle(part));
  const readOnly = new Set(
    fn.params.filter((param) => param.type.kind === 'pointer' && param.space === 'function' && isSmall(param)),
  );
  if (readOnly.size === 0) return false;
  const uses: Inst[] = [];
  walk(fn.body, (inst) => {
    if (inst.op === Op.load || inst.op === Op.access) uses.push(inst);
    else for (const arg of inst.args) if (arg.type.kind === 'pointer') readOnly.delete(rootOf(arg));
  });
  const paths = uses.filter(({ args }) => readOnly.has(rootOf(args[0])));
  for (const [i, param] of fn.params.entries()) {
    if (!readOnly.has(param)) continue;
    param.type = param.pointee;
    for (const call of sites) call.args[i] = b.at(call).load(call.args[i]);
  }
  for (const inst of paths) {
    const [pointer] = inst.args;
    b.at(inst);
    if (inst.op === Op.load)
      inst.forwardTo(indicesOf(pointer).reduce((value, index) => b.extract(value, index), rootOf(pointer)));
    inst.remove();
  }
  resolveAll(fn.body);
  return readOnly.size > 0;
}

function dropResult(fn: Func, sites: readonly Inst[]): boolean {
  if (fn.returnType === VOID || sites.some(({ uses }) => uses !== 0)) return false;
  fn.returnType = VOID;
  for (const call of sites) {
    call.type = VOID;
    call.name = '';
    call.variableId = 0;
  }
  walk(fn.body, (inst) => {
    if (inst.op === Op.return) inst.args = [];
  });
  return true;
}

export const TRIM_PARAMETERS: Pass = { name: 'trim-parameters', run: trimParameters };
