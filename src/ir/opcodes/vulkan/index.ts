/** The intrinsics of Vulkan's extensions. The entries for WebGPU import only their names, as types. */
import { CLOCK_INTRINSICS } from './clock.js';

export const VULKAN_INTRINSICS = {
  ...CLOCK_INTRINSICS,
};
