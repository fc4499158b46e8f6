/**
 * Turns push constants into a uniform block with the same layout.
 *
 *   layout(push_constant) uniform Draw { … };   =>   layout(binding = 99) uniform Draw { … };
 */

import { hasVariableIn } from '../../analysis/mentions.js';
import type { Module } from '../../ir/module.js';
import type { Pass } from '../../pass/pass.js';
import { inlineRequired, takingPointersInto } from '../inline-required.js';
import { retype, retypePaths } from './retype.js';

export function lowerPushConstants(module: Module): boolean {
  if (!hasVariableIn(module, 'push')) return false;
  for (const { pointer, space } of module.variables) if (space === 'push') retype(pointer, 'uniform');
  retypePaths(module);
  return true;
}

export const LOWER_PUSH_CONSTANTS: Pass = {
  name: 'lower-push-constants',
  needs: ['bindings'],
  requires: inlineRequired(takingPointersInto('push')),
  run: lowerPushConstants,
};
