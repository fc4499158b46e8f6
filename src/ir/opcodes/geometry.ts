/** Operations on whole vectors and matrices. Like the float functions they are computed in doubles and rounded once. */
import { Op } from '../op.js';
import { asMatrix, componentCount, isInteger, scalarOf } from '../type-queries.js';
import { type MatrixType, matrixOf, type Type, vectorOf } from '../types.js';
import { componentsOf, type Value, wrapper } from '../values.js';
import { FLOATS, following, isOf, NUMBERS, type OpInfo, type Signature, single, uniform } from './info.js';
import { Trait } from './traits.js';

type Vector = readonly number[];
/** A list of columns. */
type Matrix = readonly Vector[];

const dot = (a: Vector, b: Vector): number => a.reduce((sum, x, i) => sum + x * b[i], -0);
const norm = (a: Vector): number => Math.sqrt(dot(a, a));
const scale = (a: Vector, factor: number): Vector => a.map((x) => x * factor);
/** `a + b * factor` */
const along = (a: Vector, b: Vector, factor: number): Vector => a.map((x, i) => x + b[i] * factor);
const transpose = (m: Matrix): Matrix => m[0].map((_, row) => m.map((column) => column[row]));
const rowTimes = (row: Vector, m: Matrix): Vector => m.map((column) => dot(row, column));

function cofactor(m: Matrix, column: number, row: number): number {
  const minor = m.toSpliced(column, 1).map((kept) => kept.toSpliced(row, 1));
  return ((column + row) % 2 ? -1 : 1) * determinant(minor);
}

function determinant(m: Matrix): number {
  return m.length === 1 ? m[0][0] : m.reduce((sum, column, i) => sum + column[0] * cofactor(m, i, 0), 0);
}

function inverse(m: Matrix): Matrix {
  const divisor = determinant(m);
  return m.map((column, c) => column.map((_, r) => cofactor(m, r, c) / divisor));
}

function refract(incident: Vector, normal: Vector, [eta]: Vector): Vector {
  const cosine = dot(normal, incident);
  const k = 1 - eta * eta * (1 - cosine * cosine);
  return k < 0 ? incident.map(() => 0) : along(scale(incident, eta), normal, -(eta * cosine + Math.sqrt(k)));
}

function matMul(a: Matrix | Vector, b: Matrix | Vector): Matrix | Vector {
  if (typeof a[0] === 'number') return rowTimes(a as Vector, b as Matrix);
  const rows = transpose(a as Matrix);
  return typeof b[0] === 'number' ? rowTimes(b as Vector, rows) : (b as Matrix).map((column) => rowTimes(column, rows));
}

/**
 * Builds a row. `compute` receives a scalar operand as a vector of one component, and may return a scalar that way too.
 */
function entry<Args extends (Vector | Matrix)[]>(
  traits: Trait,
  signature: Signature,
  compute: (...args: Args) => Value,
  defined?: (...args: Args) => boolean,
): OpInfo {
  const asLists = (args: readonly Value[]): Args => args.map(componentsOf) as unknown as Args;
  return {
    ...signature,
    traits: traits | Trait.costly,
    evaluator: ({ type }) => {
      const wrap = wrapper(scalarOf(type));
      const round = (value: Value): Value => (typeof value === 'object' ? value.map(round) : wrap(value));
      if (type.kind === 'scalar') return (args) => wrap(componentsOf(compute(...asLists(args)))[0]);
      return (args) => round(compute(...asLists(args)));
    },
    domain: defined && (() => (args) => defined(...asLists(args))),
  };
}

/** Products of 32-bit integers wrap before they are added, since a double cannot hold them. */
const dotProduct: OpInfo = {
  ...uniform(NUMBERS, 2, scalarOf),
  traits: Trait.geometric,
  commutative: true,
  evaluator: ({ type }) => {
    const scalar = scalarOf(type);
    const times = isInteger(scalar) && scalar.bits <= 32 ? Math.imul : (a: number, b: number): number => a * b;
    return (args) => {
      const [a, b] = args.map(componentsOf) as Vector[];
      return wrapper(scalar)(a.map((x, i) => times(x, b[i])).reduce((sum, x) => sum + x));
    };
  },
};

