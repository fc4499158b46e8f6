/**
 * The conditions that a rule may put on a variable or an operation. Each is defined once, in one of three tables, and
 * the prover reads the same tables.
 */
import type { Origins } from '../../analysis/origins.js';
import type { Range } from '../../analysis/range.js';
import type { Ranges } from '../../analysis/ranges.js';
import { mayBeMinusZero } from '../../analysis/zero-signs.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isInteger } from '../../ir/type-queries.js';
import { BOOL, type ScalarType } from '../../ir/types.js';
import { componentsOf } from '../../ir/values.js';
import { buildTerm, parseTerm, type Term } from './term.js';

export interface Analyses {
  readonly ranges: Ranges;
  readonly origins: Origins;
}

/** Tests a value, given the type of its components and a mask of the components that are read. */
export type Predicate = (this: Analyses, value: Inst, type: ScalarType, mask: number) => boolean;

/** The predicates that restrict the types at which a rule applies. A matrix counts as having no components. */
export const TYPE_TESTS: Readonly<Record<string, (type: ScalarType, components: number) => boolean>> = {
  isFloat: (type) => type.class === 'float',
  isInt: isInteger,
  isSigned: (type) => type.class === 'int',
  isUnsigned: (type) => type.class === 'uint',
  isBool: (type) => type.class === 'bool',
  /** An integer or a bool, which cannot be NaN. */
  isExact: (type) => type.class !== 'float',
  is16: (type) => type.bits === 16,
  is32: (type) => type.bits === 32,
  is64: (type) => type.bits === 64,
  isUpTo32: (type) => type.bits <= 32,
  /** A bool counts as 32 bits. */
  isAtLeast32: (type) => type.bits >= 32,
  isScalar: (_, components) => components === 1,
  isVector: (_, components) => components > 1,
};

/**
 * The predicates on values. Each holds if its term is known to be true for every component `x` that is read. A NaN
 * fails every comparison.
 */
export const MEANINGS: Readonly<Record<string, string>> = {
  /** The lowest signed integer has one bit set, but is not positive. */
  isPositivePowerOfTwo: '(and (gt x 0) (eq (and x (sub x 1)) 0))',
  /** The lowest signed integer is left out, since its negation is not the positive power. */
  isNegativePowerOfTwo: '(and (and (lt x 0) (gt (neg x) 0)) (eq (and (neg x) (not x)) 0))',
  isZeroToOne: '(and (ge x 0) (le x 1))',
  /** A float may still be NaN or -0. */
  isNonNegative: '(not (lt x 0))',
  isFinite: '(lt (abs x) Infinity)',
  /** Anything but a NaN. */
  isNumber: '(le x Infinity)',
  isNotMinusZero: '(or (ne x 0) (gt (div 1 x) 0))',
};

/** A range does not hold the sign of a zero, so this meaning is decided by an analysis of its own. */
const isNotMinusZero: Predicate = function (value) {
  return !mayBeMinusZero(this.ranges, value);
};

/** The heuristics, which say whether a rule is profitable. A rule must be correct without them. */
export const HINTS: Readonly<Record<string, Predicate>> = {
  isUsedOnce: (value) => value.uses <= 1,
  /**
   * The value is used once and does not feed the position, which must round the same in every shader that computes it.
   */
  isFusible(value) {
    return value.uses <= 1 && !this.origins.feedsPosition(value);
  },
  /** Unlike `is64`, this leaves the rule to be checked at the widths that a solver can manage. */
  isLong: (_, type) => type.bits === 64,
  /** The same for all invocations, though not a constant. */
  isUniform(value) {
    return value.op !== Op.constant && this.origins.isUniform(value);
  },
  isVarying(value) {
    return !this.origins.isUniform(value);
  },
  /** A constant that a product takes without rounding: a power of two of either sign, and of moderate size. */
  isScale: (scale, _, mask) =>
    scale.op === Op.constant &&
    componentsOf(scale.value).every((x, component) => {
      const exponent = Math.log2(Math.abs(Number(x)));
      return !((mask >> component) & 1) || (Number.isInteger(exponent) && Math.abs(exponent) <= 14);
    }),
};

const parsed: Record<string, Predicate> = { isNotMinusZero };

export function predicateNamed(name: string): Predicate {
  if (!HINTS[name] && !MEANINGS[name]) throw new Error(`there is no predicate ${name}`);
  parsed[name] ??= HINTS[name] ?? predicateMeaning(MEANINGS[name], name.endsWith('PowerOfTwo'));
  return parsed[name];
}

/**
 * Builds the predicate for a term of `MEANINGS`. With `needsBits`, it is false for floats, which use `isScale` instead.
 */
export function predicateMeaning(text: string, needsBits: boolean): Predicate {
  const meaning = parseTerm(text, []);
  return function (value, type, mask) {
    if (needsBits && !isInteger(type)) return false;
    const { ranges } = this;
    // The components of a constant are asked one by one: 2 and 4 are powers of two, but not all that lies between them.
    if (value.op !== Op.constant) return isTrue(ranges, meaning, [ranges.of(value, mask)]);
    for (let component = 1; component <= mask; component *= 2)
      if (mask & component && !isTrue(ranges, meaning, [ranges.of(value, component)])) return false;
    return true;
  };
}

export function isTrue(ranges: Ranges, term: Term, bindings: readonly Range[]): boolean {
  if (term.kind === 'operation' && term.op === Op.and)
    return isTrue(ranges, term.operands[0], bindings) && isTrue(ranges, term.operands[1], bindings);
  const isNegated = term.kind === 'operation' && term.op === Op.not;
  return buildTerm(ranges, isNegated ? term.operands[0] : term, bindings, BOOL).value === !isNegated;
}
