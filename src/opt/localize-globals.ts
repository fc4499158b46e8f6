/**
 * Takes private globals out of module scope, where promotion cannot reach them.
 *
 *   global @g: private f32 = 1.0, used by the entry alone   =>   %g = var;  store %g, 1.0
 *   global @k: private f32 = 2.0, never written;  load @k   =>   2.0
 *
 * Only the entry can adopt a global: any other function may run twice, and must find what it left there.
 */
import { Builder } from '../ir/builder.js';
import { startOf } from '../ir/cursor.js';
import type { Module } from '../ir/module.js';
import { type Inst, indicesOf, rootOf } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { pointerTo } from '../ir/types.js';
import { walkModule } from '../ir/walk.js';
import type { Pass } from '../pass/pass.js';

interface Usage {
  inCallee: boolean;
  written: boolean;
  /** A pointer into it is passed to a call, whose parameter says `private`. */
  passed: boolean;
}

export function localizeGlobals(module: Module): boolean {
  const usages = new Map<Inst, Usage>();
  for (const { space, pointer } of module.variables) {
    if (space === 'private') usages.set(pointer, { inCallee: false, written: false, passed: false });
  }
  if (usages.size === 0) return false;

  const loads: Inst[] = [];
  walkModule(module, (inst, fn) => {
    for (let i = 0; i < inst.args.length; i++) {
      const arg = inst.args[i];
      const usage = arg.type.kind === 'pointer' && arg.space === 'private' ? usages.get(rootOf(arg)) : undefined;
      if (!usage) continue;
      usage.inCallee ||= fn !== module.entry;
      usage.passed ||= inst.op === Op.call;
      if (inst.op === Op.load) loads.push(inst);
      else if (inst.op !== Op.access) usage.written = true;
    }
  });

  const builder = new Builder(module);
  const firstNew = module.idBound;
  for (const load of loads) {
    const root = rootOf(load.args[0]);
    const { initializer } = root.variable;
    if (!initializer || usages.get(root)?.written) continue;
    initializer.name ||= root.name;
    builder.at(load);
    load.replaceWith(indicesOf(load.args[0]).reduce((value, index) => builder.extract(value, index), initializer));
  }

  builder.moveTo(startOf(module.entry.body));
  for (const [pointer, { inCallee, passed }] of usages) {
    if (inCallee || passed) continue;
    builder.span = pointer.span;
    builder.flags = pointer.flags;
    pointer.forward = builder.variable(pointer.pointee, pointer.name);
    if (pointer.variable.initializer) builder.store(pointer.forward, pointer.variable.initializer);
  }
  module.variables = module.variables.filter((variable) => !variable.pointer.forward);

  if (module.idBound === firstNew && loads.every(({ parent }) => parent)) return false;
  walkModule(module, (inst) => {
    if (inst.op === Op.access && inst.space !== inst.args[0].space) inst.type = pointerTo('function', inst.pointee);
  });
  return true;
}

export const LOCALIZE_GLOBALS: Pass = { name: 'localize-globals', run: localizeGlobals };
