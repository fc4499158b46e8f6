/**
 * IEEE 754 with unlimited precision and range: the reals with two zeros, two infinities and a NaN. A rule that holds
 * here differs from its pattern only by rounding.
 *
 * Each value is one real, so that `=` tells all of them apart. 0 stands for NaN, ±1/2 for the infinities, and
 * ±(1 + size) for a finite number of that sign and size.
 */
import { Op } from '../../ir/op.js';
import { F64 } from '../../ir/types.js';
import { wrapper } from '../../ir/values.js';
import { TRANSCENDENTALS } from './identities.js';
import { NUMBERS, real } from './numbers.js';
import { call, type Meaning, plain, type Scalars, type Site, type Theory, unknowns } from './theory.js';

const [NAN, INFINITY, ZERO, ONE] = ['0.0', '0.5', '1.0', '2.0'];

const isNan = (x: string): string => `(= ${x} ${NAN})`;
const isInfinite = (x: string): string => `(= (abs ${x}) ${INFINITY})`;
const isZero = (x: string): string => `(= (abs ${x}) ${ZERO})`;
const isNegative = (x: string): string => `(< ${x} 0.0)`;
const isSpecial = (x: string): string => `(<= (abs ${x}) ${ZERO})`;
const sizeOf = (x: string): string => `(- (abs ${x}) 1.0)`;
const ofSize = (size: string): string => `(+ 1.0 ${size})`;

/** The real that a finite value stands for. */
export const realOf = (x: string): string => `(ite ${isNegative(x)} (+ ${x} 1.0) (- ${x} 1.0))`;

const signed = (negative: string, x: string): string => `(let ((x ${x})) (ite ${negative} (- x) x))`;
const fromReal = (x: string, zero = ZERO): string =>
  `(let ((x ${x})) (ite (> x 0.0) (+ x 1.0) (ite (< x 0.0) (- x 1.0) ${zero})))`;

/** The result of the first pair whose condition holds, or else `otherwise`. */
const cases = (pairs: readonly (readonly [string, string])[], otherwise: string): string =>
  pairs.reduceRight((rest, [condition, result]) => `(ite ${condition} ${result} ${rest})`, otherwise);

const onReals = (op: Op): Meaning => NUMBERS.floats.meanings[op] as Meaning;

/** A sum with -0 is the other operand. Said so, the solver need not find that out inside every product. */
const add: Meaning = (_, a, b) =>
  cases(
    [
      [`(= ${b} (- ${ZERO}))`, a],
      [`(or ${isNan(a)} ${isNan(b)} (and ${isInfinite(a)} (= ${a} (- ${b}))))`, NAN],
      [isInfinite(a), a],
      [isInfinite(b), b],
    ],
    fromReal(`(+ ${realOf(a)} ${realOf(b)})`),
  );

/** A product or a quotient. It is NaN if one operand would make it infinite and the other zero. */
function scaled(a: string, b: string, grows: string, shrinks: string, size: string): string {
  const [infinite, zero] = [`(or ${isInfinite(a)} ${grows})`, `(or ${isZero(a)} ${shrinks})`];
  const magnitude = cases(
    [
      [`(or ${isNan(a)} ${isNan(b)} (and ${infinite} ${zero}))`, NAN],
      [infinite, INFINITY],
      [zero, ZERO],
    ],
    ofSize(size),
  );
  return signed(`(xor ${isNegative(a)} ${isNegative(b)})`, magnitude);
}

/** The operands are sorted, so that both orders give one term. */
const mul: Meaning = (_, ...operands) => {
  const [a, b] = operands.toSorted();
  return scaled(a, b, isInfinite(b), isZero(b), `(* ${sizeOf(a)} ${sizeOf(b)})`);
};

const div: Meaning = (site, a, b) =>
  scaled(a, b, isZero(b), isInfinite(b), onReals(Op.div)(site, sizeOf(a), sizeOf(b)));

const eq: Meaning = (_, a, b) => `(and (not ${isNan(a)}) (or (= ${a} ${b}) (and ${isZero(a)} ${isZero(b)})))`;

const lt: Meaning = (_, a, b) =>
  cases(
    [
      [`(or ${isNan(a)} ${isNan(b)} (= ${a} ${b}))`, 'false'],
      [isInfinite(a), isNegative(a)],
      [isInfinite(b), `(not ${isNegative(b)})`],
    ],
    `(< ${realOf(a)} ${realOf(b)})`,
  );

function rounding(op: Op): Meaning {
  return (site, a) =>
    `(ite ${isSpecial(a)} ${a} ${fromReal(onReals(op)(site, realOf(a)), signed(isNegative(a), ZERO))})`;
}

