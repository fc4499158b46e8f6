/**
 * `ARB_shader_ballot`, in terms of the subgroup operations. Its ballots have 64 bits, where a subgroup may have 128
 * invocations. Such a subgroup counts as two of 64, so that no invocation is left out of a ballot.
 *
 * Every recipe gets `gl_SubgroupInvocationID` and `gl_SubgroupSize` after its own arguments.
 */
import type { Builder } from '../../../ir/builder.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { F32, I32, type Type, U32, U64 } from '../../../ir/types.js';
import { BALLOT, BALLOT_MASKS, lowestBit } from '../../shared/ballots.js';
import type { Recipe } from '../../shared/recipes.js';
import type { Gate } from '../language/gates.js';
import { type Family, FLOAT, family } from './overload.js';

export const ARB_BALLOT: Gate = 'ARB_shader_ballot';

const WIDTH = 64;

const laneInHalf = (b: Builder, id: Inst): Inst => b.op(Op.and, id, b.uint(WIDTH - 1));
const startOfHalf = (b: Builder, id: Inst): Inst => b.op(Op.and, id, b.uint(WIDTH));

/** Selects the two words of a 128-bit ballot that hold this invocation's bit. */
function ownHalf(b: Builder, ballot: Inst, id: Inst): Inst {
  return b.op(Op.select, b.op(Op.lt, id, b.uint(WIDTH)), b.swizzle(ballot, [0, 1]), b.swizzle(ballot, [2, 3]));
}

const ballotARB: Recipe = (b, [vote, id]) => b.bitcast(ownHalf(b, b.intrinsic('subgroupBallot', [vote]), id), U64);

function readInvocationARB(b: Builder, [value, lane, id]: Inst[]): Inst {
  return b.op(Op.subgroupShuffle, value, b.op(Op.or, startOfHalf(b, id), lane));
}

/** The driver knows the subgroup size, so it folds this to the plain broadcast for subgroups of at most 64. */
const readFirstInvocationARB: Recipe = (b, [value, id, size]) => {
  const active = ownHalf(b, b.intrinsic('subgroupBallot', [b.bool(true)]), id);
  const first = lowestBit(b, [b.construct(BALLOT, [active, active]), b.uint(WIDTH)]);
  const isSplit = b.op(Op.gt, size, b.uint(WIDTH));
  return b.op(Op.select, isSplit, readInvocationARB(b, [value, first, id]), b.op(Op.subgroupBroadcastFirst, value));
};

export function arbBallotFunctions(): Family[] {
  const traits = { implicit: ['gl_SubgroupInvocationID', 'gl_SubgroupSize'] };
  return [
    family('uint64_t(bool)', FLOAT, ARB_BALLOT, { ballotARB }, traits),
    family('T(T, uint)', [F32, I32, U32], ARB_BALLOT, { readInvocationARB }, traits),
    family('T(T)', [F32, I32, U32], ARB_BALLOT, { readFirstInvocationARB }, traits),
  ];
}

type Computed = [name: string, type: Type, recipe: Recipe];

export function arbBallotVariables(): Computed[] {
  return [
    ['gl_SubGroupInvocationARB', U32, (b, [id]) => laneInHalf(b, id)],
    ['gl_SubGroupSizeARB', U32, (b, [, size]) => b.op(Op.min, size, b.uint(WIDTH))],
    ...Object.entries(BALLOT_MASKS).map(
      ([name, mask]): Computed => [
        `gl_SubGroup${name}MaskARB`,
        U64,
        (b, [id, size]) => b.bitcast(ownHalf(b, mask(b, [id, size]), id), U64),
      ],
    ),
  ];
}
