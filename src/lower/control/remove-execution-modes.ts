/** Removes the guarantees of reconvergence and the float controls that the target cannot give, and says so. */

import { mentions } from '../../analysis/mentions.js';
import type { Module } from '../../ir/module.js';
import { isSubgroupOperation } from '../../ir/opcodes/table.js';
import { SCALARS } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';
import type { Context } from '../../target/context.js';

export function removeExecutionModes(module: Module, context: Context): void {
  const { modes } = module;
  if ((modes.maximalReconvergence || modes.subgroupUniformControlFlow) && !context.capabilities.reconvergence)
    removeReconvergence(module, context);
  if (modes.floatControls && !context.capabilities.floatControls) removeFloatControls(module, context);
}

/** Only subgroup operations can tell which invocations run together, so the first of those gets the warning. */
function removeReconvergence(module: Module, { diagnostics, targetName }: Context): void {
  module.modes.maximalReconvergence = module.modes.subgroupUniformControlFlow = undefined;
  let hasWarned = false;
  walkModule(module, (inst) => {
    if (hasWarned || !isSubgroupOperation(inst)) return;
    hasWarned = true;
    diagnostics.warn(inst.span, `${targetName} does not promise the reconvergence that this shader asks for`);
  });
}

function removeFloatControls(module: Module, { diagnostics, targetName }: Context): void {
  for (const { mode, bits } of module.modes.floatControls ?? []) {
    const floats = SCALARS.filter((scalar) => scalar.class === 'float' && scalar.bits === bits);
    if (mentions(module, floats))
      diagnostics.warn(module.entry.span, `${targetName} has no execution mode ${mode}, so it is left out`);
  }
  module.modes.floatControls = undefined;
}

export const REMOVE_EXECUTION_MODES: Pass<Context> = { name: 'remove-execution-modes', run: removeExecutionModes };
