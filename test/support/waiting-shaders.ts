/**
 * Shaders that end only if two threads run them: the last item but one waits for the last, which its own thread cannot
 * reach. Waiting uses up the shader's steps, so it must be short. The last item signals before it does its work, and
 * the other one waits after its own. The wait thus ends once the other thread has finished a single item.
 */

export const GROUPS = 16;

/** It waits only if `waits` is 1. `trips` sets how long each workgroup takes, since a short job starts no threads. */
export const WAITING_COMPUTE = `#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 4) in;
layout(binding = 0) coherent buffer Data { uint trips, waits, flag, subgroupSize; uint sums[]; };
void main() {
  if (gl_WorkGroupID.x == ${GROUPS - 1}u) atomicExchange(flag, 1u);
  uint sum = 0u;
  for (uint i = 0u; i < trips; i++) sum = 3u * sum + i;
  if (gl_WorkGroupID.x == ${GROUPS - 2}u) while (atomicOr(flag, 0u) < waits) {}
  subgroupSize = gl_SubgroupSize;
  sums[gl_GlobalInvocationID.x] = sum + gl_GlobalInvocationID.x;
}`;

/** Enough that a job is worth starting threads for, on a machine several times as fast as today's. */
export const MANY_TRIPS = 40_000_000;

/** What the shaders' loop computes. */
export function sumOf(trips: number): number {
  let sum = 0;
  for (let i = 0; i < trips; i++) sum = (Math.imul(3, sum) + i) >>> 0;
  return sum;
}

/** What `WAITING_COMPUTE` leaves in `sums`. */
export function sumsOf(trips: number): number[] {
  const sum = sumOf(trips);
  return Array.from({ length: 4 * GROUPS }, (_, id) => (sum + id) >>> 0);
}

/** Threads share a picture by pairs of rows. */
export const ROWS = 2 * GROUPS;

/** Red is the low byte of the sum, and green is the row. */
export const WAITING_FRAGMENT = `#version 450
layout(binding = 0, r32ui) coherent uniform uimage2D flag;
layout(location = 0) out vec4 color;
void main() {
  uint sum = 0u, row = uint(gl_FragCoord.y);
  if (row == ${ROWS - 1}u) imageAtomicOr(flag, ivec2(0), 1u);
  for (uint i = 0u; i < ${MANY_TRIPS}u; i++) sum = 3u * sum + i;
  if (row == ${ROWS - 4}u) while (imageAtomicOr(flag, ivec2(0), 0u) == 0u) {}
  color = vec4(sum & 255u, row, 0, 255) / 255.0;
}`;
