/** The extensions of GLSL that only Vulkan can run. */

import { EXPECT_ASSUME, INTEGER_DOTS } from './arithmetic.js';
import { BUFFER_REFERENCES, REFERENCES } from './buffer-references.js';
import { CLOCK } from './clock.js';
import { COOPERATIVE_MATRICES } from './cooperative-matrices.js';
import { DEVICE_GROUPS } from './device-groups.js';
import type { Feature } from './feature.js';
import { extensionsOf } from './feature-tables.js';
import {
  BARYCENTRICS,
  FRAGMENT_DENSITY,
  INTERLOCK,
  POST_DEPTH_COVERAGE,
  SHADING_RATE,
  STENCIL_EXPORT,
} from './fragments.js';
import { INT64_IMAGES, SPARSE_IMAGES } from './images.js';
import { MATRICES } from './matrix-checks.js';
import { MESH_SHADING } from './mesh.js';
import { NONTEMPORAL } from './nontemporal.js';
import { ACCELERATION_STRUCTURES, RAY_QUERIES } from './ray-query.js';
import { RAY_TRACING } from './ray-tracing.js';
import { BALLOTS, QUAD_CONTROL, SUBGROUP_ROTATE } from './subgroups.js';
import { DERIVATIVE_GROUPS, SHARED_BLOCKS } from './workgroups.js';

export const FEATURES: readonly Feature[] = [
  BUFFER_REFERENCES,
  ACCELERATION_STRUCTURES,
  RAY_QUERIES,
  RAY_TRACING,
  MESH_SHADING,
  COOPERATIVE_MATRICES,
  NONTEMPORAL,
  CLOCK,
  INTEGER_DOTS,
  EXPECT_ASSUME,
  BARYCENTRICS,
  SHADING_RATE,
  FRAGMENT_DENSITY,
  STENCIL_EXPORT,
  POST_DEPTH_COVERAGE,
  INTERLOCK,
  DERIVATIVE_GROUPS,
  SHARED_BLOCKS,
  BALLOTS,
  QUAD_CONTROL,
  SUBGROUP_ROTATE,
  SPARSE_IMAGES,
  INT64_IMAGES,
  DEVICE_GROUPS,
];

export const VULKAN_EXTENSIONS = { ...extensionsOf(FEATURES), references: REFERENCES, matrices: MATRICES };
