/** Builds the functions that the option `exports` names, and sees that the globals are initialized before they run. */
import { endOf } from '../../../ir/cursor.js';
import type { Func } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { BOOL, VOID } from '../../../ir/types.js';
import type { FunctionDefinition } from '../tree/tree.js';
import type { Emitter } from './emitter.js';
import { emitStatements } from './statements.js';

/**
 * Builds a function that runs the initializers of globals that are not constant, the first time that it is called. Any
 * export may be the first to run, and none may reset what an earlier call has stored.
 */
export function emitInitializer(e: Emitter, startups: readonly FunctionDefinition[]): Func {
  const { b, module } = e;
  const isDone = module.addVariable('initialized', 'private', BOOL);
  isDone.initializer = b.bool(false);
  const fn = module.addFunction('initialize', VOID);
  b.moveTo(endOf(fn.body));
  b.if(b.op(Op.not, b.load(isDone.pointer)), () => {
    b.store(isDone.pointer, b.bool(true));
    for (const { body } of startups) emitStatements(e, body);
  });
  b.return();
  return fn;
}

/** Wraps `fn` in a function that calls `initializer` first. `fn` cannot do so itself, since an initializer may call it. */
export function afterInitializer({ b, module }: Emitter, initializer: Func, fn: Func): Func {
  const wrapper = module.addFunction(fn.name, fn.returnType, fn.span);
  wrapper.precision = fn.precision;
  const args = fn.params.map(({ type, name, flags, span }) =>
    Object.assign(module.addParam(wrapper.body, type, name), { flags, span }),
  );
  b.moveTo(endOf(wrapper.body)).span = fn.span;
  b.call(initializer, []);
  const result = b.call(fn, args);
  b.return(fn.returnType === VOID ? undefined : result);
  return wrapper;
}
