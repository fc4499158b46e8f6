/** The options that only this target takes. */

export const VULKAN_VERSIONS = ['1.0', '1.1', '1.2', '1.3', '1.4'] as const;

export type VulkanVersion = (typeof VULKAN_VERSIONS)[number];

export interface SpirvOptions {
  /** The oldest Vulkan that is to take the SPIR-V; `1.1` by default. */
  vulkan?: VulkanVersion;
  /** What SPIR-V keeps for debuggers: names and source lines, or only names. By default neither. */
  debug?: boolean | 'names';
}
