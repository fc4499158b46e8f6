/**
 * The right results. They are the opcode table's, which computes with BigInt and native doubles, except where that may
 * round twice or spells bits out as text, which is too slow for a million operands.
 */
import { Op } from '../../../src/ir/op.js';
import type { Evaluator, Operation } from '../../../src/ir/opcodes/info.js';
import { OPCODES } from '../../../src/ir/opcodes/table.js';
import { scalarOf } from '../../../src/ir/type-queries.js';
import { F64, type ScalarType } from '../../../src/ir/types.js';
import { exponentOf, type Scalar, type Value, wrapper } from '../../../src/ir/values.js';

/** As an integer times 2^-1074. */
function scaled(x: number): bigint {
  const exponent = x === 0 ? 0 : Math.max(exponentOf(x), -1022);
  return BigInt((x / 2 ** exponent) * 2 ** 52) << BigInt(exponent + 1022);
}

/** The opcode table may round the product, and the lowering must not. */
function fused(x: number, y: number, z: number): number {
  if (![x, y].every(Number.isFinite) || x === 0 || y === 0) return x * y + z;
  if (!Number.isFinite(z)) return z;
  const exact = scaled(x) * scaled(y) + (scaled(z) << 1074n);
  const size = exact < 0n ? -exact : exact;
  const dropped = Math.max(size.toString(2).length - 53, 1074);
  const odd = (size >> BigInt(dropped)) & 1n;
  const digits = (size + (1n << BigInt(dropped - 1)) - 1n + odd) >> BigInt(dropped);
  return (exact < 0n ? -1 : 1) * (Number(digits) * 2 ** (dropped - 2148));
}

/** Of a number's bits, sign included, as a low and a high word. */
function wordsOf(x: Scalar, { bits }: ScalarType): [number, number] {
  if (typeof x === 'bigint') return [Number(BigInt.asIntN(32, x)), Number(BigInt.asIntN(32, x >> 32n))];
  return [(x as number) & (-1 >>> (32 - bits)), 0];
}

function ones(word: number): number {
  let count = 0;
  for (let rest = word; rest !== 0; rest &= rest - 1) count++;
  return count;
}

function reversed(word: number): number {
  let result = 0;
  for (let i = 0; i < 32; i++) result = (result << 1) | ((word >>> i) & 1);
  return result >>> 0;
}

const highest = ([low, high]: number[]): number => (high ? 63 - Math.clz32(high) : 31 - Math.clz32(low));

/** Each takes one lane of the first two operands, and the counts of a field. */
const ON_BITS: Partial<Record<Op, (type: ScalarType, x: number, y: number, offset: number, count: number) => Scalar>> =
  {
    [Op.bitCount]: (type, x) => wordsOf(x, type).reduce((sum, word) => sum + ones(word), 0),
    [Op.findLsb]: (type, x) => highest(wordsOf(x & -x, type)),
    [Op.findMsb]: (type, x) => highest(wordsOf(x < 0 ? ~x : x, type)),
    [Op.bitReverse]: (type, x) => {
      const [low, high] = wordsOf(x, type).map(reversed);
      return type.bits === 64 ? (BigInt(low) << 32n) | BigInt(high) : low >>> (32 - type.bits);
    },
    [Op.bitfieldExtract]: (type, x, _, offset, count) =>
      (type.class === 'int' ? BigInt.asIntN : BigInt.asUintN)(count, BigInt(x) >> BigInt(offset)),
    [Op.bitfieldInsert]: (_, x, y, offset, count) => {
      const [base, shift] = [BigInt(x), BigInt(offset)];
      return base ^ (BigInt.asUintN(count, (base >> shift) ^ BigInt(y)) << shift);
    },
  };

export function referenceOf(operation: Operation): Evaluator {
  const { op, type } = operation;
  if (op === Op.fma && type === F64) return (args) => fused(...(args as [number, number, number]));
  const onBits = ON_BITS[op];
  if (!onBits) return OPCODES[op].evaluator?.(operation) as Evaluator;
  const scalar = scalarOf(type);
  const wrap = wrapper(scalar);
  const lane = (x: Value, y: Value, args: readonly Value[]): Scalar => {
    const exact = onBits(scalar, x as number, y as number, args.at(-2) as number, args.at(-1) as number);
    return wrap(scalar.bits === 64 ? exact : Number(exact));
  };
  return (args) => {
    const [x, y] = args;
    return typeof x === 'object' ? x.map((one, i) => lane(one, (y as Value[])[i], args)) : lane(x, y, args);
  };
}
