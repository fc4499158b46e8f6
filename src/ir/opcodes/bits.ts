/** Operations on bits and booleans. */
import { Op } from '../op.js';
import { withScalar } from '../type-queries.js';
import { BOOL, type ScalarType, U32 } from '../types.js';
import { componentsOf } from '../values.js';
import { BITS, type Components, componentwise, following, INTEGERS, isOf, type OpInfo, uniform } from './info.js';
import { Trait } from './traits.js';

const LOGIC = { traits: Trait.logic };
const FUNCTION = { traits: Trait.bitFunction };

const logic = uniform(BITS, 2);
const unary = (components: Components<1>): OpInfo => componentwise<1>(uniform(INTEGERS, 1), components, FUNCTION);
const reduction = { ...uniform(['bool'], 1, () => BOOL), ...LOGIC };
const LATTICE = { ...LOGIC, commutative: true, associative: true };

/** The signature of a shift. The count is `u32`, with as many components as the shifted value. */
const shift = following(
  (first) => isOf(first, INTEGERS),
  (first) => [withScalar(first, U32)],
);
const countInRange: Components<2, boolean> = { any: (_, count, type) => count < type.bits };

/** The bits of `a` as an unsigned number. */
function unsigned(a: number, type: ScalarType): number {
  return type.bits === 32 ? a >>> 0 : a & ((1 << type.bits) - 1);
}

/**
 * Returns the binary digits of `a`, highest first. This is slow but simple, and serves operations that are seldom
 * folded.
 */
function digits(a: number | bigint, type: ScalarType): string {
  const bits = typeof a === 'bigint' ? BigInt.asUintN(64, a) : unsigned(a, type);
  return bits.toString(2).padStart(type.bits, '0');
}

function fromDigits(text: string, type: ScalarType): number | bigint {
  return type.bits === 64 ? BigInt(`0b${text}`) : Number.parseInt(text, 2);
}

/** Converts an index into `digits` to a bit position, counted from the lowest bit. -1, for not found, stays -1. */
function bitPosition(index: number, type: ScalarType): number {
  return index < 0 ? -1 : type.bits - 1 - index;
}

/** Returns the start and end of a bit field within `digits`. A field that is too long is cut off at the top. */
function field(offset: number, count: number, type: ScalarType): [number, number] {
  return [Math.max(0, type.bits - offset - count), Math.max(0, type.bits - offset)];
}

function bitfieldExtract(a: number, offset: number, count: number, type: ScalarType): number | bigint {
  const bits = digits(a, type).slice(...field(offset, count, type));
  return fromDigits(bits.padStart(type.bits, type.class === 'int' && bits[0] === '1' ? '1' : '0'), type);
}

function bitfieldInsert(base: number, part: number, offset: number, count: number, type: ScalarType): number | bigint {
  const [start, end] = field(offset, count, type);
  const bits = digits(base, type);
  return fromDigits(bits.slice(0, start) + digits(part, type).slice(type.bits - (end - start)) + bits.slice(end), type);
}

function mulHigh(a: number, b: number, type: ScalarType): number {
  if (type.bits < 32) return Math.floor((a * b) / 2 ** type.bits);
  const low = b & 0xffff;
  return Math.floor((a * ((b - low) / 0x10000) + Math.floor((a * low) / 0x10000)) / 0x10000);
}

export const BIT_OPERATIONS = {
  [Op.not]: componentwise<1>(uniform(BITS, 1), { bool: (a) => !a, any: (a) => ~a }, LOGIC),
  [Op.and]: componentwise<2>(logic, { bool: (a, b) => a && b, any: (a, b) => a & b }, LATTICE),
  [Op.or]: componentwise<2>(logic, { bool: (a, b) => a || b, any: (a, b) => a | b }, LATTICE),
  [Op.xor]: componentwise<2>(logic, { bool: (a, b) => a !== b, any: (a, b) => a ^ b }, LATTICE),
  [Op.any]: { ...reduction, evaluator: () => (args) => componentsOf(args[0]).some(Boolean) },
  [Op.all]: { ...reduction, evaluator: () => (args) => componentsOf(args[0]).every(Boolean) },
  [Op.shl]: componentwise<2>(
    shift,
    { int: (a, count, type) => a << (count % type.bits), int64: (a, count) => a << (BigInt(count) & 63n) },
    { ...LOGIC, defined: countInRange },
  ),
  /** The shift is arithmetic on a signed type, and logical on an unsigned one. */
  [Op.shr]: componentwise<2>(
    shift,
    {
      int: (a, count, type) => (a < 0 ? a >> (count % type.bits) : a >>> (count % type.bits)),
      int64: (a, count) => a >> (BigInt(count) & 63n),
    },
    { ...LOGIC, defined: countInRange },
  ),
  /** `bitCount`, `findLsb` and `findMsb` have their operand's type. A search that finds no bit returns all ones. */
  [Op.bitCount]: unary({ any: (a, type) => digits(a, type).replaceAll('0', '').length }),
  [Op.bitReverse]: unary({ any: (a, type) => fromDigits([...digits(a, type)].reverse().join(''), type) }),
  [Op.findLsb]: unary({ any: (a, type) => bitPosition(digits(a, type).lastIndexOf('1'), type) }),
  /** Finds the highest bit that differs from the sign bit, or for an unsigned type the highest set bit. */
  [Op.findMsb]: unary({ any: (a, type) => bitPosition(digits(a, type).indexOf(a < 0 ? '0' : '1'), type) }),
  /** Operands: value, offset, count. The offset and the count are `u32` scalars that apply to all components. */
  [Op.bitfieldExtract]: componentwise<3>(
    following(
      (first) => isOf(first, INTEGERS),
      () => [U32, U32],
    ),
    { any: bitfieldExtract },
    { ...FUNCTION, defined: { any: (_, offset, count, type) => offset + count <= type.bits } },
  ),
  /** Operands: base, the bits to insert, offset, count. */
  [Op.bitfieldInsert]: componentwise<4>(
    following(
      (first) => isOf(first, INTEGERS),
      (first) => [first, U32, U32],
    ),
    { any: bitfieldInsert },
    { ...FUNCTION, defined: { any: (_base, _part, offset, count, type) => offset + count <= type.bits } },
  ),
  /** The carry of a sum and the borrow of a difference, 0 or 1. */
  [Op.addCarry]: componentwise<2>(
    uniform(['uint'], 2),
    { any: (a, b, type) => (a + b >= 2 ** type.bits ? 1 : 0) },
    { ...FUNCTION, commutative: true },
  ),
  [Op.subBorrow]: componentwise<2>(uniform(['uint'], 2), { any: (a, b) => (a < b ? 1 : 0) }, FUNCTION),
  /** The upper half of the full product. */
  [Op.mulHigh]: componentwise<2>(
    uniform(INTEGERS, 2),
    { int: mulHigh, int64: (a, b) => (a * b) >> 64n },
    { ...FUNCTION, commutative: true },
  ),
} satisfies Partial<Record<Op, OpInfo>>;
