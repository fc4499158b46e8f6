/**
 * Numbers as mathematics has them: integers with a `mod` wherever one may wrap, and reals for floats. Wide products,
 * which are hopeless as circuits, are polynomials here. Operations on bits are known only where they are arithmetic.
 */
import { Op } from '../../ir/op.js';
import type { ScalarType } from '../../ir/types.js';
import { exponentOf, wrapper } from '../../ir/values.js';
import { TRANSCENDENTALS } from './identities.js';
import { call, type Meaning, plain, type Scalars, type Theory, unknowns } from './theory.js';

const power = (exponent: number): bigint => 1n << BigInt(exponent);
const least = (type: ScalarType): bigint => (type.class === 'int' ? -power(type.bits - 1) : 0n);
const integer = (n: bigint): string => (n < 0n ? `(- ${-n})` : String(n));
const known = (term: string): bigint | undefined => (/^\d+$/.test(term) ? BigInt(term) : undefined);

/** From `1.5`, `(- 1.5)` or `1.414?`. */
const digits = (text: string): string => text.replace(/[() ?]/g, '');

function wrap(x: string, type: ScalarType): string {
  const low = -least(type);
  return low ? `(- (mod (+ ${x} ${low}) ${power(type.bits)}) ${low})` : `(mod ${x} ${power(type.bits)})`;
}

/** For what is out by less than the modulus. A choice is cheaper than a `mod`. */
function wrapOnce(x: string, type: ScalarType): string {
  const [low, size] = [least(type), power(type.bits)];
  return `(let ((x ${x})) (ite (< x ${integer(low)}) (+ x ${size}) (ite (< x ${low + size}) x (- x ${size}))))`;
}

const allOnes = (type: ScalarType): string => (type.class === 'int' ? '(- 1)' : String(power(type.bits) - 1n));

/** SMT's division rounds so that the remainder is not negative. */
const quotient = (a: string, b: string, type: ScalarType): string =>
  type.class === 'int' ? `(ite (>= ${a} 0) (div ${a} ${b}) (- (div (- ${a}) ${b})))` : `(div ${a} ${b})`;

const remainder = (a: string, b: string, type: ScalarType): string =>
  type.class === 'int' ? `(ite (>= ${a} 0) (mod ${a} ${b}) (- (mod (- ${a}) ${b})))` : `(mod ${a} ${b})`;

function shift(by: (a: string, factor: bigint, type: ScalarType) => string): Meaning {
  return ({ type }, a, count) => {
    const fixed = known(count);
    if (fixed !== undefined) return by(a, power(Number(fixed) % type.bits), type);
    const counts = Array.from({ length: type.bits - 1 }, (_, i) => i + 1);
    return counts.reduce((rest, n) => `(ite (= ${count} ${n}) ${by(a, power(n), type)} ${rest})`, a);
  };
}

/** With a mask of low bits, with none, or with all. */
const and: Meaning = ({ type, unknown }, a, b) => {
  const mask = known(b);
  if (mask !== undefined && (mask & (mask + 1n)) === 0n) return `(mod ${a} ${mask + 1n})`;
  const ones = allOnes(type);
  return `(ite (or (= ${a} 0) (= ${b} ${ones})) ${a} (ite (or (= ${b} 0) (= ${a} ${ones})) ${b} ${unknown()}))`;
};

const INTEGERS: Scalars = {
  sort: () => 'Int',
  literal: (x) => integer(BigInt(x)),
  variable: (script, type) => {
    const x = script.declare('Int');
    script.assume(`(<= ${integer(least(type))} ${x} ${least(type) + power(type.bits) - 1n})`);
    return plain(x);
  },
  read: (text, type) => wrapper(type)(type.bits === 64 ? BigInt(digits(text)) : Number(digits(text))),
  meanings: {
    ...unknowns([Op.or, Op.bitCount, Op.bitReverse, Op.findLsb, Op.bitfieldExtract, Op.bitfieldInsert]),
    [Op.neg]: ({ type }, a) => wrapOnce(`(- ${a})`, type),
    [Op.add]: ({ type }, a, b) => wrapOnce(`(+ ${a} ${b})`, type),
    [Op.sub]: ({ type }, a, b) => wrapOnce(`(- ${a} ${b})`, type),
    [Op.mul]: ({ type }, a, b) => wrap(`(* ${a} ${b})`, type),
    [Op.div]: ({ type }, a, b) => quotient(a, b, type),
    [Op.rem]: ({ type }, a, b) => remainder(a, b, type),
    [Op.mod]: (_, a, b) => `(ite (> ${b} 0) (mod ${a} ${b}) (- (mod (- ${a}) ${b})))`,
    [Op.eq]: call('='),
    [Op.lt]: call('<'),
    [Op.le]: call('<='),
    [Op.not]: ({ type }, a) => `(- ${allOnes(type)} ${a})`,
    [Op.and]: and,
    [Op.xor]: ({ type, unknown, script }, a, b) => {
      const result = unknown();
      if (type.class === 'int') script.assume(`(= (< ${result} 0) (xor (< ${a} 0) (< ${b} 0)))`);
      return result;
    },
    [Op.shl]: shift((a, factor, type) => wrap(`(* ${a} ${factor})`, type)),
    [Op.shr]: shift((a, factor) => `(div ${a} ${factor})`),
    [Op.findMsb]: ({ type }, a) => {
      const places = Array.from({ length: type.bits }, (_, i) => i);
      const reaches = (place: number): string => `(or (>= ${a} ${power(place)}) (< ${a} (- ${power(place)})))`;
      return places.reduce((lower, place) => `(ite ${reaches(place)} ${place} ${lower})`, allOnes(type));
    },
    [Op.addCarry]: ({ type }, a, b) => `(div (+ ${a} ${b}) ${power(type.bits)})`,
    [Op.subBorrow]: (_, a, b) => `(ite (< ${a} ${b}) 1 0)`,
    [Op.mulHigh]: ({ type }, a, b) => `(div (* ${a} ${b}) ${power(type.bits)})`,
    [Op.convert]: ({ type, to }, a) =>
      to.class === 'float' ? `(to_real ${a})` : (to.bits < type.bits ? wrap : wrapOnce)(a, to),
  },
};

