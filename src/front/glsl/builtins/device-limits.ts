/** The `gl_Max…` constants that a target may leave to the device. */
import { DEVICE_LIMITS, type DeviceLimit } from '../../../ir/interface.js';

/** Maps each constant to the GLSL ES 3.00 limit that it derives from, and the factor to multiply that limit by. */
export const LIMITS_BY_NAME: ReadonlyMap<string, readonly [limit: DeviceLimit, factor: number]> = new Map([
  ...DEVICE_LIMITS.map((name): [string, [DeviceLimit, number]] => [name, [name, 1]]),
  ['gl_MaxVaryingVectors', ['gl_MaxFragmentInputVectors', 1]],
  ['gl_MaxVaryingFloats', ['gl_MaxFragmentInputVectors', 4]],
  ['gl_MaxVaryingComponents', ['gl_MaxFragmentInputVectors', 4]],
  ['gl_MaxFragmentInputComponents', ['gl_MaxFragmentInputVectors', 4]],
  ['gl_MaxVertexOutputComponents', ['gl_MaxVertexOutputVectors', 4]],
  ['gl_MaxVertexUniformComponents', ['gl_MaxVertexUniformVectors', 4]],
  ['gl_MaxFragmentUniformComponents', ['gl_MaxFragmentUniformVectors', 4]],
]);
