/** The intrinsics of `SPV_KHR_shader_clock`. */
import { U32, U64, vectorOf } from '../../types.js';
import { Effect } from '../info.js';
import { type IntrinsicInfo, intrinsicRows } from '../intrinsic-row.js';

/** A clock counts as writing memory, so that no two readings merge, and no access to a buffer moves across one. */
const READING: IntrinsicInfo = {
  accepts: (operands, result) => operands.length === 0 && (result === U64 || result === vectorOf(U32, 2)),
  effects: Effect.reads | Effect.writes,
  varies: true,
};

/** Each gives 64 bits, as one integer or as two words with the low one first. */
export const CLOCK_INTRINSICS = intrinsicRows({ subgroupClock: READING, deviceClock: READING });
