/** Arithmetic on one 64-bit integer, held as a vector of two words with the low one first. */
import { constantIndex } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { F32, I32, type ScalarType, U32 } from '../../ir/types.js';
import { SINGLE } from '../operations/float-format.js';
import { branch, type Formula, iterate, routine, type Term, vector } from '../operations/term.js';

export const low = (x: Term): Term => x.swizzle(0);
export const high = (x: Term): Term => x.swizzle(1);
export const isNegative = (x: Term): Term => high(x).to(I32).lt(0);

export const add = routine('add64', ['x', 'y'], (x, y) => {
  const sum = x.add(y);
  return vector(low(sum), high(sum).add(low(x).op(Op.addCarry, low(y))));
});

export const subtract = routine('subtract64', ['x', 'y'], (x, y) => {
  const difference = x.sub(y);
  return vector(low(difference), high(difference).sub(low(x).op(Op.subBorrow, low(y))));
});

export const negate: Formula = (x) => subtract(x.like(0), x);

export const multiply = routine('multiply64', ['x', 'y'], (x, y) => {
  const crossed = x.mul(y.swizzle(1, 0));
  return vector(low(x).mul(low(y)), low(x).op(Op.mulHigh, low(y)).add(low(crossed)).add(high(crossed)));
});

function less(name: string, word: ScalarType): Formula {
  return routine(name, ['x', 'y'], (x, y) =>
    high(x)
      .eq(high(y))
      .pick(low(x).lt(low(y)), high(x).to(word).lt(high(y).to(word))),
  );
}

export const lessUnsigned = less('less_u64', U32);
export const lessSigned = less('less_i64', I32);

/**
 * Builds a 64-bit shift. `near` handles counts below 32, given the bits that cross between the words. `far` handles the
 * others, given the count less 32. A constant count needs only one of the two.
 */
function shift(name: string, crossing: Op, near: Formula, far: Formula): Formula {
  const across = (x: Term, count: Term | number): Term =>
    crossing === Op.shr ? low(x).shr(count) : high(x).shl(count);
  const byAny = routine(name, ['x', 'count'], (x, count) => {
    const within = count.and(31);
    // In two steps, since nothing crosses at a count of 0 and a word cannot be shifted by 32.
    const crossed = across(x, 1).op(crossing, within.xor(31));
    return count.lt(32).pick(near(x, within, crossed), far(x, within));
  });
  return (x, count) => {
    const known = constantIndex(count.inst);
    if (known === undefined) return byAny(x, count);
    const within = count.like(known % 32);
    return known >= 32 ? far(x, within) : known > 0 ? near(x, within, across(x, 32 - known)) : x;
  };
}

export const shiftLeft = shift(
  'shift_left64',
  Op.shr,
  (x, count, crossed) => vector(low(x).shl(count), high(x).shl(count).or(crossed)),
  (x, count) => vector(count.like(0), low(x).shl(count)),
);

function shiftRight(name: string, word: ScalarType): Formula {
  const top = (x: Term, count: Term | number): Term => high(x).to(word).shr(count).to(U32);
  return shift(
    name,
    Op.shl,
    (x, count, crossed) => vector(low(x).shr(count).or(crossed), top(x, count)),
    (x, count) => vector(top(x, count), word === I32 ? top(x, 31) : count.like(0)),
  );
}

export const shiftRightUnsigned = shiftRight('shift_right_u64', U32);
export const shiftRightSigned = shiftRight('shift_right_i64', I32);

/** The index of the highest set bit, or -1 for zero. */
function topBit(x: Term): Term {
  const places = x.op(Op.findMsb).to(I32);
  return low(places).max(high(places).or(32));
}

/** Long division, with a step for each bit that the quotient can have. */
function divideLong(x: Term, y: Term): Term {
  const gap = topBit(x).sub(topBit(y));
  const start = { quotient: x.like(0), rest: x, divisor: shiftLeft(y, gap.op(Op.clamp, 0, 63).to(U32)) };
  const [quotient, rest] = iterate(gap.add(1), start, (digits, left, divisor) => {
    const isShort = lessUnsigned(left, divisor);
    const one = low(x).like(1);
    return [
      shiftLeft(digits, one).or(vector(isShort.not().to(U32), one.like(0))),
      isShort.pick(left, subtract(left, divisor)),
      shiftRightUnsigned(divisor, one),
    ];
  });
  return vector(quotient, rest);
}

/** Unsigned division. The result has four words: the quotient and then the remainder. */
export const divide = routine('divide_u64', ['x', 'y'], (x, y) =>
  branch(
    high(x).or(high(y)).eq(0),
    () => vector(low(x).div(low(y)), low(x).like(0), low(x).op(Op.rem, low(y)), low(x).like(0)),
    () => divideLong(x, y),
  ),
);

/** Converts to float32. It rounds with integers, since a target may round a word of over 24 bits either way. */
export const toSingle = routine('u64_to_f32', ['x'], (x) => {
  const top = topBit(x);
  const raised = shiftLeft(x, top.to(U32).xor(63).and(63));
  const kept = high(raised).shr(8);
  const dropped = high(raised).and(0xff).or(low(raised).min(1));
  const significand = kept.add(dropped.add(kept.and(1)).gt(0x80).to(U32));
  return top
    .lt(0)
    .pick(0, SINGLE.pack(top.add(SINGLE.bias), significand))
    .as(F32);
});

/** Converts a non-negative float to a 64-bit integer. Each step is exact. */
export const fromFloat = routine('float_to_u64', ['x'], (x) => {
  const upper = x.mul(2 ** -32).op(Op.trunc);
  return vector(x.sub(upper.mul(2 ** 32)), upper).to(U32);
});
