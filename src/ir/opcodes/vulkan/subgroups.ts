/** The intrinsics of `SPV_KHR_quad_control` and `SPV_KHR_subgroup_rotate`. */
import { BOOL, U32 } from '../../types.js';
import { ANY, fixed, isOf } from '../info.js';
import { IN_SUBGROUP, intrinsicRows } from '../intrinsic-row.js';

const VOTE = { ...fixed([BOOL], BOOL), ...IN_SUBGROUP };

/** The votes among the active invocations of a quad. */
export const QUAD_INTRINSICS = intrinsicRows({ quadAll: VOTE, quadAny: VOTE });

export const ROTATE_INTRINSICS = intrinsicRows({
  /** Takes a value, a distance and perhaps the size of a cluster. Gives the value of the invocation that far ahead. */
  subgroupRotate: {
    accepts: ([value, ...counts], result) =>
      value === result && isOf(result, ANY) && [1, 2].includes(counts.length) && counts.every((type) => type === U32),
    result: ([value]) => value.type,
    ...IN_SUBGROUP,
  },
});
