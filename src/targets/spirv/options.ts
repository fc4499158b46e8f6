/** The options that only this target takes. */

import type { BindingBase } from './passes/shift-bindings.js';

export const VULKAN_VERSIONS = ['1.0', '1.1', '1.2', '1.3', '1.4'] as const;
export const SPIRV_VERSIONS = ['1.0', '1.1', '1.2', '1.3', '1.4', '1.5', '1.6'] as const;

export type VulkanVersion = (typeof VULKAN_VERSIONS)[number];
export type SpirvVersion = (typeof SPIRV_VERSIONS)[number];

export interface SpirvOptions {
  /** The oldest Vulkan that is to take the SPIR-V; `1.1` by default. */
  vulkan?: VulkanVersion;
  /** The version of SPIR-V. By default it is the latest that every device of that Vulkan takes, or 1.4 for a shader that needs it. */
  spirv?: SpirvVersion;
  /** What SPIR-V keeps for debuggers: names and source lines, or only names. By default neither. */
  debug?: boolean | 'names';
  /** SPIR-V declares the resources that the code does not use, too. */
  preserveBindings?: boolean;
  /** In SPIR-V, `min`, `max` and `clamp` prefer a number to a NaN. */
  nanClamp?: boolean;
  /** @internal */
  bindingBases?: readonly BindingBase[];
}

/** The latest SPIR-V, 1.`minor`, that every device of a Vulkan version takes. */
const SPIRV_MINORS: Record<VulkanVersion, number> = { '1.0': 0, '1.1': 3, '1.2': 5, '1.3': 6, '1.4': 6 };

/** The options ask for SPIR-V 1.`minor`. */
export function spirvMinor({ vulkan = '1.1', spirv }: SpirvOptions): number {
  return spirv ? SPIRV_VERSIONS.indexOf(spirv) : SPIRV_MINORS[vulkan];
}
