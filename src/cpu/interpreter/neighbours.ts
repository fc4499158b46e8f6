/**
 * Operations that look at other invocations. Four lanes in a row are a quad, in which bit 0 of the lane is x and bit 1
 * is y; `subgroupSize` lanes in a row are a subgroup.
 */

import type { Inst } from '../../ir/nodes.js';
import { Derivative, Op } from '../../ir/op.js';
import type { Evaluator } from '../../ir/opcodes/info.js';
import type { IntrinsicTable } from '../../ir/opcodes/intrinsics.js';
import { identityOf } from '../../ir/opcodes/invocations.js';
import { evaluate, OPCODES } from '../../ir/opcodes/table.js';
import type { Type } from '../../ir/types.js';
import { componentsOf, type Value } from '../../ir/values.js';
import type { INTERPRETER_INTRINSICS } from '../../targets/interpreter/index.js';
import { eachLane, type Group, type Lanes, type Preparer, type Step } from './group.js';

/** Returns the evaluator of a binary operation whose operands and result all have `type`. */
export function binaryEvaluator(op: Op, type: Type): Evaluator {
  return OPCODES[op].evaluator?.({ op, type, args: [{ type }, { type }], imm: 0 }) as Evaluator;
}

/** The bit of a lane's index that gives its position in the quad along each axis. */
export enum Axis {
  x = 1,
  y = 2,
}

/**
 * The two lanes whose difference is a lane's derivative, the subtrahend first. In divergent control flow, where the
 * result is undefined, the quad's other row or column serves; failing that the derivative is zero.
 */
export function derivativePair(lane: number, axis: Axis, coarse: boolean, active: Lanes): [number, number] {
  const preferred = lane & (coarse ? ~3 : ~axis);
  for (const low of [preferred, preferred ^ 3 ^ axis]) {
    // The fast path: `active` is ascending, so if a lane is at its own index, all lower lanes are active too.
    if (active[low | axis] === (low | axis) || (active.includes(low) && active.includes(low | axis)))
      return [low, low | axis];
  }
  return [lane, lane];
}

function derivative(group: Group, inst: Inst): Step {
  const { op, type, imm } = inst;
  const values = group.register(inst.args[0]);
  const subtract = binaryEvaluator(Op.sub, type);
  const add = binaryEvaluator(Op.add, type);
  const abs = (value: Value): Value => evaluate({ op: Op.abs, type, args: [inst], imm: 0 }, [value]);
  return eachLane(group, inst, (lane, active) => {
    const along = (axis: Axis): Value => {
      const [low, high] = derivativePair(lane, axis, imm === Derivative.coarse, active);
      return subtract([values[high], values[low]]);
    };
    if (op === Op.fwidth) return add([abs(along(Axis.x)), abs(along(Axis.y))]);
    return along(op === Op.ddx ? Axis.x : Axis.y);
  });
}

/** Groups the active lanes into clusters of `size` consecutive lanes. */
function clusters(active: Lanes, size: number): Lanes[] {
  const found: number[][] = [];
  for (const [i, lane] of active.entries()) {
    if (i === 0 || Math.floor(lane / size) !== Math.floor(active[i - 1] / size)) found.push([]);
    found[found.length - 1].push(lane);
  }
  return found;
}

/** Computes the result for each active lane of a subgroup from the lanes' first operands. */
type Collective = (operands: Value[], members: Lanes) => Value[];

function collective(prepare: (inst: Inst, group: Group) => Collective): Preparer {
  return (group, inst) => {
    const values = inst.args.length > 0 ? group.register(inst.args[0]) : [];
    const result = group.register(inst);
    const size = inst.op === Op.subgroupClusteredReduce ? inst.args[1].number : Infinity;
    const compute = prepare(inst, group);
    return (active) => {
      for (const members of clusters(active, Math.min(size, group.subgroupSize))) {
        const operands = members.map((lane) => values[lane]);
        const results = compute(operands, members);
        for (const [i, lane] of members.entries()) result[lane] = results[i];
      }
    };
  };
}

/** Prepares a reduction or a scan. `pick` selects a lane's result from the inclusive running totals. */
function scan(pick: (totals: Value[], member: number) => Value | undefined): Preparer {
  return collective(({ imm, type }) => {
    const combine = binaryEvaluator(imm, type);
    return (operands) => {
      const totals = [operands[0]];
      for (let i = 1; i < operands.length; i++) totals.push(combine([totals[i - 1], operands[i]]));
      return totals.map((_, member) => pick(totals, member) ?? identityOf(imm, type));
    };
  });
}

/**
 * Prepares a shuffle. `source` maps a subgroup invocation id to the id that it reads from. If that invocation is
 * inactive, the result is the lane's own value.
 */
function shuffle(source: (id: number, operand: number) => number): Preparer {
  return collective((inst, group) => (operands, members) => {
    const ids = members.map((lane) => lane % group.subgroupSize);
    return members.map((lane, i) => {
      const operand = inst.args.length > 1 ? group.register<number>(inst.args[1])[lane] : inst.imm;
      return operands[ids.indexOf(source(ids[i], operand))] ?? operands[i];
    });
  });
}

function ballot(_: Inst, { subgroupSize }: Group): Collective {
  return (votes, members) => {
    const words = new Uint32Array(4);
    for (const [i, lane] of members.entries())
      if (votes[i]) words[(lane % subgroupSize) >> 5] |= 1 << (lane % subgroupSize);
    return votes.fill([...words]);
  };
}

function allEqual(values: Value[]): Value[] {
  const first = componentsOf(values[0]);
  return values.fill(values.every((value) => componentsOf(value).every((x, i) => x === first[i])));
}

const reduce = scan((totals) => totals.at(-1));

export const INTRINSIC_STEPS: IntrinsicTable<Preparer> = {
  subgroupElect: collective(() => (_, members) => members.map((lane) => lane === members[0])),
  subgroupBallot: collective(ballot),
} satisfies Record<keyof typeof INTERPRETER_INTRINSICS, Preparer>;

export const NEIGHBOUR_STEPS = {
  [Op.ddx]: derivative,
  [Op.ddy]: derivative,
  [Op.fwidth]: derivative,
  [Op.subgroupAllEqual]: collective(() => allEqual),
  [Op.subgroupBroadcast]: shuffle((_, id) => id),
  [Op.subgroupBroadcastFirst]: collective(() => (values) => values.fill(values[0])),
  [Op.subgroupShuffle]: shuffle((_, id) => id),
  [Op.subgroupShuffleXor]: shuffle((id, mask) => id ^ mask),
  [Op.subgroupShuffleUp]: shuffle((id, delta) => id - delta),
  [Op.subgroupShuffleDown]: shuffle((id, delta) => id + delta),
  [Op.subgroupReduce]: reduce,
  [Op.subgroupInclusiveScan]: scan((totals, member) => totals[member]),
  [Op.subgroupExclusiveScan]: scan((totals, member) => totals[member - 1]),
  [Op.subgroupClusteredReduce]: reduce,
  [Op.quadBroadcast]: shuffle((id, corner) => (id & ~3) + corner),
  [Op.quadSwap]: shuffle((id, direction) => id ^ direction),
};
