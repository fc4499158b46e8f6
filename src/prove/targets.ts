/**
 * The operations whose results on a NaN, an infinity or a zero differ between drivers. Each is written out with bools
 * that stand for the driver's choices. Those become inputs of the claim, so a rule must hold whatever they are.
 */
import type { Inst } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { BOOL } from '../ir/types.js';
import type { Term } from '../lower/operations/term.js';
import { type Claim, input, isFloat, substitute, term } from './claim.js';

/** Gives the bool for a choice. A driver makes each choice once, for all the operations of a shader. */
type Choose = (name: string) => Term;
type Variation = (choose: Choose, ...operands: Term[]) => Term;

/** x86 picks the second operand in all four cases, ARM the NaN, and most GPUs the number. */
function bound(name: string, comparison: Op): Variation {
  return (choose, a, b) => {
    const first = (of: string): Term => choose(`${name} picks the first of ${of}`).pick(a, b);
    const ofZeros = a.like(1).div(a).lt(0).pick(first('-0 and 0'), first('0 and -0'));
    const ofNumbers = a.eq(b).pick(ofZeros, a.op(comparison, b).pick(a, b));
    return a.op(Op.isNan).pick(first('NaN and x'), b.op(Op.isNan).pick(first('x and NaN'), ofNumbers));
  };
}

/** A driver may have an instruction for this, which need not pick as its `min` and `max` do. */
const clamp: Variation = (choose, x, low, high) =>
  bound("clamp's min", Op.lt)(choose, bound("clamp's max", Op.gt)(choose, x, low), high);

const VARIATIONS: Partial<Record<Op, Variation>> = {
  [Op.min]: bound('min', Op.lt),
  [Op.max]: bound('max', Op.gt),
  [Op.clamp]: clamp,
  [Op.saturate]: (choose, x) => clamp(choose, x, x.like(0), x.like(1)),
  [Op.mix]: (choose, a, b, t) => choose('mix subtracts').pick(a.add(t.mul(b.sub(a))), a.op(Op.mix, b, t)),
  [Op.fract]: (choose, x) => {
    const fraction = x.op(Op.fract);
    return fraction.op(Op.isNan).pick(choose('fract is below 1').pick(x.like(0.5), fraction), fraction);
  },
  // A logarithm that is read off the bits has no sign, and takes a NaN for a number above all others.
  [Op.pow]: (choose, x, y) =>
    choose('pow reads bits')
      .pick(x.op(Op.isNan).pick(x.like(Infinity), x.op(Op.abs)), x)
      .op(Op.pow, y),
  // A step of Newton's method multiplies the infinite estimate by zero.
  [Op.inverseSqrt]: (choose, x) => {
    const root = x.op(Op.inverseSqrt);
    return x.eq(0).pick(choose('inverseSqrt refines').pick(root.mul(x), root), root);
  },
};

export const differsByTarget = (value: Inst): boolean => isFloat(value) && value.op in VARIATIONS;

export function onEveryTarget(claim: Claim): Claim {
  const choices = new Map<string, Inst>();
  const choose: Choose = (name) => {
    if (!choices.has(name)) choices.set(name, input(BOOL, `'${name}'`));
    return term(choices.get(name) as Inst);
  };
  const vary = (value: Inst): Inst =>
    differsByTarget(value) ? (VARIATIONS[value.op] as Variation)(choose, ...value.args.map(term)).inst : value;
  const [before, after] = [claim.before, claim.after].map((side) => substitute(side, new Map(), vary));
  return { ...claim, inputs: [...claim.inputs, ...choices.values()], before, after };
}
