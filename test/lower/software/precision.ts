/** How far each transcendental function may be from the true value, which native doubles give. */
import { Op } from '../../../src/ir/op.js';
import { OPCODES } from '../../../src/ir/opcodes/table.js';
import { F32, F64 } from '../../../src/ir/types.js';
import { exponentOf } from '../../../src/ir/values.js';
import { RandomOperands } from '../../../src/prove/operands.js';
import { kernelOf, type Runner, WORKGROUP } from '../numbers/kernel.js';

/** Maps a fraction to an operand. */
type Range = (t: number) => number;

export interface Bound {
  readonly op: Op;
  /** For each operand, the ranges that it is drawn from in turn. */
  readonly ranges: readonly (readonly Range[])[];
  /** The error that is allowed. */
  readonly error: (exact: number, ...operands: number[]) => number;
}

const ulp = (x: number): number => 2 ** (Math.max(x === 0 ? -126 : exponentOf(x), -126) - 23);
const ulps = (count: number) => (exact: number) => count * ulp(exact);

const even =
  (low: number, high: number): Range =>
  (t) =>
    low + t * (high - low);
const powers =
  (low: number, high: number): Range =>
  (t) =>
    2 ** even(low, high)(t);
const signed =
  (range: Range): Range =>
  (t) =>
    t < 0.5 ? -range(2 * t) : range(2 * t - 1);
const nearOne =
  (side: number): Range =>
  (t) =>
    1 + side * powers(-23, 0)(t);

const ANY = [even(-4, 4), signed(powers(-12, 20)), signed(powers(-126, 127))];
const POSITIVE = [even(0.25, 4), nearOne(1), nearOne(-1), powers(-126, 127)];
const UNIT = [even(-1, 1), signed(powers(-126, 0)), signed(nearOne(-1))];
const EXPONENTS = [even(-2, 2), signed(powers(-30, 0)), even(-87, 88)];
const ANGLES = [even(-4, 4), signed(powers(-30, 0)), signed(powers(0, 22))];

/** Vulkan's bound for `exp` and `exp2`. The others here are as tight as its table, or tighter. */
const growing = (exact: number, x: number): number => (3 + 2 * Math.abs(x)) * ulp(exact);

/** By how much an angle may be off once whole turns are taken from it. */
const slip = (x: number): number => Math.min(Math.abs(x), 4096) * 2 ** -41 + Math.abs(x) * 2 ** -44;

const bound = (op: Op, error: Bound['error'], ...ranges: Range[][]): Bound => ({ op, error, ranges });

export const BOUNDS: readonly Bound[] = [
  bound(Op.exp2, ulps(3), [...EXPONENTS, even(-126, 127.99)]),
  bound(Op.exp, growing, EXPONENTS),
  ...[Op.log2, Op.log].map((op) => bound(op, (exact, x) => (x >= 0.5 && x <= 2 ? 4 : 3) * ulp(exact), POSITIVE)),
  bound(
    Op.pow,
    (exact) => (3 + 4 * Math.abs(Math.log2(exact))) * ulp(exact),
    [even(0.01, 4), powers(-9, 9)],
    [even(-12, 12)],
  ),
  ...[Op.sin, Op.cos].map((op) => bound(op, (exact, x) => 3 * ulp(exact) + slip(x), ANGLES)),
  bound(Op.tan, (exact, x) => 6 * ulp(exact) + (1 + exact ** 2) * slip(x), ANGLES),
  ...[Op.asin, Op.acos].map((op) => bound(op, ulps(5), UNIT)),
  bound(Op.atan, ulps(4), ANY),
  bound(Op.atan2, ulps(4), ANY.slice(0, 2), ANY.slice(0, 2)),
  ...[Op.sinh, Op.cosh].map((op) => bound(op, growing, [...EXPONENTS, even(-89.4, 89.4)])),
  ...[Op.tanh, Op.asinh].map((op) => bound(op, ulps(5), ANY)),
  bound(Op.acosh, ulps(5), [nearOne(1), even(1, 4), powers(0, 20), powers(0, 127)]),
  bound(Op.atanh, ulps(5), UNIT),
];

/** The function of each row of operands. */
export async function compute(op: Op, rows: readonly (readonly number[])[], run: Runner): Promise<Float32Array> {
  const arity = rows[0].length;
  const groups = Math.ceil(rows.length / WORKGROUP);
  const input = new Float32Array(groups * WORKGROUP * arity).fill(1);
  for (const [i, row] of rows.entries()) input.set(row, i * arity);
  const kernel = kernelOf({ name: Op[op], op, operands: rows[0].map(() => F32) });
  const words = await run(kernel, [new Uint32Array(input.buffer), new Uint32Array(groups * WORKGROUP)], groups);
  return new Float32Array(words.buffer, words.byteOffset, rows.length);
}

export function exactly(op: Op, arity: number): (row: readonly number[]) => number {
  const args = Array.from({ length: arity }, () => ({ type: F64 }));
  return OPCODES[op].evaluator?.({ op, type: F64, args, imm: 0 }) as (row: readonly number[]) => number;
}

/** The greatest error on seeded random operands, as a share of what is allowed, and where it is. */
export async function worstError(
  { op, ranges, error }: Bound,
  count: number,
  run: Runner,
): Promise<{ share: number; at: number[] }> {
  const random = new RandomOperands(op);
  const draw = (among: readonly Range[]): number =>
    Math.fround(among[random.below(among.length)]((random.word() + 0.5) / 2 ** 32));
  const rows = Array.from({ length: count }, () => ranges.map(draw));
  const [results, evaluate] = [await compute(op, rows, run), exactly(op, ranges.length)];
  let worst = { share: 0, at: rows[0] };
  for (const [i, row] of rows.entries()) {
    const exact = evaluate(row);
    const share = results[i] === exact ? 0 : Math.abs(results[i] - exact) / error(exact, ...row);
    if (!(share <= worst.share)) worst = { share: share || Infinity, at: row };
  }
  return worst;
}
