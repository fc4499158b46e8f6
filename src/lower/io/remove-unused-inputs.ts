/**
 * Drops the inputs that the code does not read. Left in, an attribute would need a vertex buffer, a varying an output
 * in the vertex shader, and a built-in perhaps a feature of the device.
 */

import { isAlwaysActive } from '../../interface/slots.js';
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { someInst } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';

/** By now only the entry point reads inputs. */
export function removeUnusedInputs(module: Module): void {
  const unread = new Set<Inst>();
  for (const variable of module.variables)
    if (variable.space === 'input' && !isAlwaysActive(variable, module.stage)) unread.add(variable.pointer);
  const readsLast = ({ args }: Inst): boolean =>
    args.length > 0 && args[0].op === Op.global && unread.delete(args[0]) && unread.size === 0;
  if (unread.size > 0 && !someInst(module.entry.body, readsLast))
    module.variables = module.variables.filter(({ pointer }) => !unread.has(pointer));
}

export const REMOVE_UNUSED_INPUTS: Pass = { name: 'remove-unused-inputs', run: removeUnusedInputs };
