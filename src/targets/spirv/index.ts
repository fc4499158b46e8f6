/** The target for Vulkan. */

import type { Module } from '../../ir/module.js';
import { MACHINE_COSTS } from '../../opt/costs.js';
import { SPIRV_INTRINSICS } from '../../spirv/intrinsics.js';
import type { Context } from '../../target/context.js';
import { VULKAN, VULKAN_1_0 } from '../../target/profiles.js';
import { emitSpirv, type SpirvOptions } from './emit/index.js';
import { legalize } from './legalize.js';

export function spirvTarget({ vulkan = '1.1', debug = false }: SpirvOptions) {
  return {
    name: `Vulkan ${vulkan}`,
    features: vulkan === '1.0' ? VULKAN_1_0 : VULKAN,
    intrinsics: SPIRV_INTRINSICS,
    costs: { ...MACHINE_COSTS, fusesOperations: true },
    legalize,
    keepsEntryName: true,
    print: (module: Module, context: Context) => ({ code: emitSpirv(module, { vulkan, debug }, context) }),
  };
}
