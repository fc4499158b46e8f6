/** Lowers integer operations to simpler arithmetic, component by component and without branches. */
import { Op } from '../../ir/op.js';
import { scalarOf } from '../../ir/type-queries.js';
import { F32, scalarType, U32 } from '../../ir/types.js';
import { onWords } from './bits.js';
import type { Lowerings } from './lowering.js';
import { expansion, type Formula, routine, type Term } from './term.js';

const isSigned = (x: Term): boolean => x.scalar.class === 'int';
const toUnsigned = (x: Term): Term => x.to(scalarType('uint', x.scalar.bits));

/** The absolute value as an unsigned number, which is also correct for the most negative integer. */
export function magnitude(x: Term): Term {
  return isSigned(x) ? toUnsigned(x.op(Op.abs)) : x;
}

/** Long multiplication of half-words of h bits. Neither sum can overflow: (2^h - 1)^2 + 2 (2^h - 1) = 2^2h - 1. */
const unsignedMulHigh = routine('mul_high', ['x', 'y'], (x, y) => {
  const half = x.scalar.bits / 2;
  const mask = 2 ** half - 1;
  const [x0, x1, y0, y1] = [x.and(mask), x.shr(half), y.and(mask), y.shr(half)];
  const first = x1.mul(y0).add(x0.mul(y0).shr(half));
  const second = x0.mul(y1).add(first.and(mask));
  return x1.mul(y1).add(first.shr(half)).add(second.shr(half));
});

/** Read as unsigned, a negative operand is 2^n too large, which adds the other operand to the upper half. */
const signedMulHigh: Formula = (x, y) => {
  const excess = (negative: Term, other: Term): Term => negative.shr(x.scalar.bits - 1).and(other);
  return toUnsigned(x).op(Op.mulHigh, toUnsigned(y)).to(x.scalar).sub(excess(x, y)).sub(excess(y, x));
};

/** This is below 2^32 by more than the combined error of a conversion to float and a float division. */
const ALMOST_2_32 = 2 ** 32 - 2 ** 12;

/**
 * Multiplies by the reciprocal, 2^32 / y. Floats give 19 bits of that, from below, and a step of Newton's method leaves
 * it less than 2 short. The quotient is then at most 2 short.
 */
const unsignedQuotient = routine('divide', ['x', 'y'], (x, divisor) => {
  const y = divisor.max(1);
  const estimate = y.like(ALMOST_2_32, F32).div(y.to(F32)).to(U32);
  const reciprocal = estimate.add(estimate.op(Op.mulHigh, estimate.mul(y).neg()));
  const quotient = x.op(Op.mulHigh, reciprocal);
  const rest = x.sub(quotient.mul(y));
  return quotient.add(rest.ge(y).to(U32)).add(rest.shr(1).ge(y).to(U32));
});

function onMagnitudes(op: Op, x: Term, y: Term, sign: Term): Term {
  const size = magnitude(x).op(op, magnitude(y)).to(x.scalar);
  return sign.lt(0).pick(size.neg(), size);
}

export const signedQuotient: Formula = (x, y) => onMagnitudes(Op.div, x, y, x.xor(y));
export const signedRemainder: Formula = (x, y) => onMagnitudes(Op.rem, x, y, x);

const { expand: onWordRemainders } = onWords('signedRemainder', signedRemainder);

export const REMAINDER_LOWERINGS: Lowerings = {
  [Op.rem]: {
    unless: 'signedRemainder',
    expand: (b, inst, x, y) => (scalarOf(x.type).class === 'int' ? onWordRemainders(b, inst, x, y) : undefined),
  },
};

export const INTEGER_LOWERINGS = {
  [Op.addCarry]: { unless: 'carry', expand: expansion((x, y) => x.add(y).lt(x).to(x.scalar)) },
  [Op.subBorrow]: { unless: 'borrow', expand: expansion((x, y) => x.lt(y).to(x.scalar)) },
  [Op.mulHigh]: {
    unless: 'mulHigh',
    expand: expansion((x, y) => (isSigned(x) ? signedMulHigh : unsignedMulHigh)(x, y)),
  },
  [Op.div]: onWords('integerDivision', (x, y) => (isSigned(x) ? signedQuotient : unsignedQuotient)(x, y)),
  [Op.rem]: onWords('integerDivision', (x, y) => x.sub(x.div(y).mul(y))),
} satisfies Lowerings;
