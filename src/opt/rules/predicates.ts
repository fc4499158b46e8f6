/**
 * The conditions that a rule may put on a variable or an operation. Each is defined once, in one of three tables, and
 * the prover reads the same tables.
 */
import type { Ranges } from '../../analysis/ranges.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isInteger, type ScalarType } from '../../ir/types.js';
import { buildTerm, parseTerm, type Term } from './term.js';

/** Of a value, the type that its lanes are read as, and a bit for each lane that is read. */
export type Predicate = (this: Ranges, value: Inst, type: ScalarType, mask: number) => boolean;

/** These choose the types at which a rule applies. */
export const TYPE_TESTS: Readonly<Record<string, (type: ScalarType, lanes: number) => boolean>> = {
  isFloat: (type) => type.class === 'float',
  isInt: isInteger,
  isSigned: (type) => type.class === 'int',
  isUnsigned: (type) => type.class === 'uint',
  isBool: (type) => type.class === 'bool',
  /** An integer or a bool, which cannot be NaN. */
  isExact: (type) => type.class !== 'float',
  is32: (type) => type.bits === 32,
  isUpTo32: (type) => type.bits <= 32,
  isScalar: (_, lanes) => lanes === 1,
  isVector: (_, lanes) => lanes > 1,
};

/** These hold if the term is known to be true with each lane that is read as `x`. A NaN fails every comparison. */
export const MEANINGS: Readonly<Record<string, string>> = {
  /** The lowest signed integer has one bit set, but is not positive. */
  isPositivePowerOfTwo: '(and (gt x 0) (eq (bitCount x) 1))',
  /** The lowest signed integer is left out, since its negation is not the positive power. */
  isNegativePowerOfTwo: '(and (lt x 0) (and (gt (neg x) 0) (eq (bitCount (neg x)) 1)))',
  isZeroToOne: '(and (ge x 0) (le x 1))',
  isNonNegative: '(ge x 0)',
  isFinite: '(lt (abs x) Infinity)',
};

/** These say whether a rule pays. It must be right without them. */
export const HINTS: Readonly<Record<string, Predicate>> = {
  isUsedOnce: (value) => value.uses <= 1,
  isNotConstant: (value) => value.op !== Op.constant,
};

export function predicateNamed(name: string): Predicate {
  const test = TYPE_TESTS[name];
  if (test) return (_, type, mask) => test(type, mask & (mask - 1) ? 2 : 1);
  if (HINTS[name]) return HINTS[name];
  if (!MEANINGS[name]) throw new Error(`there is no predicate ${name}`);
  const meaning = parseTerm(MEANINGS[name], []);
  return function (value, type, mask) {
    // The lanes of a constant are asked one by one: 2 and 4 are powers of two, but not all that lies between them.
    if (value.op !== Op.constant) return isTrue(this, meaning, [this.of(value, mask)], type);
    for (let lane = 1; lane <= mask; lane *= 2)
      if (mask & lane && !isTrue(this, meaning, [this.of(value, lane)], type)) return false;
    return true;
  };
}

export function isTrue(ranges: Ranges, term: Term, bindings: ReturnType<Ranges['of']>[], type: ScalarType): boolean {
  return buildTerm(ranges, term, bindings, type).value === true;
}
