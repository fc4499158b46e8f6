/** The intrinsics of `SPV_KHR_quad_control` and `SPV_KHR_subgroup_rotate`, and those on ballots. */
import { BOOL, type Type, U32, vectorOf } from '../../types.js';
import { ANY, fixed, isOf } from '../info.js';
import { IN_SUBGROUP, type IntrinsicInfo, intrinsicRows } from '../intrinsic-row.js';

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

const onBallot = (result: Type): IntrinsicInfo => ({ ...fixed([vectorOf(U32, 4), U32], result), ...IN_SUBGROUP });

/**
 * The operations on the bits of a ballot. Each takes the ballot and a number, which lets the driver expand it into
 * arithmetic for a target that lacks it.
 */
export const BALLOT_INTRINSICS = intrinsicRows({
  /** The number is that of the bit. */
  ballotBit: onBallot(BOOL),
  // The number is that of this invocation. `ballotOwnBit` needs a ballot that is the same in all of them.
  ballotOwnBit: onBallot(BOOL),
  ballotInclusiveCount: onBallot(U32),
  ballotExclusiveCount: onBallot(U32),
  // The number is the size of the subgroup.
  ballotCount: onBallot(U32),
  ballotLowest: onBallot(U32),
  ballotHighest: onBallot(U32),
});
