/** The extensions of GLSL that only Vulkan can run. */
import { CLOCK } from './clock.js';
import type { Feature } from './feature.js';
import { extensionsOf } from './feature-tables.js';

export const FEATURES: readonly Feature[] = [CLOCK];

export const VULKAN_EXTENSIONS = extensionsOf(FEATURES);
