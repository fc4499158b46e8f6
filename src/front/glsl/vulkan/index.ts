/** The extensions of GLSL that only Vulkan can run. */

import { BUFFER_REFERENCES, REFERENCES } from './buffer-references.js';
import { CLOCK } from './clock.js';
import type { Feature } from './feature.js';
import { extensionsOf } from './feature-tables.js';
import { NONTEMPORAL } from './nontemporal.js';

export const FEATURES: readonly Feature[] = [BUFFER_REFERENCES, NONTEMPORAL, CLOCK];

export const VULKAN_EXTENSIONS = { ...extensionsOf(FEATURES), references: REFERENCES };
