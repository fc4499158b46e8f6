/**
 * Removes the reconvergence guarantees and float controls that the target lacks, with a warning. The Vulkan memory
 * model goes without one, since the IR also says what it needs in GLSL's terms: coherent variables and barriers.
 */

import { mentions } from '../../analysis/mentions.js';
import type { Capabilities } from '../../features/capabilities.js';
import type { Module } from '../../ir/module.js';
import { isSubgroupOperation } from '../../ir/opcodes/table.js';
import { SCALARS } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';
import type { Pass, Reporter } from '../../pass/pass.js';

type Guarantees = Pick<Capabilities, 'reconvergence' | 'floatControls' | 'vulkanMemoryModel'>;

export function removeExecutionModes(module: Module, has: Guarantees, report: Reporter): boolean {
  const { maximalReconvergence, subgroupUniformControlFlow, floatControls } = module.modes;
  const losesReconvergence = Boolean(maximalReconvergence || subgroupUniformControlFlow) && !has.reconvergence;
  const losesFloatControls = floatControls !== undefined && !has.floatControls;
  if (losesReconvergence) removeReconvergence(module, report);
  if (losesFloatControls) removeFloatControls(module, report);
  const losesModel = module.modes.vulkanMemoryModel === true && !has.vulkanMemoryModel;
  if (losesModel) module.modes.vulkanMemoryModel = undefined;
  return losesReconvergence || losesFloatControls || losesModel;
}

/** Only subgroup operations can tell which invocations run together, so the first of those gets the warning. */
function removeReconvergence(module: Module, { diagnostics, targetName }: Reporter): void {
  module.modes.maximalReconvergence = module.modes.subgroupUniformControlFlow = undefined;
  let hasWarned = false;
  walkModule(module, (inst) => {
    if (hasWarned || !isSubgroupOperation(inst)) return;
    hasWarned = true;
    diagnostics.warn(inst.span, `${targetName} does not promise the reconvergence that this shader asks for`);
  });
}

function removeFloatControls(module: Module, { diagnostics, targetName }: Reporter): void {
  for (const { mode, bits } of module.modes.floatControls ?? []) {
    const floats = SCALARS.filter((scalar) => scalar.class === 'float' && scalar.bits === bits);
    if (mentions(module, floats))
      diagnostics.warn(module.span, `${targetName} has no execution mode ${mode}, so it is left out`);
  }
  module.modes.floatControls = undefined;
}

export const REMOVE_EXECUTION_MODES: Pass<Guarantees> = { name: 'remove-execution-modes', run: removeExecutionModes };
