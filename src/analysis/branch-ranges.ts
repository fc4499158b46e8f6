/**
 * Range analysis that also knows the conditions under which the code runs.
 *
 *   if (i >= 4u) { return; }  a[i]   =>   there, i is 0 to 3
 *
 * The conditions hold at one place only, so this analysis does the walking and the caller asks as it goes.
 */
import { getOrInsert, mustGet, mustPop } from '../ir/collections.js';
import { fallsOut, type Inst, type Region } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { isInteger, scalarOf } from '../ir/type-queries.js';
import { resolveOperands } from '../ir/walk.js';
import { integers, type Range } from './range.js';
import { allComponents, Ranges } from './ranges.js';

/** What is known of a value: every component stands in the relation `op` to the same component of `other`. */
interface Fact {
  readonly op: Op;
  readonly other: Inst;
}

/** For each comparison of integers: the one that holds if it does not, and the one with its operands swapped. */
const COMPARISONS: Partial<Record<Op, readonly [opposite: Op, mirrored: Op]>> = {
  [Op.lt]: [Op.ge, Op.gt],
  [Op.le]: [Op.gt, Op.ge],
  [Op.gt]: [Op.le, Op.lt],
  [Op.ge]: [Op.lt, Op.le],
  [Op.eq]: [Op.ne, Op.eq],
  [Op.ne]: [Op.eq, Op.ne],
};

/** These bound the cost of a query: how deep a condition is taken apart, and how many facts of a value are read. */
const MAX_DEPTH = 8;
const MOST_FACTS = 4;

export class BranchRanges extends Ranges {
  private readonly facts = new Map<Inst, Fact[]>();
  /** The subject of each fact, in the order that they were learnt. */
  private readonly subjects: Inst[] = [];
  /** The constructs that some jump has been seen to exit from deeper than their own regions. */
  private readonly exitedEarly = new Set<Inst>();
  /** The other side of a fact is looked at without its own facts, which could lead back. */
  private readonly plain = new Ranges(this.module);

  /** Visits each instruction in order. `visit` may insert code before the instruction, or replace it. */
  walk(region: Region, visit: (inst: Inst) => void): void {
    const known = this.subjects.length;
    const { owner } = region;
    if (owner?.op === Op.if) this.assume(owner.args[0], region === owner.regions[0]);
    for (let inst = region.first; inst; ) {
      const next: Inst | null = inst.next;
      resolveOperands(inst);
      if (inst.op === Op.exit && !fallsOut(inst)) this.exitedEarly.add(inst.target);
      visit(inst);
      for (const inner of inst.regions) this.walk(inner, visit);
      if (inst.op === Op.if && !this.exitedEarly.has(inst)) {
        const [first, second] = inst.regions.map(({ terminator }) => fallsOut(terminator));
        if (first !== second) this.assume(inst.args[0], first);
      }
      inst = next;
    }
    if (this.subjects.length > known) this.forget();
    while (this.subjects.length > known) mustGet(this.facts, mustPop(this.subjects)).pop();
  }

  /** Whether a condition has said that `value` is less than some value that passes `test`. */
  isBelow(value: Inst, test: (bound: Inst) => boolean): boolean {
    return this.factsOf(value).some(({ op, other }) => op === Op.lt && test(other));
  }

  /** Whether a condition has said that `value` is not zero, which a range with both signs cannot show. */
  isNonZero(value: Inst): boolean {
    return this.factsOf(value).some(({ op, other }) => op === Op.ne && this.plain.of(other).value === 0);
  }

  override of(value: Inst, mask = allComponents(value.type), depth = 0): Range {
    let range = super.of(value, mask, depth);
    for (const { op, other } of this.factsOf(value)) range = narrowed(range, op, this.plain.of(other, mask));
    return range;
  }

  private factsOf(value: Inst): readonly Fact[] {
    return this.facts.get(value)?.slice(-MOST_FACTS) ?? [];
  }

  /** Records that every component of `condition` is `truth`. */
  private assume(condition: Inst, truth: boolean, depth = 0): void {
    const { op, args } = condition;
    if (depth > MAX_DEPTH) return;
    if (op === Op.not) this.assume(args[0], !truth, depth + 1);
    else if (truth ? op === Op.and || op === Op.all : op === Op.or || op === Op.any)
      for (const part of args) this.assume(part, truth, depth + 1);
    else if (op in COMPARISONS && isInteger(scalarOf(args[0].type)) && scalarOf(args[0].type).bits === 32) {
      const holds = truth ? op : (COMPARISONS[op]?.[0] ?? op);
      this.learn(args[0], holds, args[1]);
      this.learn(args[1], COMPARISONS[holds]?.[1] ?? holds, args[0]);
    }
  }

  private learn(value: Inst, op: Op, other: Inst): void {
    if (value.op === Op.constant) return;
    getOrInsert(this.facts, value, () => []).push({ op, other });
    this.subjects.push(value);
    this.forget();
  }
}

function narrowed(range: Range, op: Op, other: Range): Range {
  let { min, max } = range;
  if (op === Op.lt || op === Op.le || op === Op.eq) max = Math.min(max, other.max - Number(op === Op.lt));
  if (op === Op.gt || op === Op.ge || op === Op.eq) min = Math.max(min, other.min + Number(op === Op.gt));
  if (op === Op.ne && other.value === min) min++;
  else if (op === Op.ne && other.value === max) max--;
  // Bounds that cross belong to code that never runs.
  const isNew = (min > range.min || max < range.max) && min <= max;
  return isNew ? integers(range.type, min, max, range.zeros, range.ones) : range;
}
