/** Replaces the intrinsics on the bits of a ballot with plain arithmetic, unless the target has instructions for them. */
import { ballotBelow, ballotBit, ballotUpTo, countBits, highestBit, lowestBit } from '../front/shared/ballots.js';
import type { Recipe } from '../front/shared/recipes.js';
import { Builder } from '../ir/builder.js';
import type { Module } from '../ir/module.js';
import { Op } from '../ir/op.js';
import type { IntrinsicTable } from '../ir/opcodes/intrinsics.js';
import { U32 } from '../ir/types.js';
import { rewriteModule } from '../ir/walk.js';
import type { Context } from '../targets/target.js';

const EXPANSIONS: IntrinsicTable<Recipe> = {
  ballotBit,
  ballotOwnBit: ballotBit,
  ballotCount: countBits(ballotBelow),
  ballotInclusiveCount: countBits(ballotUpTo),
  ballotExclusiveCount: countBits(ballotBelow),
  ballotLowest: lowestBit,
  ballotHighest: highestBit,
};

export function expandBallots(module: Module, { target, capabilities }: Context): void {
  if (!module.mayHave(Op.intrinsic)) return;
  const isNative =
    capabilities.allSubgroupOperations && target.intrinsics.ballotBit && !target.frontEnd?.servesAnyTarget;
  const b = new Builder(module);
  rewriteModule(module, (inst) => {
    const expand = inst.op === Op.intrinsic ? EXPANSIONS[inst.intrinsic] : undefined;
    if (!isNative) return expand?.(b.at(inst), inst.args, inst.type);
    // The instructions know the invocation and the size of the subgroup, so those built-ins need not be read.
    if (expand && inst.intrinsic !== 'ballotBit') inst.args[1] = module.undef(U32);
    return undefined;
  });
}
