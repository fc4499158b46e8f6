/**
 * Turns push constants into a uniform block with the same layout.
 *
 *   layout(push_constant) uniform Draw { … };   =>   layout(binding = 99) uniform Draw { … };
 */

import { hasVariableIn } from '../../analysis/mentions.js';
import type { Module } from '../../ir/module.js';
import type { Pass } from '../../pass/pass.js';
import type { Context } from '../../target/context.js';
import { inlineTaking, pointsInto, retype, retypePaths } from './retype.js';

export function lowerPushConstants(module: Module, context: Context): void {
  if (!hasVariableIn(module, 'push')) return;
  inlineTaking(module, context, pointsInto('push'));
  for (const { pointer, space } of module.variables) if (space === 'push') retype(pointer, 'uniform');
  retypePaths(module);
}

export const LOWER_PUSH_CONSTANTS: Pass<Context> = { name: 'lower-push-constants', run: lowerPushConstants };
