/**
 * Decides which uninitialized variables start at zero. GLSL and SPIR-V leave them undefined, but shaders rely on the
 * zeros that WebGL and WebGPU promise.
 */
import { containsType, holdsRayQuery } from '../../ir/type-queries.js';
import type { Space, Type } from '../../ir/types.js';

/**
 * - `all`: every variable that is the shader's own to write, and every value that the source leaves undefined.
 * - `values`: all but arrays and outputs, which stay in memory, where a GPU would take time to clear them.
 * - `none`: for the interpreter's checks, which report the read of an unset variable.
 */
export type Zeroing = 'all' | 'values' | 'none';

const isArray = ({ kind }: Type): boolean => kind === 'array';

export function startsAtZero(zeroing: Zeroing, type: Type, space: Space = 'function'): boolean {
  if (zeroing === 'none' || (space !== 'function' && space !== 'private' && space !== 'output')) return false;
  if (holdsRayQuery(type)) return false;
  return zeroing === 'all' || (space !== 'output' && !containsType(type, isArray));
}
