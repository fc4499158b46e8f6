/** Changes what a variable is while it stays the same variable, so that its uses need not be found. */

import type { Decorations } from '../../ir/interface.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { pointerTo, type Space, type Type } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import { inlineCalls } from '../../opt/inline-functions.js';
import type { Reporter } from '../../pass/pass.js';

/** After a change of space, `retypePaths` must follow. */
export function retype(pointer: Inst, space: Space, pointee: Type = pointer.pointee): void {
  pointer.type = pointerTo(space, pointee);
}

/** Sets decorations, and returns whether any had another value. */
export function redecorate({ decorations }: Variable, changes: Decorations): boolean {
  const differs = (Object.keys(changes) as (keyof Decorations)[]).some((key) => decorations[key] !== changes[key]);
  if (differs) Object.assign(decorations, changes);
  return differs;
}

/** Brings every access path into the space of its root. */
export function retypePaths(module: Module): void {
  if (!module.mayHave(Op.access)) return;
  walkModule(module, (inst) => {
    if (inst.op === Op.access && inst.space !== inst.args[0].space) retype(inst, inst.args[0].space);
  });
}

/** Inlines the functions that take a parameter of such a type, so that each use of one shows which variable it is. */
export function inlineTaking(module: Module, report: Reporter, test: (type: Type) => boolean): void {
  if (module.functions.length === 1) return;
  const callees = new Set(module.functions.filter((fn) => fn.params.some((param) => test(param.type))));
  if (callees.size > 0) inlineCalls(module, (callee) => callees.has(callee), report);
}

export function pointsInto(...spaces: Space[]): (type: Type) => boolean {
  return (type) => type.kind === 'pointer' && spaces.includes(type.space);
}
