/** The intrinsics of `SPV_EXT_fragment_shader_interlock`. */
import { VOID } from '../../types.js';
import { Effect, fixed } from '../info.js';
import { type IntrinsicInfo, intrinsicRows } from '../intrinsic-row.js';

/** Other fragments' writes show at the start of a critical section, and its own must be done by its end. */
const BOUNDARY: IntrinsicInfo = {
  ...fixed([], VOID),
  effects: Effect.reads | Effect.writes | Effect.convergent,
  stages: ['fragment'],
};

export const INTERLOCK_INTRINSICS = intrinsicRows({ beginInterlock: BOUNDARY, endInterlock: BOUNDARY });
