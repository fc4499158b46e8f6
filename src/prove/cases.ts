/**
 * Splits a claim by the values of a choice, a divisor or a shift's count. In each case that is a constant, and what was
 * a large circuit or a product of unknowns becomes wiring or a linear sum.
 */
import type { Inst } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { evaluate, isDefined, OPCODES } from '../ir/opcodes/table.js';
import { isInteger, scalarOf } from '../ir/type-queries.js';
import { BOOL } from '../ir/types.js';
import { type Scalar, wrapper } from '../ir/values.js';
import { type Claim, constant, isFloat, substitute, term, valuesIn } from './claim.js';

export interface Split {
  readonly cases: readonly Claim[];
  /** All that the cases leave out. They are only a guess until no input is shown to be left for this. */
  readonly rest: Claim;
}

/** Floats are left alone, since the evaluator is only one of the ways that a target may round. */
function fold(inst: Inst): Inst {
  const { args, type } = inst;
  if ([inst, ...args].some(isFloat) || args.length === 0 || args.some(({ op }) => op !== Op.constant)) return inst;
  const operands = args.map(({ value }) => value);
  return isDefined(inst, operands) ? constant(type, evaluate(inst, operands)) : inst;
}

function splitOn(claim: Claim, subject: Inst, scalars: readonly Scalar[]): Split {
  const values = [...new Set(scalars)].map((x) => constant(subject.type, x));
  const caseOf = (value: Inst): Claim => {
    const fix = (root: Inst): Inst => substitute(root, new Map([[subject, value]]), fold);
    const conditions = [...claim.conditions.map(fix), term(subject).eq(term(value)).inst];
    return { ...claim, conditions, before: fix(claim.before), after: fix(claim.after) };
  };
  return {
    cases: values
      .map(caseOf)
      .filter(({ conditions }) => conditions.every((one) => one.op !== Op.constant || one.value)),
    rest: { ...claim, conditions: [...claim.conditions, ...values.map((value) => term(subject).ne(term(value)).inst)] },
  };
}

/** A value that may be undefined would be in no case, and not in the rest either. */
function canSplit(value: Inst): boolean {
  const isScalar = value.type.kind === 'scalar' && isInteger(value.type);
  return isScalar && value.op !== Op.constant && valuesIn(value).every(({ op }) => !OPCODES[op].domain);
}

/** By the first divisor as a power of two, by the first count, and by the first bool input. */
export function* splitsOf(claim: Claim): Generator<Split> {
  const values = valuesIn(claim.before, claim.after);
  const first = (...ops: Op[]): Inst | undefined =>
    values.find(({ op, args }) => ops.includes(op) && canSplit(args[1]));
  const places = ({ type }: Inst): number[] => Array.from({ length: scalarOf(type).bits }, (_, i) => i);
  const [division, shift] = [first(Op.div, Op.rem, Op.mod), first(Op.shl, Op.shr)];
  if (division) {
    const powers = places(division)
      .flatMap((place) => [2 ** place, -(2 ** place)])
      .map(wrapper(scalarOf(division.type)));
    yield splitOn(claim, division.args[1], powers);
  }
  if (shift) yield splitOn(claim, shift.args[1], places(shift));
  const choice = claim.inputs.find(({ type }) => type === BOOL);
  if (choice) yield splitOn(claim, choice, [false, true]);
}
