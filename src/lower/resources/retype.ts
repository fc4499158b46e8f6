/** Changes the type, address space or decorations of a variable in place, so that its uses need not be found. */

import type { Decorations } from '../../ir/interface.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { pointerTo, type Space, type Type } from '../../ir/types.js';
import { findAll, resolve } from '../../ir/walk.js';

/** Changes a pointer's type. If the address space changes, `retypePaths` must follow. */
export function retype(pointer: Inst, space: Space, pointee: Type = pointer.pointee): void {
  pointer.type = pointerTo(space, pointee);
}

/** Sets decorations, and returns whether any had another value. */
export function redecorate({ decorations }: Variable, changes: Decorations): boolean {
  const differs = (Object.keys(changes) as (keyof Decorations)[]).some((key) => decorations[key] !== changes[key]);
  if (differs) Object.assign(decorations, changes);
  return differs;
}

/** Gives every access path the address space of its root. */
export function retypePaths(module: Module): void {
  for (const step of findAll(module, Op.access)) {
    const { space } = resolve(step.args[0]);
    if (step.space !== space) retype(step, space);
  }
}
