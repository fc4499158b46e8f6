/** Lowers subgroup operations to a basic set, all on numbers: reductions, scans by sum or product, and shuffles. */

import type { Builder } from '../../ir/builder.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { identityOf } from '../../ir/opcodes/invocations.js';
import { componentCount, scalarOf } from '../../ir/type-queries.js';
import { BOOL, U32 } from '../../ir/types.js';
import { readBuiltin } from '../io/io-to-temporaries.js';
import type { Expansion, Expansions, Lowering, Lowerings } from './lowering.js';

/**
 * Lowers a reduction or scan to a loop over the lanes. A tree of shuffles would be shorter, but is wrong if any
 * invocation is inactive.
 */
function combineLanes(b: Builder, { op, imm: combine, type }: Inst, value: Inst, clusterSize?: Inst): Inst {
  const own = readBuiltin(b, 'subgroupInvocationId');
  const count = clusterSize ?? readBuiltin(b, 'subgroupSize');
  const first = clusterSize ? b.op(Op.sub, own, b.op(Op.rem, own, clusterSize)) : b.uint(0);
  const active = b.intrinsic('subgroupBallot', [b.bool(true)]);
  const start = b.splat(b.module.constant(scalarOf(type), identityOf(combine, scalarOf(type))), componentCount(type));
  const loop = b.loop([b.uint(0), start], (self) => {
    const [i, total] = self.regions[0].params;
    b.if(b.op(Op.ge, i, count), () => b.exit(self, [total]));
    const lane = b.op(Op.add, first, i);
    const other = b.op(Op.subgroupShuffle, value, lane);
    const word = b.extract(active, b.op(Op.shr, lane, b.uint(5)));
    let counts = b.op(Op.ne, b.op(Op.bitfieldExtract, word, b.op(Op.and, lane, b.uint(31)), b.uint(1)), b.uint(0));
    if (op === Op.subgroupInclusiveScan || op === Op.subgroupExclusiveScan)
      counts = b.op(Op.and, counts, b.op(op === Op.subgroupInclusiveScan ? Op.le : Op.lt, lane, own));
    return [b.op(Op.add, i, b.uint(1)), b.op(Op.select, counts, b.op(combine, total, other), total)];
  });
  return loop.results[0];
}

/** Makes a lowering that converts bool operands to 0 and 1. `otherwise` may lower the operation on other types. */
function lowering(otherwise?: Expansion): Lowering {
  return {
    unless: 'allSubgroupOperations',
    expand: (b, inst, value, ...rest) => {
      const isVote = inst.op === Op.subgroupReduce && value.type === BOOL && inst.imm !== Op.xor;
      if (value.type.scalar !== BOOL || isVote) return otherwise?.(b, inst, value, ...rest);
      const result = b.opWith(inst.op, inst.imm, [b.convert(value, U32), ...rest]);
      return b.convert(result, BOOL);
    },
  };
}

const scan = lowering((b, inst, value) =>
  inst.imm === Op.add || inst.imm === Op.mul ? undefined : combineLanes(b, inst, value),
);

const allEqual: Expansion = (b, _, value) =>
  b.opWith(Op.subgroupReduce, Op.and, [b.op(Op.all, b.op(Op.eq, value, b.op(Op.subgroupBroadcastFirst, value)))]);

/** The expansions for types that a subgroup can shuffle but cannot compute with, such as emulated ones. */
export const BY_SHUFFLES: Expansions = {
  [Op.subgroupAllEqual]: allEqual,
  [Op.subgroupReduce]: combineLanes,
  [Op.subgroupInclusiveScan]: combineLanes,
  [Op.subgroupExclusiveScan]: combineLanes,
  [Op.subgroupClusteredReduce]: combineLanes,
};

export const SUBGROUP_LOWERINGS: Lowerings = {
  [Op.subgroupAllEqual]: lowering(allEqual),
  [Op.subgroupBroadcast]: lowering((b, _, value, lane) =>
    lane.op === Op.constant && Number(lane.value) < 128 ? undefined : b.op(Op.subgroupShuffle, value, lane),
  ),
  [Op.quadBroadcast]: lowering((b, _, value, lane) => {
    if (lane.op === Op.constant && Number(lane.value) < 4) return undefined;
    const all = [0, 1, 2, 3].map((i) => b.op(Op.quadBroadcast, value, b.uint(i)));
    return all.reduce((chosen, other, i) => b.op(Op.select, b.op(Op.eq, lane, b.uint(i)), other, chosen));
  }),
  [Op.subgroupInclusiveScan]: scan,
  [Op.subgroupExclusiveScan]: scan,
  [Op.subgroupClusteredReduce]: lowering(combineLanes),
  [Op.subgroupReduce]: lowering(),
  [Op.subgroupBroadcastFirst]: lowering(),
  [Op.subgroupShuffle]: lowering(),
  [Op.subgroupShuffleXor]: lowering(),
  [Op.subgroupShuffleUp]: lowering(),
  [Op.subgroupShuffleDown]: lowering(),
  [Op.quadSwap]: lowering(),
};
