/**
 * Expands the functions of whole vectors and matrices. What is left is `dot` and componentwise operations, which
 * `scalarize` can split.
 *
 *   normalize %v    =>   div %v, (splat (sqrt (dot %v, %v)))
 *   matMul %m, %v   =>   add (mul %m[0], %v.xx), (mul %m[1], %v.yy)
 *
 * Matrices stay as types, but are only built and taken apart.
 */
import type { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { asMatrix, componentCount } from '../../ir/type-queries.js';
import type { Type } from '../../ir/types.js';
import type { Pass } from '../../pass/pass.js';
import { type Expansion, type Expansions, expandOperations } from '../operations/lowering.js';
import { determinant, inverse, MATRIX_LOWERINGS, scaled } from '../operations/matrices.js';

function dot(b: Builder, x: Inst, y: Inst): Inst {
  return b.op(x.type.kind === 'scalar' ? Op.mul : Op.dot, x, y);
}

function cross(b: Builder, x: Inst, y: Inst): Inst {
  const product = (left: Inst, right: Inst): Inst =>
    b.op(Op.mul, b.swizzle(left, [1, 2, 0]), b.swizzle(right, [2, 0, 1]));
  return b.op(Op.sub, product(x, y), product(y, x));
}

function refract(b: Builder, incident: Inst, normal: Inst, eta: Inst): Inst {
  const [zero, one] = [b.number(eta.type, 0), b.number(eta.type, 1)];
  const cosine = dot(b, normal, incident);
  const sineSquared = b.op(Op.sub, one, b.op(Op.mul, cosine, cosine));
  const k = b.op(Op.sub, one, b.op(Op.mul, b.op(Op.mul, eta, eta), sineSquared));
  // The root is taken even for a ray that is reflected, so its operand is kept in the domain.
  const along = b.op(Op.add, b.op(Op.mul, eta, cosine), b.op(Op.sqrt, b.op(Op.abs, k)));
  const bent = b.op(Op.sub, scaled(b, incident, eta), scaled(b, normal, along));
  return b.op(Op.select, b.op(Op.lt, k, zero), b.number(incident.type, 0), bent);
}

/** Builds a composite of `type` with one part for each column of `matrix`. */
function mapColumns(b: Builder, type: Type, matrix: Inst, map: (column: Inst, index: number) => Inst): Inst {
  return b.construct(type, b.parts(matrix).map(map));
}

function columnwise(op: Op): Expansion {
  return (b, { type }, x, y) => mapColumns(b, type, x, (column, i) => b.op(op, column, b.extract(y, i)));
}

const matMul: Expansion = (b, { type }, left, right) => {
  if (right.type.kind === 'matrix') {
    const op = left.type.kind === 'matrix' ? Op.matMul : Op.dot;
    return mapColumns(b, type, right, (column) => b.op(op, left, column));
  }
  const terms = b.parts(left).map((column, i) => scaled(b, column, b.extract(right, i)));
  return terms.reduce((sum, term) => b.op(Op.add, sum, term));
};

const transpose: Expansion = (b, { type }, matrix) => {
  const columns = b.parts(matrix).map((column) => b.parts(column));
  const row = (index: number): Inst[] => columns.map((column) => column[index]);
  return b.construct(
    type,
    columns[0].map((_, index) => b.construct(asMatrix(type).column, row(index))),
  );
};

const EXPANSIONS: Expansions = {
  [Op.cross]: (b, _, x, y) => cross(b, x, y),
  [Op.length]: (b, _, x) => (x.type.kind === 'scalar' ? b.op(Op.abs, x) : b.op(Op.sqrt, dot(b, x, x))),
  [Op.distance]: (b, _, x, y) => b.op(Op.length, b.op(Op.sub, x, y)),
  [Op.normalize]: (b, _, x) => b.op(Op.div, x, b.splat(b.op(Op.length, x), componentCount(x.type))),
  [Op.faceForward]: (b, _, normal, incident, reference) => {
    const cosine = dot(b, reference, incident);
    return b.op(Op.select, b.op(Op.lt, cosine, b.number(cosine.type, 0)), normal, b.op(Op.neg, normal));
  },
  [Op.reflect]: (b, _, incident, normal) => {
    const cosine = dot(b, normal, incident);
    return b.op(Op.sub, incident, scaled(b, normal, b.op(Op.add, cosine, cosine)));
  },
  [Op.refract]: (b, _, incident, normal, eta) => refract(b, incident, normal, eta),
  [Op.matAdd]: columnwise(Op.add),
  [Op.matSub]: columnwise(Op.sub),
  [Op.matScale]: (b, { type }, matrix, factor) => mapColumns(b, type, matrix, (column) => scaled(b, column, factor)),
  [Op.matMul]: matMul,
  [Op.outerProduct]: MATRIX_LOWERINGS[Op.outerProduct].expand,
  [Op.transpose]: transpose,
  [Op.determinant]: (b, _, matrix) => determinant(b, matrix),
  [Op.inverse]: (b, _, matrix) => inverse(b, matrix),
};

export function lowerGeometry(module: Module): boolean {
  return expandOperations(module, ({ op }) => EXPANSIONS[op]);
}

export const LOWER_GEOMETRY: Pass = { name: 'lower-geometry', run: lowerGeometry };
