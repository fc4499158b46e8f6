/**
 * Drops the inputs that the code does not read. Left in, an attribute would need a vertex buffer, a varying an output
 * in the vertex shader, and a built-in perhaps a feature of the device.
 */
import type { Module } from '../../ir/module.js';
import { countUses } from '../../ir/walk.js';

export function removeUnusedInputs(module: Module): void {
  for (const { pointer } of module.variables) pointer.uses = 0;
  for (const fn of module.functions) countUses(fn);
  module.variables = module.variables.filter(({ space, pointer }) => space !== 'input' || pointer.uses > 0);
}
