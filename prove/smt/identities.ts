/**
 * All that the proofs assume of the transcendental functions, besides that they are functions. An identity is put to
 * the solver for the operands that its function is applied to, and holds where both of its sides are defined.
 * `meanings.ts` tries each against the evaluator.
 */
import { Op } from '../../src/ir/op.js';
import type { Term } from '../../src/lower/operations/term.js';

export const TRANSCENDENTALS: readonly Op[] = [
  [Op.pow, Op.exp, Op.exp2, Op.log, Op.log2],
  [Op.sin, Op.cos, Op.tan, Op.asin, Op.acos, Op.atan, Op.atan2],
  [Op.sinh, Op.cosh, Op.tanh, Op.asinh, Op.acosh, Op.atanh],
].flat();

export interface Identity {
  readonly of: Op;
  /** It holds for rounded floats too, with their zeros, infinities and NaNs. */
  readonly isExact: boolean;
  /** Two sides that are the same, or a bool that is true. */
  readonly says: (x: Term, y: Term) => [Term, Term] | Term;
  /** `x` and `y` are not its two operands, but the operands of any two applications. */
  readonly isOfPairs?: boolean;
}

const exact = (of: Op, says: Identity['says']): Identity => ({ of, isExact: true, says });
const real = (of: Op, says: Identity['says']): Identity => ({ of, isExact: false, says });

const exp2 = (x: Term): Term => x.op(Op.exp2);
const log2 = (x: Term): Term => x.op(Op.log2);

const ODD = [Op.sin, Op.tan, Op.asin, Op.atan, Op.sinh, Op.tanh, Op.asinh, Op.atanh];

export const IDENTITIES: readonly Identity[] = [
  ...ODD.map((f) => exact(f, (x) => [x.neg().op(f), x.op(f).neg()])),
  ...[Op.cos, Op.cosh].map((f) => exact(f, (x) => [x.neg().op(f), x.op(f)])),
  ...[Op.sin, Op.cos, Op.tanh].map((f) => exact(f, (x) => x.op(f).op(Op.abs).gt(1).not())),
  ...[Op.exp, Op.exp2, Op.cosh].map((f) => exact(f, (x) => [x.op(f).op(Op.abs), x.op(f)])),

  real(Op.exp2, (x) => exp2(x).gt(0)),
  real(Op.exp2, (x) => [log2(exp2(x)), x]),
  real(Op.exp2, (x) => [exp2(x.like(1)), x.like(2)]),
  { ...real(Op.exp2, (x, y) => [exp2(x.add(y)), exp2(x).mul(exp2(y))]), isOfPairs: true },
  real(Op.log2, (x) => [exp2(log2(x)), x]),
  real(Op.log2, (x) => [log2(x.like(2)), x.like(1)]),
  real(Op.exp, (x) => [x.op(Op.exp), exp2(x.div(Math.LN2))]),
  real(Op.log, (x) => [x.op(Op.log), log2(x).mul(Math.LN2)]),
  real(Op.pow, (x, y) => [x.op(Op.pow, y), x.eq(0).pick(0, exp2(y.mul(log2(x))))]),
  real(Op.tan, (x) => [x.op(Op.tan).mul(x.op(Op.cos)), x.op(Op.sin)]),
];
