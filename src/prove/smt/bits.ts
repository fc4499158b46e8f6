/** Numbers as the machine holds them: integers as bit-vectors, and floats by IEEE 754, rounded to the nearest. */
import { Op } from '../../ir/op.js';
import { type ScalarType, U32 } from '../../ir/types.js';
import { readScalar, type Scalar, writeScalar } from '../../ir/values.js';
import { TRANSCENDENTALS } from './identities.js';
import { call, type Meaning, plain, type Scalars, type Script, type Theory, unknowns } from './theory.js';

const bytes = new DataView(new ArrayBuffer(8));

function hex(n: bigint | number, { bits }: ScalarType): string {
  return `#x${BigInt.asUintN(bits, BigInt(n))
    .toString(16)
    .padStart(bits / 4, '0')}`;
}

function bitsOfScalar(x: Scalar, type: ScalarType): string {
  writeScalar(bytes, 0, type, x);
  return hex(bytes.getBigUint64(0, true), type);
}

function read(text: string, type: ScalarType): Scalar {
  bytes.setBigUint64(0, BigInt(text.replace('#', '0')), true);
  return readScalar(bytes, 0, type);
}

const vectorSort = (type: ScalarType): string => `(_ BitVec ${type.bits})`;
const isSigned = (type: ScalarType): boolean => type.class === 'int';
const places = ({ bits }: ScalarType): number[] => Array.from({ length: bits }, (_, i) => i);
const bit = (x: string, place: number): string => `((_ extract ${place} ${place}) ${x})`;
const truth = (condition: string, type: ScalarType): string => `(ite ${condition} ${hex(1, type)} ${hex(0, type)})`;

function resize(x: string, from: ScalarType, bits: number): string {
  if (bits === from.bits) return x;
  if (bits < from.bits) return `((_ extract ${bits - 1} 0) ${x})`;
  return `((_ ${isSigned(from) ? 'sign' : 'zero'}_extend ${bits - from.bits}) ${x})`;
}

/** A count that is in its operation's domain fits any width. */
const count = (x: string, type: ScalarType): string => resize(x, U32, type.bits);
const lowOnes = (length: string, type: ScalarType): string => `(bvnot (bvshl ${hex(-1, type)} ${count(length, type)}))`;

function bySign(signed: string, unsigned: string): Meaning {
  return ({ type }, a, b) => `(${isSigned(type) ? signed : unsigned} ${a} ${b})`;
}

function large(meaning: Meaning): Meaning {
  return (site, ...components) => site.circuit(meaning(site, ...components), ...components);
}

/** The last of the places whose bit is not `skipped`, or -1. */
function search(x: string, order: readonly number[], skipped: string, type: ScalarType): string {
  return order.reduce(
    (rest, place) => `(ite (= ${bit(x, place)} ${skipped}) ${rest} ${hex(place, type)})`,
    hex(-1, type),
  );
}

/** Adds the bits of each half, in as few bits as the sum needs. */
function population(x: string, start: number, length: number): string {
  if (length === 1) return bit(x, start);
  const halves = [start, start + length / 2].map((from) => `(concat #b0 ${population(x, from, length / 2)})`);
  return `(bvadd ${halves.join(' ')})`;
}

const FORMATS: Record<number, string> = { 16: '5 11', 32: '8 24', 64: '11 53' };
const toFloat = (type: ScalarType, ...operands: string[]): string =>
  `((_ to_fp ${FORMATS[type.bits]}) ${operands.join(' ')})`;
const floatSort = (type: ScalarType): string => `Float${type.bits}`;

