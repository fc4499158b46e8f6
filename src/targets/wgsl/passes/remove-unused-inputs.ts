/**
 * Drops the inputs that the code does not read. Left in, an attribute would need a vertex buffer, a varying an output
 * in the vertex shader, and a built-in perhaps a feature of the device.
 */

import { isAlwaysActive, varyingsOf } from '../../../interface/slots.js';
import type { Module } from '../../../ir/module.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { someInst } from '../../../ir/walk.js';
import type { Pass } from '../../../pass/pass.js';

/** OpenGL lets attributes of any types share a location, if only one of them is read. */
export function hasAliasedAttributes(module: Module): boolean {
  const attributes = module.stage === 'vertex' ? varyingsOf(module, 'input') : [];
  return new Set(attributes.map(({ decorations }) => decorations.location)).size < attributes.length;
}

export interface UnusedInputOptions {
  /** Whether to leave alone any shader in which no attributes share a location. */
  readonly onlyIfAliased: boolean;
}

/** Only the entry point is searched, so `split-varyings` must have moved all reads of inputs there. */
export function removeUnusedInputs(module: Module, { onlyIfAliased }: UnusedInputOptions): boolean {
  if (onlyIfAliased && !hasAliasedAttributes(module)) return false;
  const unread = new Set<Inst>();
  for (const variable of module.variables)
    if (variable.space === 'input' && !isAlwaysActive(variable, module.stage)) unread.add(variable.pointer);
  const readsLast = ({ args }: Inst): boolean =>
    args.length > 0 && args[0].op === Op.global && unread.delete(args[0]) && unread.size === 0;
  if (unread.size === 0 || someInst(module.entry.body, readsLast)) return false;
  module.variables = module.variables.filter(({ pointer }) => !unread.has(pointer));
  return true;
}

export const REMOVE_UNUSED_INPUTS: Pass<UnusedInputOptions> = { name: 'remove-unused-inputs', run: removeUnusedInputs };
