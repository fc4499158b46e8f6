import type { Builder } from '../../ir/builder.js';
import { endOf } from '../../ir/cursor.js';
import type { Module } from '../../ir/module.js';
import type { Func, Inst } from '../../ir/nodes.js';
import { typeName } from '../../ir/type-name.js';
import { VOID } from '../../ir/types.js';

const routines = new WeakMap<Module, Map<string, Func>>();

/**
 * Calls a function that stands for a long lowering, so that its code is there once. `body` builds it the first time
 * that a module asks for it with these types. `args` are keyed by the names of the parameters.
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
  // It may have been inlined and dropped. Routines stand last, so this search is short.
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
