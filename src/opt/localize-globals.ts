/**
 * Turns private globals into locals or constants, so that `promote-variables` can reach them.
 *
 *   global @g: private f32 = 1.0, used by one entry alone   =>   %g = var;  store %g, 1.0
 *   global @k: private f32 = 2.0, never written;  load @k   =>   2.0
 *
 * Only an entry point can adopt a global: any other function, an export too, may run twice, and the global must keep
 * its value between calls. A global that several entry points use waits until one of them is selected.
 */
import { Builder } from '../ir/builder.js';
import { startOf } from '../ir/cursor.js';
import type { Module } from '../ir/module.js';
import { type Func, type Inst, indicesOf, rootOf } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { pointerTo } from '../ir/types.js';
import { resolveAll, resolveOperands, walkModule } from '../ir/walk.js';
import type { Pass } from '../pass/pass.js';

interface Usage {
  /** The last function found to use the global. */
  user?: Func;
  /** More than one function uses the global. */
  shared: boolean;
  written: boolean;
  /** A pointer into the global is passed to a call or an intrinsic, whose signature says `private`. */
  passed: boolean;
}

export function localizeGlobals(module: Module): boolean {
  const usages = new Map<Inst, Usage>();
  for (const { space, pointer } of module.variables) {
    if (space === 'private') usages.set(pointer, { shared: false, written: false, passed: false });
  }
  if (usages.size === 0) return false;

  /** The instructions that have a pointer into a private global as an operand. */
  const users: Inst[] = [];
  walkModule(module, (inst, fn) => {
    for (let i = 0; i < inst.args.length; i++) {
      const arg = inst.args[i];
      const usage = arg.type.kind === 'pointer' && arg.space === 'private' ? usages.get(rootOf(arg)) : undefined;
      if (!usage) continue;
      usage.shared ||= fn !== (usage.user ?? fn);
      usage.user = fn;
      usage.passed ||= inst.op === Op.call || inst.op === Op.intrinsic;
      usage.written ||= inst.op !== Op.load && inst.op !== Op.access;
      users.push(inst);
    }
  });

  const builder = new Builder(module);
  const firstNew = module.idBound;
  let hasFolded = false;
  for (const load of users) {
    if (load.op !== Op.load) continue;
    const root = rootOf(load.args[0]);
    const { initializer } = root.variable;
    if (!initializer || usages.get(root)?.written) continue;
    initializer.name ||= root.name;
    builder.at(load);
    load.replaceWith(indicesOf(load.args[0]).reduce((value, index) => builder.extract(value, index), initializer));
    hasFolded = true;
  }

  for (const { fn } of module.entryPoints) {
    builder.moveTo(startOf(fn.body));
    for (const [pointer, { user = fn, shared, passed }] of usages) {
      if (user !== fn || shared || passed || pointer.forward) continue;
      builder.span = pointer.span;
      builder.flags = pointer.flags;
      pointer.forward = builder.variable(pointer.pointee, pointer.name);
      if (pointer.variable.initializer) builder.store(pointer.forward, pointer.variable.initializer);
    }
  }
  module.variables = module.variables.filter((variable) => !variable.pointer.forward);

  if (hasFolded) for (const { body } of module.functions) resolveAll(body);
  for (const user of users) {
    resolveOperands(user);
    if (user.op === Op.access && user.space !== user.args[0].space) user.type = pointerTo('function', user.pointee);
  }
  return hasFolded || module.idBound > firstNew;
}

export const LOCALIZE_GLOBALS: Pass = { name: 'localize-globals', run: localizeGlobals };
