/**
 * All that the proofs assume of the transcendental functions, besides that they are functions. An identity is put to
 * the solver for the operands that its function is applied to, and holds over the reals where both of its sides are
 * defined. `prove/meanings.ts` tries each against the evaluator.
 */
import { Op } from '../../ir/op.js';
import type { Term } from '../../lower/operations/term.js';

export const TRANSCENDENTALS: readonly Op[] = [
  [Op.pow, Op.exp, Op.exp2, Op.log, Op.log2],
  [Op.sin, Op.cos, Op.tan, Op.asin, Op.acos, Op.atan, Op.atan2],
  [Op.sinh, Op.cosh, Op.tanh, Op.asinh, Op.acosh, Op.atanh],
].flat();

export interface Identity {
  readonly of: Op;
  /** Two sides that are the same, or a bool that is true. */
  readonly says: (x: Term, y: Term) => [Term, Term] | Term;
  /** `x` and `y` are not its two operands, but the operands of any two applications. */
  readonly isOfPairs?: boolean;
}

const exp2 = (x: Term): Term => x.op(Op.exp2);
const log2 = (x: Term): Term => x.op(Op.log2);

/** Each is applied once, in this order, so it covers what those before it bring in. */
export const IDENTITIES: readonly Identity[] = [
  { of: Op.pow, says: (x, y) => [x.op(Op.pow, y), x.eq(0).pick(0, exp2(y.mul(log2(x))))] },
  { of: Op.log2, says: (x) => [log2(x.like(2)), x.like(1)] },
  { of: Op.log2, says: (x) => [exp2(log2(x)), x] },
  { of: Op.exp2, says: (x) => exp2(x).gt(0) },
  { of: Op.exp2, says: (x, y) => [exp2(x.add(y)), exp2(x).mul(exp2(y))], isOfPairs: true },
];