/** The root is an unknown function too, so that equal operands are seen to have equal roots with no arithmetic. */
const sqrt: Meaning = ({ script, unknown }, a) => {
  const root = unknown();
  script.assume(`(=> (> ${a} ${ZERO}) (and (> ${root} ${ZERO}) (= (* (- ${root} 1.0) (- ${root} 1.0)) (- ${a} 1.0))))`);
  return `(ite (> ${a} ${ZERO}) ${root} (ite (or ${isZero(a)} (= ${a} ${INFINITY})) ${a} ${NAN}))`;
};

/** A finite number above zero, of which nothing else is known. */
function positive({ unknown }: Site): string {
  const x = unknown();
  return `(ite (> ${x} ${ZERO}) ${x} ${ONE})`;
}

const exp2: Meaning = (site, a) =>
  cases(
    [
      [isNan(a), NAN],
      [isInfinite(a), `(ite ${isNegative(a)} ${ZERO} ${INFINITY})`],
    ],
    positive(site),
  );

/** Nothing is known of the power of a negative base. */
const pow: Meaning = (site, x, y) => {
  const isAboveOne = `(or ${isInfinite(x)} (> (abs ${x}) ${ONE}))`;
  const extreme = `(ite (xor ${isAboveOne} ${isNegative(y)}) ${INFINITY} ${ZERO})`;
  const isOdd = `(and (not ${isInfinite(y)}) (is_int (/ (+ ${realOf(y)} 1.0) 2.0)))`;
  return cases(
    [
      [isZero(y), ONE],
      [`(or ${isNan(x)} ${isNan(y)})`, NAN],
      [isZero(x), signed(`(and ${isNegative(x)} ${isOdd})`, extreme)],
      [isNegative(x), site.unknown()],
      [`(= ${x} ${ONE})`, `(ite ${isInfinite(y)} ${NAN} ${ONE})`],
      [`(or ${isInfinite(x)} ${isInfinite(y)})`, extreme],
    ],
    positive(site),
  );
};

function literal(x: number): string {
  if (Number.isNaN(x)) return NAN;
  if (x < 0 || Object.is(x, -0)) return `(- ${literal(-x)})`;
  return x === Infinity ? INFINITY : ofSize(real(x));
}

function decode(x: number): number {
  const size = Math.abs(x);
  return Math.sign(x) * (size < 1 ? Infinity : size - 1);
}

const FLOATS: Scalars = {
  sort: () => 'Real',
  literal: (x) => literal(x as number),
  variable: (script) => {
    const x = script.declare('Real');
    script.assume(`(or ${isNan(x)} ${isInfinite(x)} (>= (abs ${x}) ${ZERO}))`);
    return plain(x);
  },
  read: (text, type) => wrapper(type)(decode(NUMBERS.floats.read(text, F64) as number)),
  meanings: {
    ...unknowns([...TRANSCENDENTALS, Op.rem, Op.ldexp, Op.frexpMantissa, Op.frexpExponent]),
    ...Object.fromEntries([Op.floor, Op.ceil, Op.trunc, Op.roundEven].map((op) => [op, rounding(op)])),
    [Op.neg]: call('-'),
    [Op.abs]: call('abs'),
    [Op.add]: add,
    [Op.mul]: mul,
    [Op.div]: div,
    [Op.fma]: (site, a, b, c) => add(site, site.script.define('Real', mul(site, a, b)), c),
    [Op.sqrt]: sqrt,
    [Op.exp2]: exp2,
    [Op.pow]: pow,
    [Op.eq]: eq,
    [Op.lt]: lt,
    [Op.le]: (site, a, b) => `(or ${lt(site, a, b)} ${eq(site, a, b)})`,
    [Op.isNan]: (_, a) => isNan(a),
    [Op.isInf]: (_, a) => isInfinite(a),
    [Op.convert]: (site, a) => (site.to.class === 'float' ? a : onReals(Op.convert)(site, realOf(a))),
  },
};

const convertInteger: Meaning = (site, a) => {
  const converted = (NUMBERS.integers.meanings[Op.convert] as Meaning)(site, a);
  return site.to.class === 'float' ? fromReal(converted) : converted;
};

export const EXTENDED: Theory = {
  integers: { ...NUMBERS.integers, meanings: { ...NUMBERS.integers.meanings, [Op.convert]: convertInteger } },
  floats: FLOATS,
  hasBits: false,
  hasSpecials: true,
};

/** Whether two values are the same NaN, infinity or zero, or else finite numbers of one sign. */
export function sameClass(a: string, b: string): string {
  return `(ite (or ${isSpecial(a)} ${isSpecial(b)}) (= ${a} ${b}) (= ${isNegative(a)} ${isNegative(b)}))`;
}
