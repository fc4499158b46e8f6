/** The target for Vulkan. */

import { CONVENTIONS } from '../../ir/conventions.js';
import { MACHINE_COSTS } from '../../opt/costs.js';
import { reflectGeometry } from '../../reflect/emitted-vertices.js';
import { reflectPayloads } from '../../reflect/payloads.js';
import { describeReferences } from '../../reflect/references.js';
import { SPIRV_INTRINSICS } from '../../spirv/intrinsics.js';
import type { CodeTarget } from '../target.js';
import { BALLOT_WRITERS } from './emit/ballots.js';
import { MATRIX_WRITERS } from './emit/cooperative-matrices.js';
import { emitSpirv } from './emit/index.js';
import { VULKAN, VULKAN_1_0 } from './features.js';
import { legalize } from './legalize.js';
import { type SpirvOptions, spirvMinor } from './options.js';

/** The minor version of SPIR-V that came with Vulkan 1.1. */
const FIRST_WITH_SUBGROUPS = 3;

const INTRINSICS = { ...SPIRV_INTRINSICS, ...BALLOT_WRITERS, ...MATRIX_WRITERS };

export function spirvTarget(options: SpirvOptions): CodeTarget<Uint32Array> {
  const { vulkan = '1.1', spirv } = options;
  return {
    name: spirv ? `SPIR-V ${spirv}` : `Vulkan ${vulkan}`,
    features: spirvMinor(options) < FIRST_WITH_SUBGROUPS ? VULKAN_1_0 : VULKAN,
    intrinsics: INTRINSICS,
    costs: { ...MACHINE_COSTS, fusesOperations: true },
    conventions: CONVENTIONS.vulkan,
    frontEnd: { leavesMemoryUndefined: true, keepsPrecision: true },
    needs: ['structuredJumps', 'noHandleArguments', 'noLooseUniforms', 'bindings', 'locations'] as const,
    legalize: (run, context, milestones) => legalize(run, context, milestones, options),
    reflect: (module) => ({
      entryPoint: module.entry.name,
      references: describeReferences(module),
      ...reflectGeometry(module),
      ...reflectPayloads(module),
    }),
    emit: (module, context) => ({ code: emitSpirv(module, options, context) }),
  };
}
