/** The intrinsics of Vulkan's extensions. The entries for WebGPU import only their names, as types. */

import { CLOCK_INTRINSICS } from './clock.js';
import { MATRIX_INTRINSICS } from './cooperative-matrices.js';
import { DOT_INTRINSICS } from './integer-dot.js';
import { INTERLOCK_INTRINSICS } from './interlock.js';
import { MESH_INTRINSICS, QUERY_INTRINSICS, STRUCTURE_INTRINSICS, TRACING_INTRINSICS } from './rays.js';
import { SPARSE_INTRINSICS } from './sparse.js';
import { BALLOT_INTRINSICS, QUAD_INTRINSICS, ROTATE_INTRINSICS } from './subgroups.js';

export const VULKAN_INTRINSICS = {
  ...STRUCTURE_INTRINSICS,
  ...TRACING_INTRINSICS,
  ...QUERY_INTRINSICS,
  ...MESH_INTRINSICS,
  ...CLOCK_INTRINSICS,
  ...DOT_INTRINSICS,
  ...INTERLOCK_INTRINSICS,
  ...BALLOT_INTRINSICS,
  ...QUAD_INTRINSICS,
  ...ROTATE_INTRINSICS,
  ...SPARSE_INTRINSICS,
  ...MATRIX_INTRINSICS,
};