const INTEGERS: Scalars = {
  sort: vectorSort,
  literal: bitsOfScalar,
  variable: (script, type) => plain(script.declare(vectorSort(type))),
  read,
  meanings: {
    [Op.neg]: call('bvneg'),
    [Op.add]: call('bvadd'),
    [Op.sub]: call('bvsub'),
    [Op.mul]: call('bvmul'),
    [Op.div]: large(bySign('bvsdiv', 'bvudiv')),
    [Op.rem]: large(bySign('bvsrem', 'bvurem')),
    [Op.mod]: large(bySign('bvsmod', 'bvurem')),
    [Op.eq]: call('='),
    [Op.lt]: bySign('bvslt', 'bvult'),
    [Op.le]: bySign('bvsle', 'bvule'),
    [Op.not]: call('bvnot'),
    [Op.and]: call('bvand'),
    [Op.or]: call('bvor'),
    [Op.xor]: call('bvxor'),
    [Op.shl]: ({ type }, a, by) => `(bvshl ${a} ${count(by, type)})`,
    [Op.shr]: (site, a, by) => bySign('bvashr', 'bvlshr')(site, a, count(by, site.type)),
    [Op.bitCount]: ({ type: { bits } }, a) =>
      `((_ zero_extend ${bits - Math.log2(bits) - 1}) ${population(a, 0, bits)})`,
    [Op.bitReverse]: ({ type }, a) =>
      `(concat ${places(type)
        .map((place) => bit(a, place))
        .join(' ')})`,
    [Op.findLsb]: ({ type }, a) => search(a, places(type).reverse(), '#b0', type),
    [Op.findMsb]: ({ type }, a) => search(a, places(type), isSigned(type) ? bit(a, type.bits - 1) : '#b0', type),
    [Op.bitfieldExtract]: ({ type }, a, offset, length) => {
      const mask = lowOnes(length, type);
      const field = `(bvand (bvlshr ${a} ${count(offset, type)}) ${mask})`;
      const isNegative = `(bvugt ${field} (bvlshr ${mask} ${hex(1, type)}))`;
      return isSigned(type) ? `(ite ${isNegative} (bvor ${field} (bvnot ${mask})) ${field})` : field;
    },
    [Op.bitfieldInsert]: ({ type }, base, part, offset, length) => {
      const [mask, placed] = [lowOnes(length, type), part].map((x) => `(bvshl ${x} ${count(offset, type)})`);
      return `(bvor (bvand ${base} (bvnot ${mask})) (bvand ${placed} ${mask}))`;
    },
    [Op.addCarry]: ({ type }, a, b) =>
      truth(`(= #b1 ${bit(`(bvadd (concat #b0 ${a}) (concat #b0 ${b}))`, type.bits)})`, type),
    [Op.subBorrow]: ({ type }, a, b) =>
      truth(`(= #b1 ${bit(`(bvsub (concat #b0 ${a}) (concat #b0 ${b}))`, type.bits)})`, type),
    [Op.mulHigh]: large(
      ({ type, type: { bits } }, a, b) =>
        `((_ extract ${2 * bits - 1} ${bits}) (bvmul ${resize(a, type, 2 * bits)} ${resize(b, type, 2 * bits)}))`,
    ),
    [Op.convert]: ({ type, to, circuit }, a) => {
      if (to.class !== 'float') return resize(a, type, to.bits);
      return circuit(`((_ to_fp${isSigned(type) ? '' : '_unsigned'} ${FORMATS[to.bits]}) RNE ${a})`, a);
    },
  },
};

/** The bits that floats were made from. SMT has one NaN, and would lose which it was. */
const origins = new WeakMap<Script, Map<string, string>>();

export function fromBits(script: Script, bits: string, type: ScalarType): string {
  if (type.class !== 'float') return bits;
  const float = script.define(floatSort(type), toFloat(type, bits));
  origins.set(script, (origins.get(script) ?? new Map<string, string>()).set(float, bits));
  return float;
}

/** A NaN that was computed may have the bits of any NaN. */
export function toBits(script: Script, x: string, type: ScalarType): string {
  const known = type.class === 'float' ? origins.get(script)?.get(x) : x;
  if (known) return known;
  const nan = script.declare(vectorSort(type), `bits of ${x}`);
  script.assume(`(fp.isNaN ${toFloat(type, nan)})`);
  return `(ite (fp.isNaN ${x}) ${nan} (fp.to_ieee_bv ${x}))`;
}

const signOf = (a: string, b: string, magnitude: string): string =>
  `(ite (xor (fp.isNegative ${a}) (fp.isNegative ${b})) (fp.neg ${magnitude}) ${magnitude})`;

/** A NaN has no sign in SMT. */
const unlessNan = (a: string, b: string, result: string): string =>
  `(ite (fp.isNaN ${a}) ${a} (ite (fp.isNaN ${b}) ${b} ${result}))`;

/** IEEE 754 finds the sign of a product or a quotient apart from its size. Said so, rules of signs need no circuit. */
function onMagnitudes(name: string): Meaning {
  return ({ circuit }, a, b) => {
    const [x, y] = [`(fp.abs ${a})`, `(fp.abs ${b})`];
    return unlessNan(a, b, signOf(a, b, circuit(`(${name} ${x} ${y})`, x, y)));
  };
}

/** The target may fuse or not, and a claim must hold on both kinds. */
const fma: Meaning = ({ script, circuit }, a, b, c) => {
  const [x, y] = [signOf(a, b, `(fp.abs ${a})`), `(fp.abs ${b})`];
  const [fused, unfused] = [`(fp.fma RNE ${x} ${y} ${c})`, `(fp.add RNE (fp.mul RNE ${x} ${y}) ${c})`];
  return unlessNan(a, b, circuit(`(ite ${script.declare('Bool', 'fuses')} ${fused} ${unfused})`, x, y, c));
};

const FLOATS: Scalars = {
  sort: floatSort,
  literal: (x, type) => toFloat(type, bitsOfScalar(x, type)),
  variable: (script, type) => {
    const source = script.declare(vectorSort(type));
    return { source, term: fromBits(script, source, type) };
  },
  read,
  meanings: {
    // SMT's remainder goes by the nearest quotient, and its circuit is huge.
    ...unknowns([...TRANSCENDENTALS, Op.rem]),
    [Op.neg]: call('fp.neg'),
    [Op.abs]: call('fp.abs'),
    [Op.add]: large(call('fp.add RNE')),
    [Op.mul]: onMagnitudes('fp.mul RNE'),
    [Op.div]: onMagnitudes('fp.div RNE'),
    [Op.sqrt]: large(call('fp.sqrt RNE')),
    [Op.fma]: fma,
    [Op.eq]: call('fp.eq'),
    [Op.lt]: call('fp.lt'),
    [Op.le]: call('fp.leq'),
    [Op.isNan]: call('fp.isNaN'),
    [Op.isInf]: call('fp.isInfinite'),
    [Op.floor]: call('fp.roundToIntegral RTN'),
    [Op.ceil]: call('fp.roundToIntegral RTP'),
    [Op.trunc]: call('fp.roundToIntegral RTZ'),
    [Op.roundEven]: call('fp.roundToIntegral RNE'),
    [Op.convert]: ({ to }, a) =>
      to.class === 'float' ? toFloat(to, 'RNE', a) : `((_ fp.to_${isSigned(to) ? 's' : 'u'}bv ${to.bits}) RTZ ${a})`,
  },
};

export const BITS: Theory = { integers: INTEGERS, floats: FLOATS, hasBits: true };
