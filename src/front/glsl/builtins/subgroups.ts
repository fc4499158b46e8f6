/** The built-in functions of subgroups, and the votes and ballots that came before them. */
import { Barrier, Op } from '../../../ir/op.js';
import { BOOL } from '../../../ir/types.js';
import { ballotBelow, ballotBit, ballotUpTo, countBits, highestBit, lowestBit } from '../../shared/ballots.js';
import { ALL_MEMORY } from '../../shared/memory-order.js';
import { direct, intrinsic, operations, type Recipe, withImmediate } from '../../shared/recipes.js';
import type { Gate } from '../language/gates.js';
import { type Expr, Kind } from '../tree/tree.js';
import { arbBallotFunctions } from './arb-ballots.js';
import { barrierOf } from './memory.js';
import { type Family, FLOAT, FLOATS, family, type Group, INTEGERS } from './overload.js';

export function isClusterSize(args: readonly Expr[]): string | undefined {
  const size = args[args.length - 1];
  const count = size.kind === Kind.constant ? Number(size.detail) : Number(size.isConstant);
  return count > 0 && (count & (count - 1)) === 0 ? undefined : 'the size of a cluster must be a constant power of two';
}

function subgroupFunctions(): Family[] {
  const part = (name: string): Gate => `KHR_shader_subgroup_${name}`;
  const numbers = [...FLOATS, ...INTEGERS];
  const any = [...numbers, BOOL];
  const ballot = (signature: string, variable: string, recipes: Record<string, Recipe>): Family =>
    family(signature, FLOAT, part('ballot'), recipes, { implicit: [variable] });
  const all = withImmediate(Op.subgroupReduce, Op.and);
  const some = withImmediate(Op.subgroupReduce, Op.or);
  const allEqual = direct(Op.subgroupAllEqual);
  const combiners = { Add: Op.add, Mul: Op.mul, Min: Op.min, Max: Op.max, And: Op.and, Or: Op.or, Xor: Op.xor };
  const reductions = Object.entries(combiners).flatMap(([name, combine], i) => {
    const scalars = i < 4 ? numbers : [...INTEGERS, BOOL];
    const clustered = { [`subgroupClustered${name}`]: withImmediate(Op.subgroupClusteredReduce, combine) };
    return [
      family('T(T)', scalars, part('arithmetic'), {
        [`subgroup${name}`]: withImmediate(Op.subgroupReduce, combine),
        [`subgroupInclusive${name}`]: withImmediate(Op.subgroupInclusiveScan, combine),
        [`subgroupExclusive${name}`]: withImmediate(Op.subgroupExclusiveScan, combine),
      }),
      family('T(T, uint)', scalars, part('clustered'), clustered, { checkArguments: isClusterSize }),
    ];
  });
  return [
    family('void()', FLOAT, part('basic'), {
      subgroupBarrier: barrierOf(Barrier.waitSubgroup | ALL_MEMORY),
      subgroupMemoryBarrier: barrierOf(ALL_MEMORY),
      subgroupMemoryBarrierBuffer: barrierOf(Barrier.bufferMemory),
      subgroupMemoryBarrierShared: barrierOf(Barrier.workgroupMemory),
      subgroupMemoryBarrierImage: barrierOf(Barrier.imageMemory),
    }),
    family('bool()', FLOAT, part('basic'), { subgroupElect: intrinsic('subgroupElect') }),
    family('bool(bool)', FLOAT, part('vote'), { subgroupAll: all, subgroupAny: some }),
    family('bool(T)', any, part('vote'), { subgroupAllEqual: allEqual }),
    family('bool(bool)', FLOAT, '460', { allInvocations: all, anyInvocation: some, allInvocationsEqual: allEqual }),
    family('bool(bool)', FLOAT, 'ARB_shader_group_vote', {
      allInvocationsARB: all,
      anyInvocationARB: some,
      allInvocationsEqualARB: allEqual,
    }),
    family('T(T, uint)', any, part('ballot'), operations('subgroupBroadcast')),
    family('T(T)', any, part('ballot'), operations('subgroupBroadcastFirst')),
    family('uvec4(bool)', FLOAT, part('ballot'), { subgroupBallot: intrinsic('subgroupBallot') }),
    family('bool(uvec4, uint)', FLOAT, part('ballot'), { subgroupBallotBitExtract: ballotBit }),
    ballot('bool(uvec4)', 'gl_SubgroupInvocationID', { subgroupInverseBallot: ballotBit }),
    ballot('uint(uvec4)', 'gl_SubgroupInvocationID', {
      subgroupBallotInclusiveBitCount: countBits(ballotUpTo),
      subgroupBallotExclusiveBitCount: countBits(ballotBelow),
    }),
    ballot('uint(uvec4)', 'gl_SubgroupSize', {
      subgroupBallotBitCount: countBits(ballotBelow),
      subgroupBallotFindLSB: lowestBit,
      subgroupBallotFindMSB: highestBit,
    }),
    family('T(T, uint)', any, part('shuffle'), operations('subgroupShuffle subgroupShuffleXor')),
    family('T(T, uint)', any, part('shuffle_relative'), operations('subgroupShuffleUp subgroupShuffleDown')),
    family('T(T, uint)', any, part('quad'), { subgroupQuadBroadcast: direct(Op.quadBroadcast) }),
    family('T(T)', any, part('quad'), {
      subgroupQuadSwapHorizontal: withImmediate(Op.quadSwap, 1),
      subgroupQuadSwapVertical: withImmediate(Op.quadSwap, 2),
      subgroupQuadSwapDiagonal: withImmediate(Op.quadSwap, 3),
    }),
    ...reductions,
    ...arbBallotFunctions(),
  ];
}

export const SUBGROUP_FUNCTIONS: Group = {
  pattern: /^(subgroup|(all|any|read|readFirst)Invocation|ballotARB)/,
  families: subgroupFunctions,
};