const isMatrix = (type: Type): type is MatrixType => type.kind === 'matrix';
const isSquare = (type: Type): boolean => isMatrix(type) && type.length === type.column.length;
const twoMatrices = following(isMatrix, (first) => [first]);

function transposed(type: Type): Type {
  const { scalar, length, column } = asMatrix(type);
  return matrixOf(scalar, column.length, length);
}

/** A signature given by the type of the result, which is undefined for operands that do not fit. */
function product(typeOf: (a: Type, b: Type) => Type | undefined): Signature {
  return {
    accepts: ([a, b, extra], result) => !extra && a.scalar === b.scalar && typeOf(a, b) === result,
    result: ([a, b]) => typeOf(a.type, b.type) as Type,
  };
}

function matMulType(a: Type, b: Type): Type | undefined {
  if (!isMatrix(a)) return isMatrix(b) && b.column === a ? vectorOf(b.scalar, b.length) : undefined;
  if (!isMatrix(b)) return b === vectorOf(a.scalar, a.length) ? a.column : undefined;
  return b.column.length === a.length ? matrixOf(a.scalar, b.length, a.column.length) : undefined;
}

export const GEOMETRY = {
  [Op.dot]: dotProduct,
  [Op.cross]: entry(
    Trait.geometric,
    following(
      (first) => isOf(first, FLOATS) && componentCount(first) === 3,
      (first) => [first],
    ),
    (a: Vector, b: Vector) => a.map((_, i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]),
  ),
  [Op.length]: entry(Trait.geometric, uniform(FLOATS, 1, scalarOf), norm),
  [Op.distance]: entry(Trait.geometric, uniform(FLOATS, 2, scalarOf), (a: Vector, b: Vector) => norm(along(a, b, -1))),
  [Op.normalize]: entry(
    Trait.geometric,
    uniform(FLOATS, 1),
    (a: Vector) => a.map((x) => x / norm(a)),
    (a) => norm(a) > 0,
  ),
  [Op.faceForward]: entry(Trait.geometric, uniform(FLOATS, 3), (normal: Vector, incident: Vector, reference: Vector) =>
    dot(reference, incident) < 0 ? normal : scale(normal, -1),
  ),
  [Op.reflect]: entry(Trait.geometric, uniform(FLOATS, 2), (incident: Vector, normal: Vector) =>
    along(incident, normal, -2 * dot(normal, incident)),
  ),
  [Op.refract]: entry(
    Trait.geometric,
    following(
      (first) => isOf(first, FLOATS),
      (first) => [first, scalarOf(first)],
    ),
    refract,
  ),
  [Op.matAdd]: entry(Trait.matrix, twoMatrices, (a: Matrix, b: Matrix) => a.map((column, i) => along(column, b[i], 1))),
  [Op.matSub]: entry(Trait.matrix, twoMatrices, (a: Matrix, b: Matrix) =>
    a.map((column, i) => along(column, b[i], -1)),
  ),
  /** Operands: matrix, scalar. */
  [Op.matScale]: entry(
    Trait.matrix,
    following(isMatrix, (first) => [scalarOf(first)]),
    (m: Matrix, [factor]: Vector) => m.map((column) => scale(column, factor)),
  ),
  /** The product of linear algebra: of two matrices, or of a matrix and a vector in either order. */
  [Op.matMul]: entry(Trait.matrix, product(matMulType), matMul),
  [Op.outerProduct]: entry(
    Trait.matrix,
    product((a, b) =>
      a.kind === 'vector' && b.kind === 'vector' ? matrixOf(a.scalar, b.length, a.length) : undefined,
    ),
    (column: Vector, row: Vector) => row.map((x) => scale(column, x)),
  ),
  [Op.transpose]: entry(Trait.matrix | Trait.exact, single(isMatrix, transposed), transpose),
  [Op.determinant]: entry(Trait.matrix, single(isSquare, scalarOf), determinant),
  [Op.inverse]: entry(Trait.matrix, single(isSquare), inverse, (m) => determinant(m) !== 0),
} satisfies Partial<Record<Op, OpInfo>>;
