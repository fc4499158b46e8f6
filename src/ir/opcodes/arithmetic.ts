/** Arithmetic and comparisons. The type says whether they are signed, unsigned or floating-point. */
import { Op } from '../op.js';
import type { ScalarType } from '../types.js';
import { wrapper } from '../values.js';
import { ANY, type Components, componentwise, NUMBERS, type OpInfo, toBools, uniform } from './info.js';
import { Trait } from './traits.js';

const unary = uniform(NUMBERS, 1);
const binary = uniform(NUMBERS, 2);
const ordering = uniform(NUMBERS, 2, toBools);
const equality = uniform(ANY, 2, toBools);

const EXACT = { traits: Trait.arithmetic | Trait.exact };
const INFIX = { traits: Trait.arithmetic | Trait.infix };
const RING = { ...INFIX, commutative: true, associative: true };
const BOUND = EXACT.traits | Trait.bound;
const EXTREME = { ...RING, traits: BOUND };
const ORDERING = { traits: Trait.comparison };
const EQUALITY = { ...ORDERING, commutative: true };

/** Integer division is undefined by zero, and where the quotient overflows. */
const divisible: Components<2, boolean> = {
  int: (a, b, type) => b !== 0 && !(b === -1 && a === -(2 ** (type.bits - 1))),
  int64: (a, b) => b !== 0n && !(b === -1n && a === -(2n ** 63n)),
};

const MODULO = { traits: Trait.arithmetic | Trait.division | Trait.costly, defined: divisible };
const DIVISION = { ...MODULO, traits: MODULO.traits | Trait.infix };

/** If one operand is NaN, returns the other; of two zeros, returns the second. A target may choose differently. */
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
  [Op.neg]: componentwise<1>(unary, { any: (a) => -a }, EXACT),
  [Op.add]: componentwise<2>(binary, { any: (a, b) => a + b }, RING),
  [Op.sub]: componentwise<2>(binary, { any: (a, b) => a - b }, INFIX),
  [Op.mul]: componentwise<2>(binary, { any: (a, b) => a * b, int: (a, b) => Math.imul(a, b) }, RING),
  [Op.div]: componentwise<2>(
    binary,
    { float: (a, b) => a / b, int: (a, b) => (b ? Math.trunc(a / b) : a), int64: (a, b) => (b ? a / b : a) },
    DIVISION,
  ),
  /** The remainder that has the sign of the dividend. */
  [Op.rem]: componentwise<2>(binary, { float: (a, b) => a % b, any: (a, b) => (b ? a % b : 0) }, DIVISION),
  /** The remainder that has the sign of the divisor. */
  [Op.mod]: componentwise<2>(binary, { float: floatMod, any: (a, b) => (b ? ((a % b) + b) % b : 0) }, MODULO),
  [Op.abs]: componentwise<1>(unary, { float: (a) => Math.abs(a), any: (a) => (a < 0 ? -a : a) }, EXACT),
  [Op.sign]: componentwise<1>(unary, { any: (a) => (a > 0 ? 1 : a < 0 ? -1 : 0) }, EXACT),
  [Op.min]: componentwise<2>(binary, { any: min }, EXTREME),
  [Op.max]: componentwise<2>(binary, { any: max }, EXTREME),
  [Op.clamp]: componentwise<3>(
    uniform(NUMBERS, 3),
    { any: (x, low, high) => min(max(x, low), high) },
    { traits: BOUND, defined: { any: (_, low, high) => low <= high } },
  ),
  /** With a NaN, `ne` is true and every other comparison false. */
  [Op.eq]: componentwise<2>(equality, { any: (a, b) => a === b }, EQUALITY),
  [Op.ne]: componentwise<2>(equality, { any: (a, b) => a !== b }, EQUALITY),
  [Op.lt]: componentwise<2>(ordering, { any: (a, b) => a < b }, ORDERING),
  [Op.le]: componentwise<2>(ordering, { any: (a, b) => a <= b }, ORDERING),
  [Op.gt]: componentwise<2>(ordering, { any: (a, b) => a > b }, ORDERING),
  [Op.ge]: componentwise<2>(ordering, { any: (a, b) => a >= b }, ORDERING),
} satisfies Partial<Record<Op, OpInfo>>;
