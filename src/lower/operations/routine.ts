/** Routines are the functions that long lowerings add to a module, so that their code appears only once. */

import type { Builder } from '../../ir/builder.js';
import { endOf } from '../../ir/cursor.js';
import type { Module } from '../../ir/module.js';
import type { Func, Inst } from '../../ir/nodes.js';
import { typeName } from '../../ir/type-name.js';
import { VOID } from '../../ir/types.js';

const routines = new WeakMap<Module, Map<string, Func>>();

/**
 * Emits a call to a routine. `body` builds the routine the first time that a module needs it with these operand types.
 * `args` are keyed by the names of the parameters.
 */
export function callRoutine(
  builder: Builder,
  name: string,
  args: Record<string, Inst>,
  body: (...params: Inst[]) => Inst,
): Inst {
  const { module, cursor } = builder;
  const known = routines.get(module) ?? new Map<string, Func>();
  routines.set(module, known);
  const key = [name, builder.flags, ...Object.values(args).map((arg) => typeName(arg.type))].join();
  let fn = known.get(key);
  // The routine may have been inlined and removed. Routines come last in the list, so this search is short.
  if (!fn || module.functions.lastIndexOf(fn) < 0) {
    const routine = module.addFunction(name, VOID, builder.span);
    const params = Object.entries(args).map(([param, { type }]) => module.addParam(routine.body, type, param));
    builder.moveTo(endOf(routine.body));
    const result = body(...params);
    builder.return(result);
    builder.moveTo(cursor);
    routine.returnType = result.type;
    routine.isRoutine = true;
    fn = routine;
    known.set(key, fn);
  }
  return builder.call(fn, Object.values(args));
}
