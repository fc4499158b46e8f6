/**
 * Refuses a cooperative matrix on a device that lacks the Vulkan memory model, or the type of its elements or of its
 * memory. Both have lowerings, but SPIR-V requires that model, and only the device knows how a matrix is laid out.
 */
import { uncommonIn } from '../analysis/mentions.js';
import type { Module } from '../ir/module.js';
import { type Inst, rootOf } from '../ir/nodes.js';
import { holdsCooperativeMatrix } from '../ir/type-queries.js';
import { walkModule } from '../ir/walk.js';
import type { Pass, Reporter } from '../pass/pass.js';
import type { Capabilities, Capability } from './capabilities.js';
import { SCALAR_NEEDS } from './needs.js';

const MODEL: Capability = 'vulkanMemoryModel';

const isMatrix = ({ type }: Inst): boolean => holdsCooperativeMatrix(type);

export function checkCooperativeMatrices(
  module: Module,
  has: Capabilities,
  { diagnostics, targetName }: Reporter,
): boolean {
  const isLacking = (need: Capability | undefined): boolean => need !== undefined && !has[need];
  if (!module.mayUseExtensions || !Object.values(SCALAR_NEEDS).concat(MODEL).some(isLacking)) return false;
  walkModule(module, (inst) => {
    if (!isMatrix(inst) && !inst.args.some(isMatrix)) return;
    const scalars = [inst, ...inst.args].flatMap((value) => uncommonIn(rootOf(value).type));
    const lacking = scalars
      .map(({ name }) => SCALAR_NEEDS[name])
      .concat(MODEL)
      .find(isLacking);
    if (lacking)
      diagnostics.fatal(
        inst.span,
        `${targetName} lacks the capability '${lacking}', which this cooperative matrix needs`,
      );
  });
  return false;
}

export const CHECK_COOPERATIVE_MATRICES: Pass<Capabilities> = {
  name: 'check-cooperative-matrices',
  run: checkCooperativeMatrices,
};
