import type { Module } from '../../ir/module.js';
import { Op } from '../../ir/op.js';
import { isInteger, scalarOf } from '../../ir/type-queries.js';
import { I32, type ScalarType, scalarType, U32, U64 } from '../../ir/types.js';
import type { Pass } from '../../pass/pass.js';
import { type Expansion, type Expansions, expandOperations } from './lowering.js';
import { expansion, type Formula, Term, valuesOf } from './term.js';

function byColumn(op: Op): Expansion {
  return (b, { type }, x, y) => {
    const columns = b.parts(x).map((column, i) => b.op(op, column, b.extract(y, i)));
    return b.construct(type, columns);
  };
}

const integerDot: Expansion = (b, { type }, x, y) => {
  if (!isInteger(scalarOf(type))) return undefined;
  const products = b.op(Op.mul, x, y);
  return products.type === type ? products : b.parts(products).reduce((sum, product) => b.op(Op.add, sum, product));
};

const zeroExtended = (x: Term): Term => x.to(scalarType('uint', x.scalar.bits)).to(U32);
const extended = (x: Term): Term => x.to(scalarType(x.scalar.class, 32));
const lowAndHigh = (x: Term): Term[] => [x.to(U32), x.shr(32).to(U32)];

/** Expands a bit operation by `narrow` below 32 bits and by `wide` at 64. Each may return an integer of any width. */
function onBits(narrow: Formula, wide: Formula): Expansion {
  const expand = expansion((x, ...rest) => (x.scalar.bits < 32 ? narrow : wide)(x, ...rest).to(x.scalar));
  return (b, inst, ...args) => (scalarOf(inst.type).bits === 32 ? undefined : expand(b, inst, ...args));
}

/** Applies an operation to an extended integer, and to a scalar offset and count, which must not be splatted. */
function onField(op: Op, ...operands: Term[]): Term {
  const [{ b }] = operands;
  return new Term(b, b.op(op, ...valuesOf(operands)));
}

/**
 * Searches both words of a 64-bit integer, and combines the results with `pick`. They are compared as `reading`, which
 * is chosen so that -1, for no bit found, loses.
 */
function search(op: Op, pick: Op, reading: ScalarType): Expansion {
  const wide: Formula = (x) => {
    // The highest bit that differs from the sign is the highest one of the complement.
    const bits = op === Op.findMsb && x.scalar.class === 'int' ? x.xor(x.shr(63)) : x;
    const [low, high] = lowAndHigh(bits).map((word) => word.op(op).to(reading));
    return low.op(pick, high.or(32)).to(I32);
  };
  return onBits((x) => extended(x).op(op), wide);
}

// Shift counts are taken modulo 64. An empty field would need a shift by 64, but then the result is not used.
const extractWide: Formula = (x, offset, count) => {
  const spare = count.like(64).sub(count);
  const field = x.shl(spare.sub(offset).and(63)).shr(spare.and(63));
  return count.eq(0).pick(0, field);
};

const insertWide: Formula = (base, part, offset, count) => {
  const ones = base.like(-1, U64).shr(count.like(64).sub(count).and(63));
  const mask = ones.shl(offset.and(63)).to(base.scalar);
  const changes = mask.and(base.xor(part.shl(offset.and(63))));
  return count.eq(0).pick(base, base.xor(changes));
};

const countWide: Formula = (x) => {
  const [low, high] = lowAndHigh(x).map((word) => word.op(Op.bitCount));
  return low.add(high);
};

const reverseNarrow: Formula = (x) => {
  const reversed = zeroExtended(x).op(Op.bitReverse);
  return reversed.shr(32 - x.scalar.bits);
};

const reverseWide: Formula = (x) => {
  const [top, bottom] = lowAndHigh(x).map((word) => word.op(Op.bitReverse).to(U64));
  return top.shl(32).or(bottom);
};

export const OPERAND_EXPANSIONS: Expansions = {
  [Op.matAdd]: byColumn(Op.add),
  [Op.matSub]: byColumn(Op.sub),
  [Op.dot]: integerDot,
  [Op.bitCount]: onBits((x) => zeroExtended(x).op(Op.bitCount), countWide),
  [Op.bitReverse]: onBits(reverseNarrow, reverseWide),
  [Op.findLsb]: search(Op.findLsb, Op.min, U32),
  [Op.findMsb]: search(Op.findMsb, Op.max, I32),
  [Op.bitfieldExtract]: onBits((x, ...field) => onField(Op.bitfieldExtract, extended(x), ...field), extractWide),
  [Op.bitfieldInsert]: onBits(
    (base, part, ...field) => onField(Op.bitfieldInsert, extended(base), extended(part), ...field),
    insertWide,
  ),
};

export function lowerOperandTypes(module: Module): boolean {
  return expandOperations(module, ({ op }) => OPERAND_EXPANSIONS[op]);
}

export const LOWER_OPERAND_TYPES: Pass = { name: 'lower-operand-types', run: lowerOperandTypes };
