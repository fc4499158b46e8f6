/** Operations that look at other invocations. A quad is a whole subgroup, so each is a few shuffles. */
import type { Inst } from '../../../ir/nodes.js';
import { Derivative, Op } from '../../../ir/op.js';
import type { IntrinsicTable } from '../../../ir/opcodes/intrinsics.js';
import { identityOf } from '../../../ir/opcodes/invocations.js';
import { scalarOf } from '../../../ir/type-queries.js';
import { ARITHMETIC, fabs } from './arithmetic.js';
import { constantWords } from './composites.js';
import { Core, Simd, ValueType } from './encoding.js';
import { LANES, type Word } from './word.js';

export const SUBGROUP_SIZE = 4;

/** Takes one word of the first operand, the lanes that are active, and the second operand if there is one. */
type Collective = (x: Word, active: Word, inst: Inst, operand: Word) => Word;

/** `axis` is the bit of a lane that says where it is: 1 along x, 2 along y. */
function derivative(x: Word, axis: number, { imm }: Inst): Word {
  const lows = LANES.map((lane) => (imm === Derivative.coarse ? 0 : lane & ~axis));
  const difference = x.shuffle(lows.map((lane) => lane | axis)).fsub(x.shuffle(lows));
  return imm === Derivative.coarse ? difference.asUniform() : difference;
}

const ownLane = ({ emitter }: Word): Word => emitter.lanes(LANES);
const swapped = (x: Word, bits: number): Word => x.shuffle(LANES.map((lane) => lane ^ bits));
const ballot = (votes: Word): Word => votes.emitter.compute(ValueType.i32, votes.bitmask);
const firstActive = (active: Word): Word => active.emitter.compute(ValueType.i32, [active.bitmask, Core.ctz]);

function readLane(x: Word, source: Word): Word {
  if (x.isUniform) return x;
  const { bits } = source;
  if (bits !== undefined) return x.shuffle(LANES.map(() => bits & 3));
  return x.op(Simd.swizzle, source.and(3).mul(0x04040404).add(0x03020100));
}

function combining(
  formula: (x: Word, combine: (a: Word, b: Word) => Word, neutral: Word, size: Word) => Word,
): Collective {
  return (x, active, { imm, type }, operand) => {
    const scalar = scalarOf(type);
    const [neutral] = constantWords(x.emitter, scalar, identityOf(imm, scalar));
    const combine = ARITHMETIC[imm as Op]?.(scalar.class) as (a: Word, b: Word) => Word;
    return formula(active.pick(x, neutral), combine, neutral, operand);
  };
}

const raised = (x: Word, by: number, filler: Word): Word =>
  x.shuffle(
    LANES.map((lane) => (lane < by ? 4 : lane - by)),
    filler,
  );

const scan = (isExclusive: boolean): Collective =>
  combining((x, combine, neutral) =>
    [1, 2].reduce((sum, by) => combine(raised(sum, by, neutral), sum), isExclusive ? raised(x, 1, neutral) : x),
  );

const reduce = combining((x, combine, _, size) =>
  [1, 2].filter((bits) => bits < (size?.bits ?? 4)).reduce((sum, bits) => combine(sum, swapped(sum, bits)), x),
);

const shuffle: Collective = (x, _, __, source) => readLane(x, source);

const COLLECTIVES: Partial<Record<Op, Collective>> = {
  [Op.ddx]: (x, _, inst) => derivative(x, 1, inst),
  [Op.ddy]: (x, _, inst) => derivative(x, 2, inst),
  [Op.fwidth]: (x, _, inst) => fabs(derivative(x, 1, inst)).fadd(fabs(derivative(x, 2, inst))),
  [Op.subgroupBroadcast]: shuffle,
  [Op.subgroupBroadcastFirst]: (x, active) => readLane(x, firstActive(active)),
  [Op.subgroupShuffle]: shuffle,
  [Op.subgroupShuffleXor]: (x, _, __, bits) => readLane(x, ownLane(x).xor(bits)),
  [Op.subgroupShuffleUp]: (x, _, __, delta) => readLane(x, ownLane(x).sub(delta)),
  [Op.subgroupShuffleDown]: (x, _, __, delta) => readLane(x, ownLane(x).add(delta)),
  [Op.subgroupReduce]: reduce,
  [Op.subgroupInclusiveScan]: scan(false),
  [Op.subgroupExclusiveScan]: scan(true),
  [Op.subgroupClusteredReduce]: reduce,
  [Op.quadBroadcast]: shuffle,
  [Op.quadSwap]: (x, _, { imm }) => swapped(x, imm),
};

export const WASM_INTRINSICS: IntrinsicTable<(active: Word, ...operands: Word[][]) => Word[]> = {
  subgroupElect: (active) => [ownLane(active).eq(firstActive(active))],
  subgroupBallot: (active, [vote]) => [ballot(vote.and(active)), ...new Array(3).fill(active.emitter.int(0))],
};

/** Writes a derivative or a subgroup operation, or returns undefined for any other. */
export function collective(inst: Inst, operands: readonly Word[][], active: Word): Word[] | undefined {
  const { op, args } = inst;
  const [words, second] = operands;
  if (op === Op.intrinsic) return WASM_INTRINSICS[inst.intrinsic]?.(active, ...operands);
  if (op === Op.subgroupAllEqual) {
    const differs = ARITHMETIC[Op.ne]?.(scalarOf(args[0].type).class) as (a: Word, b: Word) => Word;
    const others = words.map((x) => differs(x, readLane(x, firstActive(active)))).reduce((a, b) => a.or(b));
    return [ballot(others.and(active)).eq(0)];
  }
  const formula = COLLECTIVES[op];
  return formula && words.map((x) => formula(x, active, inst, second?.[0]));
}
