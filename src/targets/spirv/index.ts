/** The target for Vulkan. */

import { CONVENTIONS } from '../../ir/conventions.js';
import { MACHINE_COSTS } from '../../opt/costs.js';
import { reflectGeometry } from '../../reflect/emitted-vertices.js';
import { SPIRV_INTRINSICS } from '../../spirv/intrinsics.js';
import type { CodeTarget } from '../target.js';
import { emitSpirv } from './emit/index.js';
import { VULKAN, VULKAN_1_0 } from './features.js';
import { legalize } from './legalize.js';
import type { SpirvOptions } from './options.js';

export function spirvTarget({ vulkan = '1.1', debug = false }: SpirvOptions): CodeTarget<Uint32Array> {
  return {
    name: `Vulkan ${vulkan}`,
    features: vulkan === '1.0' ? VULKAN_1_0 : VULKAN,
    intrinsics: SPIRV_INTRINSICS,
    costs: { ...MACHINE_COSTS, fusesOperations: true },
    conventions: CONVENTIONS.vulkan,
    frontEnd: { leavesMemoryUndefined: true, keepsPrecision: true },
    needs: ['structuredJumps', 'noHandleArguments', 'noLooseUniforms', 'bindings', 'locations'] as const,
    legalize,
    reflect: (module) => ({ entryPoint: module.entry.name, ...reflectGeometry(module) }),
    emit: (module, context) => ({ code: emitSpirv(module, { vulkan, debug }, context) }),
  };
}
