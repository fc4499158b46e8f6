/**
 * Whether an operation's operands are known to be in its domain. This covers the operations that have a result outside
 * it in a module with `rules.guarantees`. There, a rewrite that is only proved within the domain must ask first.
 */
import type { Inst } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { scalarOf } from '../ir/type-queries.js';
import { resolve } from '../ir/walk.js';
import { anything, type Range } from './range.js';
import type { Ranges } from './ranges.js';

export function mayBe({ min, max, zeros, ones }: Range, n: number): boolean {
  return min <= n && n <= max && (zeros & n) === 0 && (ones & ~n) === 0;
}

/** `operand` gives the range of an operand by its position. */
type Test = (operand: (index: number) => Range, inst: Inst) => boolean;

const division: Test = (operand, { type }) => {
  if (scalarOf(type).class === 'float') return true;
  const divisor = operand(1);
  return !mayBe(divisor, 0) && !(mayBe(divisor, -1) && mayBe(operand(0), anything(divisor.type).min));
};

const shift: Test = (operand, { type }) => operand(1).max < scalarOf(type).bits;

const field: Test = (operand, { type, args }) =>
  operand(args.length - 2).max + operand(args.length - 1).max <= scalarOf(type).bits;

const TESTS: Partial<Record<Op, Test>> = {
  [Op.div]: division,
  [Op.rem]: division,
  [Op.shl]: shift,
  [Op.shr]: shift,
  [Op.bitfieldExtract]: field,
  [Op.bitfieldInsert]: field,
  [Op.clamp]: (operand) => operand(1).max <= operand(2).min,
  [Op.convert]: (operand, { type, args }) => {
    const to = scalarOf(type);
    if (scalarOf(args[0].type).class !== 'float' || to.class === 'float' || to.class === 'bool') return true;
    // The conversion of a NaN may give any number.
    return operand(0).min > anything(to).min - 1 && operand(0).max <= anything(to).max;
  },
};

/** Whether `rules.guarantees` gives the operation a result outside its domain. */
export function isGuaranteed(op: Op): boolean {
  return op in TESTS;
}

export function staysInDomain(ranges: Ranges, inst: Inst): boolean {
  return TESTS[inst.op]?.((index) => ranges.of(resolve(inst.args[index])), inst) ?? true;
}