/** Thrown for what has no place among the reals, such as an infinity. */
export class NotReal extends Error {}

/** A finite float is a whole number times a power of two. */
export function real(x: number): string {
  if (!Number.isFinite(x)) throw new NotReal();
  if (x < 0) return `(- ${real(-x)})`;
  if (Number.isInteger(x)) return `${BigInt(x)}.0`;
  const places = 52 - Math.max(exponentOf(x), -1022);
  return `(/ ${BigInt(x * 2 ** 64 * 2 ** (places - 64))}.0 ${power(places)}.0)`;
}

const truncated = (a: string): string => `(ite (< ${a} 0.0) (- (to_int (- ${a}))) (to_int ${a}))`;

/** SMT's own `/` has a value at zero too, which takes it out of the polynomials. */
const ratio: Meaning = ({ script }, a, b) => {
  const q = script.declare('Real', `ratio of ${a} to ${b}`);
  script.assume(`(or (= ${b} 0.0) (= (* ${q} ${b}) ${a}))`);
  return q;
};

const REALS: Scalars = {
  sort: () => 'Real',
  literal: (x) => real(x as number),
  variable: (script) => plain(script.declare('Real')),
  read: (text, type) => wrapper(type)(Number(digits(text))),
  meanings: {
    ...unknowns([...TRANSCENDENTALS, Op.ldexp, Op.frexpMantissa, Op.frexpExponent]),
    [Op.neg]: call('-'),
    [Op.add]: call('+'),
    [Op.sub]: call('-'),
    [Op.mul]: call('*'),
    [Op.div]: ratio,
    [Op.rem]: (site, a, b) => `(- ${a} (* ${b} (to_real ${truncated(ratio(site, a, b))})))`,
    [Op.fma]: (_, a, b, c) => `(+ (* ${a} ${b}) ${c})`,
    [Op.sqrt]: ({ script }, a) => {
      const root = script.declare('Real', `root of ${a}`);
      script.assume(`(=> (>= ${a} 0.0) (and (>= ${root} 0.0) (= (* ${root} ${root}) ${a})))`);
      return root;
    },
    [Op.eq]: call('='),
    [Op.lt]: call('<'),
    [Op.le]: call('<='),
    [Op.isNan]: () => 'false',
    [Op.isInf]: () => 'false',
    [Op.floor]: (_, a) => `(to_real (to_int ${a}))`,
    [Op.ceil]: (_, a) => `(- (to_real (to_int (- ${a}))))`,
    [Op.trunc]: (_, a) => `(to_real ${truncated(a)})`,
    [Op.roundEven]: (_, a) =>
      `(let ((n (to_int (+ ${a} 0.5)))) (to_real (ite (= (to_real n) (+ ${a} 0.5)) (- n (mod n 2)) n)))`,
    [Op.convert]: ({ to }, a) => (to.class === 'float' ? a : truncated(a)),
  },
};

export const NUMBERS: Theory = { integers: INTEGERS, floats: REALS, hasBits: false };

/** The product of two numbers as four products of their halves, which a long multiplication then has in common with it. */
const longMulHigh: Meaning = ({ type }, a, b) => {
  const base = power(type.bits / 2);
  const [[a1, a0], [b1, b0]] = [a, b].map((x) => [`(div ${x} ${base})`, `(mod ${x} ${base})`]);
  const lower = `(+ (* ${base} (+ (* ${a1} ${b0}) (* ${a0} ${b1}))) (* ${a0} ${b0}))`;
  return `(+ (* ${a1} ${b1}) (div ${lower} ${base * base}))`;
};

export const HALVES: Theory = {
  ...NUMBERS,
  integers: { ...INTEGERS, meanings: { ...INTEGERS.meanings, [Op.mulHigh]: longMulHigh } },
};
