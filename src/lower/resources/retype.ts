/** Changes what a variable is while it stays the same variable, so that its uses need not be found. */

import type { Decorations } from '../../ir/interface.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { pointerTo, type Space, type Type } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';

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
