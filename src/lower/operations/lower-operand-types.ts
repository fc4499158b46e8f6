/**
 * Lowers operations on operand types that a target may have no instruction for, as SPIR-V has none for these. The
 * emulation of number types uses the same expansions.
 *
 *   matAdd %a, %b          =>   a sum for each column
 *   dot %a, %b on integers =>   the sum of the components of (mul %a, %b)
 *   bitCount %x on 16 bits =>   the same on 32 bits;  on 64 bits, the sum of that of each half
 */
import type { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import { Flag, type Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { componentCount, isInteger, scalarOf, withScalar } from '../../ir/type-queries.js';
import { I32, type ScalarType, scalarType, U32, U64 } from '../../ir/types.js';
import type { Pass } from '../../pass/pass.js';
import { type Expansion, type Expansions, expandOperations } from './lowering.js';

function byColumn(op: Op): Expansion {
  return (b, { type }, x, y) =>
    b.construct(
      type,
      b.parts(x).map((column, i) => b.op(op, column, b.extract(y, i))),
    );
}

const integerDot: Expansion = (b, { type }, x, y) => {
  if (!isInteger(scalarOf(type))) return undefined;
  const products = b.op(Op.mul, x, y);
  return products.type === type ? products : b.parts(products).reduce((sum, product) => b.op(Op.add, sum, product));
};

function shift(b: Builder, op: Op, x: Inst, count: Inst | number): Inst {
  const counts = withScalar(x.type, U32);
  return b.op(op, x, typeof count === 'number' ? b.number(counts, count) : b.splat(count, componentCount(counts)));
}

/** Zero-extends `x` to 32 bits. */
function zeroExtended(b: Builder, x: Inst): Inst {
  return b.convert(b.convert(x, scalarType('uint', scalarOf(x.type).bits)), U32);
}

type Rewrite = (b: Builder, inst: Inst, ...args: Inst[]) => Inst;

/** Expands a bit operation by `narrow` below 32 bits and by `wide` at 64. Each may return an integer of any width. */
function onBits(narrow: Rewrite, wide: Rewrite): Expansion {
  return (b, inst, ...args) => {
    const scalar = scalarOf(inst.type);
    if (scalar.bits === 32) return undefined;
    b.flags = Flag.none;
    return b.convert((scalar.bits < 32 ? narrow : wide)(b, inst, ...args), scalar);
  };
}

function halves(b: Builder, x: Inst): Inst[] {
  return [b.convert(x, U32), b.convert(shift(b, Op.shr, x, 32), U32)];
}

/** Performs the operation on operands that are extended to 32 bits according to their sign. */
function widened(b: Builder, { op }: Inst, ...args: Inst[]): Inst {
  const wide = scalarType(scalarOf(args[0].type).class, 32);
  const values = op === Op.bitfieldInsert ? 2 : 1;
  return b.op(op, ...args.map((arg, i) => (i < values ? b.convert(arg, wide) : arg)));
}

/**
 * Searches both words of a 64-bit integer, and combines the results with `pick`. They are compared as `reading`, which
 * is chosen so that -1, for no bit found, loses.
 */
function search(pick: Op, reading: ScalarType): Rewrite {
  return (b, { op, type }, x) => {
    // The highest bit that differs from the sign is the highest one of the complement.
    const complements = op === Op.findMsb && scalarOf(type).class === 'int';
    const bits = complements ? b.op(Op.xor, x, shift(b, Op.shr, x, 63)) : x;
    const [low, high] = halves(b, bits).map((half) => b.convert(b.op(op, half), reading));
    return b.convert(b.op(pick, low, b.op(Op.or, high, b.number(high.type, 32))), I32);
  };
}

/** Shifts by `count` modulo 64. An empty field would need a shift by 64, but then the result is not used. */
function shiftWide(b: Builder, op: Op, x: Inst, count: Inst): Inst {
  return shift(b, op, x, b.op(Op.and, count, b.uint(63)));
}

const extractWide: Rewrite = (b, { type }, x, offset, count) => {
  const spare = b.op(Op.sub, b.uint(64), count);
  const field = shiftWide(b, Op.shr, shiftWide(b, Op.shl, x, b.op(Op.sub, spare, offset)), spare);
  return b.op(Op.select, b.op(Op.eq, count, b.uint(0)), b.number(type, 0), field);
};

const insertWide: Rewrite = (b, { type }, base, part, offset, count) => {
  const ones = shiftWide(b, Op.shr, b.number(withScalar(type, U64), -1), b.op(Op.sub, b.uint(64), count));
  const mask = b.convert(shiftWide(b, Op.shl, ones, offset), scalarOf(type));
  const changes = b.op(Op.and, mask, b.op(Op.xor, base, shiftWide(b, Op.shl, part, offset)));
  return b.op(Op.select, b.op(Op.eq, count, b.uint(0)), base, b.op(Op.xor, base, changes));
};

export const OPERAND_EXPANSIONS: Expansions = {
  [Op.matAdd]: byColumn(Op.add),
  [Op.matSub]: byColumn(Op.sub),
  [Op.dot]: integerDot,
  [Op.bitCount]: onBits(
    (b, _, x) => b.op(Op.bitCount, zeroExtended(b, x)),
    (b, _, x) => b.op(Op.add, ...halves(b, x).map((half) => b.op(Op.bitCount, half))),
  ),
  [Op.bitReverse]: onBits(
    (b, _, x) => shift(b, Op.shr, b.op(Op.bitReverse, zeroExtended(b, x)), 32 - scalarOf(x.type).bits),
    (b, _, x) => {
      const [top, bottom] = halves(b, x).map((half) => b.convert(b.op(Op.bitReverse, half), U64));
      return b.op(Op.or, shift(b, Op.shl, top, 32), bottom);
    },
  ),
  [Op.findLsb]: onBits(widened, search(Op.min, U32)),
  [Op.findMsb]: onBits(widened, search(Op.max, I32)),
  [Op.bitfieldExtract]: onBits(widened, extractWide),
  [Op.bitfieldInsert]: onBits(widened, insertWide),
};

export function lowerOperandTypes(module: Module): boolean {
  return expandOperations(module, ({ op }) => OPERAND_EXPANSIONS[op]);
}

export const LOWER_OPERAND_TYPES: Pass = { name: 'lower-operand-types', run: lowerOperandTypes };
