/** Arithmetic and comparisons. The type says whether they are signed, unsigned or floating-point. */
import { Op } from '../op.js';
import type { ScalarType } from '../types.js';
import { wrapper } from '../values.js';
import { ANY, type Lanes, lanewise, NUMBERS, type OpInfo, toBools, uniform } from './info.js';

const unary = uniform(NUMBERS, 1);
const binary = uniform(NUMBERS, 2);
const ordering = uniform(NUMBERS, 2, toBools);
const equality = uniform(ANY, 2, toBools);
const RING = { commutative: true, associative: true };

/** Integer division is undefined by zero, and where the quotient overflows. */
const divisible: Lanes<2, boolean> = {
  int: (a, b, type) => b !== 0 && !(b === -1 && a === -(2 ** (type.bits - 1))),
  long: (a, b) => b !== 0n && !(b === -1n && a === -(2n ** 63n)),
};

/** A NaN gives way to the other operand, and of two zeros the second is taken. Other targets may pick otherwise. */
function min(a: number, b: number): number {
  return a < b || Number.isNaN(b) ? a : b;
}

function max(a: number, b: number): number {
  return a > b || Number.isNaN(b) ? a : b;
}

function floatMod(a: number, b: number, type: ScalarType): number {
  const round = wrapper(type) as (x: number) => number;
  return a - round(b * Math.floor(round(a / b)));
}

export const ARITHMETIC = {
  [Op.neg]: lanewise<1>(unary, { any: (a) => -a }),
  [Op.add]: lanewise<2>(binary, { any: (a, b) => a + b }, RING),
  [Op.sub]: lanewise<2>(binary, { any: (a, b) => a - b }),
  [Op.mul]: lanewise<2>(binary, { any: (a, b) => a * b, int: (a, b) => Math.imul(a, b) }, RING),
  [Op.div]: lanewise<2>(
    binary,
    { float: (a, b) => a / b, int: (a, b) => (b ? Math.trunc(a / b) : a), long: (a, b) => (b ? a / b : a) },
    { defined: divisible },
  ),
  /** The remainder that has the sign of the dividend. */
  [Op.rem]: lanewise<2>(binary, { float: (a, b) => a % b, any: (a, b) => (b ? a % b : 0) }, { defined: divisible }),
  /** The remainder that has the sign of the divisor. */
  [Op.mod]: lanewise<2>(
    binary,
    { float: floatMod, any: (a, b) => (b ? ((a % b) + b) % b : 0) },
    { defined: divisible },
  ),
  [Op.abs]: lanewise<1>(unary, { float: (a) => Math.abs(a), any: (a) => (a < 0 ? -a : a) }),
  [Op.sign]: lanewise<1>(unary, { any: (a) => (a > 0 ? 1 : a < 0 ? -1 : 0) }),
  [Op.min]: lanewise<2>(binary, { any: min }, RING),
  [Op.max]: lanewise<2>(binary, { any: max }, RING),
  [Op.clamp]: lanewise<3>(
    uniform(NUMBERS, 3),
    { any: (x, low, high) => min(max(x, low), high) },
    { defined: { any: (_, low, high) => low <= high } },
  ),
  /** With a NaN, `ne` is true and every other comparison false. */
  [Op.eq]: lanewise<2>(equality, { any: (a, b) => a === b }, { commutative: true }),
  [Op.ne]: lanewise<2>(equality, { any: (a, b) => a !== b }, { commutative: true }),
  [Op.lt]: lanewise<2>(ordering, { any: (a, b) => a < b }),
  [Op.le]: lanewise<2>(ordering, { any: (a, b) => a <= b }),
  [Op.gt]: lanewise<2>(ordering, { any: (a, b) => a > b }),
  [Op.ge]: lanewise<2>(ordering, { any: (a, b) => a >= b }),
} satisfies Partial<Record<Op, OpInfo>>;
