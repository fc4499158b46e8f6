/** The SPIR-V capabilities that make up each feature of `features/vulkan.ts`. The grammar gives their extensions. */
import type { Capability } from '../features/capabilities.js';
import { SpvCapability } from './enums.generated.js';

export const SPIRV_FEATURES: readonly (readonly [Capability, ...SpvCapability[]])[] = [
  ['bufferReferences', SpvCapability.PhysicalStorageBufferAddresses],
  ['shaderClock', SpvCapability.ShaderClockKHR],
];
