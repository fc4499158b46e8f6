/**
 * The operations whose const-expressions differ from what the opcode table computes.
 *
 * The table rounds once, at the end. WGSL defines functions such as `dot` by a formula, and rejects a const-expression
 * if any step of it overflows. Abstract integers differ too: they overflow where `i64` wraps, and their shifts have no
 * limit.
 */
import { Op } from '../../../ir/op.js';
import type { Operation } from '../../../ir/opcodes/info.js';
import { evaluate } from '../../../ir/opcodes/table.js';
import { F16, F64, I32, I64, type ScalarType } from '../../../ir/types.js';
import { asNumber, componentsOf, roundToHalf, type Value, wrapper } from '../../../ir/values.js';

/** Thrown if a step has no finite result. */
export class Overflow extends Error {}

type Vector = readonly number[];
type Matrix = readonly Vector[];

/** Rounds the result of one step to its type, or throws `Overflow`. */
type Round = (x: number) => number;

function roundingTo(type: ScalarType): Round {
  const round = wrapper(type);
  return (x) => {
    const rounded = asNumber(round(x));
    if (!Number.isFinite(rounded)) throw new Overflow();
    return rounded;
  };
}

const dot = (r: Round, a: Vector, b: Vector): number => a.reduce((sum, x, i) => r(sum + r(x * b[i])), -0);
const length = (r: Round, a: Vector): number => (a.length === 1 ? Math.abs(a[0]) : r(Math.sqrt(dot(r, a, a))));
const scale = (r: Round, a: Vector, factor: number): Vector => a.map((x) => r(x * factor));
const subtract = (r: Round, a: Vector, b: Vector): Vector => a.map((x, i) => r(x - b[i]));

function cross(r: Round, a: Vector, b: Vector): Vector {
  return a.map((_, i) => r(r(a[(i + 1) % 3] * b[(i + 2) % 3]) - r(a[(i + 2) % 3] * b[(i + 1) % 3])));
}

function normalize(r: Round, a: Vector): Vector {
  const divisor = length(r, a);
  return a.map((x) => r(x / divisor));
}

function refract(r: Round, incident: Vector, normal: Vector, [eta]: Vector): Vector {
  const cosine = dot(r, normal, incident);
  const k = r(1 - r(r(eta * eta) * r(1 - r(cosine * cosine))));
  if (k < 0) return incident.map(() => 0);
  return subtract(r, scale(r, incident, eta), scale(r, normal, r(r(eta * cosine) + r(Math.sqrt(k)))));
}

function determinant(r: Round, m: Matrix): number {
  if (m.length === 1) return m[0][0];
  const minor = (i: number): Matrix => m.toSpliced(i, 1).map((column) => column.slice(1));
  const firstRow = m.map((column) => column[0]);
  const cofactors = m.map((_, i) => (i % 2 ? -1 : 1) * determinant(r, minor(i)));
  return dot(r, firstRow, cofactors);
}

function matMul(r: Round, a: Matrix | Vector, b: Matrix | Vector): Value {
  if (typeof a[0] === 'number') return (b as Matrix).map((column) => dot(r, a as Vector, column));
  const rows = a[0].map((_, row) => (a as Matrix).map((column) => column[row]));
  const times = (column: Vector): Vector => rows.map((row) => dot(r, row, column));
  return typeof b[0] === 'number' ? times(b as Vector) : (b as Matrix).map(times);
}

function smoothstep(r: Round, low: number, high: number, x: number): number {
  const t = Math.max(0, Math.min(r(r(x - low) / r(high - low)), 1));
  return r(r(t * t) * r(3 - r(2 * t)));
}

/** The table flushes a subnormal product to zero. Computed in doubles, that of an `f32` or `f16` is kept. */
function ldexp(r: Round, x: number, exponent: number): number {
  const operation = { op: Op.ldexp, type: F64, args: [{ type: F64 }, { type: I32 }], imm: 0 };
  return r(asNumber(evaluate(operation, [x, Number(exponent)])));
}

