/**
 * Drops the inputs that the code does not read. Left in, an attribute would need a vertex buffer, a varying an output
 * in the vertex shader, and a built-in perhaps a feature of the device.
 */
import type { Module } from '../../ir/module.js';
import { variableUses } from '../resources/variable-uses.js';

export function removeUnusedInputs(module: Module): void {
  const uses = variableUses(module);
  module.variables = module.variables.filter((variable) => variable.space !== 'input' || uses.has(variable));
}