/** WGSL rounds a half upwards when it packs. */
function packing(least: number): Formula {
  return (_, components: Vector) => {
    const width = 32 / components.length;
    const largest = 2 ** (width + least) - 1;
    const field = (x: number): number => Math.floor(0.5 + Math.fround(largest * Math.max(least, Math.min(x, 1))));
    return components.reduce((word, x, i) => word | ((field(x) & (2 ** width - 1)) << (i * width)), 0) >>> 0;
  };
}

/** Computes an operation. It gets a scalar operand as a vector of one component, and may return a scalar that way. */
type Formula = (r: Round, ...operands: never[]) => Value;

function eachComponent<T>(formula: (r: Round, ...components: T[]) => Value): Formula {
  return (r, ...operands: T[][]) => operands[0].map((_, i) => formula(r, ...operands.map((operand) => operand[i])));
}

/** The formulas for a first operand that is a float. */
const FLOAT_FORMULAS: Partial<Record<Op, Formula>> = {
  [Op.rem]: eachComponent((r, x: number, y: number) => r(x - r(y * Math.trunc(r(x / y))))),
  [Op.mix]: eachComponent((r, x: number, y: number, t: number) => r(r(x * r(1 - t)) + r(y * t))),
  [Op.smoothstep]: eachComponent(smoothstep),
  [Op.ldexp]: eachComponent(ldexp),
  [Op.quantizeToF16]: eachComponent((_, x: number) => roundToHalf(x)),
  [Op.dot]: dot,
  [Op.cross]: cross,
  [Op.length]: length,
  [Op.distance]: (r, a: Vector, b: Vector) => length(r, subtract(r, a, b)),
  [Op.normalize]: normalize,
  [Op.faceForward]: (r, normal: Vector, a: Vector, b: Vector) => (dot(r, a, b) < 0 ? normal : scale(r, normal, -1)),
  [Op.reflect]: (r, incident: Vector, normal: Vector) =>
    subtract(r, incident, scale(r, normal, r(2 * dot(r, normal, incident)))),
  [Op.refract]: refract,
  [Op.matMul]: matMul,
  [Op.determinant]: determinant,
  [Op.packUnorm4x8]: packing(0),
  [Op.packUnorm2x16]: packing(0),
  [Op.packSnorm4x8]: packing(-1),
  [Op.packSnorm2x16]: packing(-1),
};

function in64Bits(x: bigint): bigint {
  if (BigInt.asIntN(64, x) !== x) throw new Overflow();
  return x;
}

/** Every count from 64 up has the same result. */
const shiftCount = (count: bigint): bigint => BigInt(Math.min(Number(count), 64));

/** The formulas for a first operand that is an abstract integer. */
const ABSTRACT_INT_FORMULAS: Partial<Record<Op, Formula>> = {
  [Op.add]: eachComponent((_, x: bigint, y: bigint) => in64Bits(x + y)),
  [Op.sub]: eachComponent((_, x: bigint, y: bigint) => in64Bits(x - y)),
  [Op.mul]: eachComponent((_, x: bigint, y: bigint) => in64Bits(x * y)),
  [Op.shl]: eachComponent((_, x: bigint, count: bigint) => BigInt.asIntN(64, x << shiftCount(count))),
  [Op.shr]: eachComponent((_, x: bigint, count: bigint) => x >> shiftCount(count)),
  [Op.dot]: (_, a: bigint[], b: bigint[]) => a.reduce((sum, x, i) => in64Bits(sum + in64Bits(x * b[i])), 0n),
};

function formulaFor(op: Op, scalar: ScalarType): Formula | undefined {
  if (scalar === I64) return ABSTRACT_INT_FORMULAS[op];
  // The quotient of two `f16` often overflows where their remainder does not, and Dawn accepts those.
  return scalar.class === 'float' && !(op === Op.rem && scalar === F16) ? FLOAT_FORMULAS[op] : undefined;
}

/** Computes an operation as a const-expression does. It may throw `Overflow`, or return a value that is not finite. */
export function evaluateInSteps(operation: Operation, values: readonly Value[]): Value {
  const { scalar } = operation.args[0].type;
  const formula = scalar && formulaFor(operation.op, scalar);
  if (!formula) return evaluate(operation, values);
  const result = formula(roundingTo(scalar), ...(values.map(componentsOf) as never[]));
  return operation.type.kind === 'scalar' ? componentsOf(result)[0] : result;
}
