/** The operations on whole vectors and matrices. A matrix is its columns, end to end. */
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { unpackSwizzle } from '../../../ir/swizzle.js';
import { asMatrix, componentCount, scalarOf } from '../../../ir/type-queries.js';
import type { Type } from '../../../ir/types.js';
import { fabs, fneg, sqrt } from './arithmetic.js';
import type { Word } from './word.js';

type Vector = Word[];

const dot = (a: Vector, b: Vector): Word => a.map((x, i) => x.fmul(b[i])).reduce((sum, x) => sum.fadd(x));
const norm = (a: Vector): Word => (a.length === 1 ? fabs(a[0]) : sqrt(dot(a, a)));
const scaled = (a: Vector, factor: Word): Vector => a.map((x) => x.fmul(factor));
const difference = (a: Vector, b: Vector): Vector => a.map((x, i) => x.fsub(b[i]));
const transposed = (m: Vector[]): Vector[] => m[0].map((_, row) => m.map((column) => column[row]));

/** A vector is one column. */
function columnsOf(words: Vector, type: Type): Vector[] {
  const rows = type.kind === 'matrix' ? type.column.length : words.length;
  return Array.from({ length: words.length / rows }, (_, i) => words.slice(i * rows, (i + 1) * rows));
}

function determinant([first, ...others]: Vector[]): Word {
  if (others.length === 0) return first[0];
  const terms = first.map((x, row) => x.fmul(determinant(others.map((column) => column.toSpliced(row, 1)))));
  return terms.reduce((sum, term, row) => (row % 2 ? sum.fsub(term) : sum.fadd(term)));
}

function refract(incident: Vector, normal: Vector, [eta]: Vector): Vector {
  const one = eta.emitter.float(1);
  const cosine = dot(normal, incident);
  const k = one.fsub(eta.fmul(eta).fmul(one.fsub(cosine.fmul(cosine))));
  const isReflected = k.flt(0);
  const bent = difference(scaled(incident, eta), scaled(normal, eta.fmul(cosine).fadd(sqrt(k))));
  return bent.map((x) => x.andNot(isReflected));
}

export const GEOMETRY: Partial<Record<Op, (inst: Inst, ...operands: Vector[]) => Vector>> = {
  [Op.splat]: ({ type }, [x]) => new Array(componentCount(type)).fill(x),
  [Op.swizzle]: (inst, vector) => unpackSwizzle(inst).map((component) => vector[component]),
  [Op.bitcast]: (_, words) => words,
  [Op.any]: (_, bools) => [bools.reduce((a, b) => a.or(b))],
  [Op.all]: (_, bools) => [bools.reduce((a, b) => a.and(b))],
  [Op.dot]: ({ type }, a, b) => [
    scalarOf(type).class === 'float' ? dot(a, b) : a.map((x, i) => x.mul(b[i])).reduce((sum, x) => sum.add(x)),
  ],
  [Op.cross]: (_, a, b) => a.map((_, i) => determinant([a, b].map((v) => [v[(i + 1) % 3], v[(i + 2) % 3]]))),
  [Op.length]: (_, a) => [norm(a)],
  [Op.distance]: (_, a, b) => [norm(difference(a, b))],
  [Op.normalize]: (_, a) => {
    const length = norm(a);
    return a.map((x) => x.fdiv(length));
  },
  [Op.faceForward]: (_, normal, incident, reference) => {
    const faces = dot(reference, incident).flt(0);
    return normal.map((x) => faces.pick(x, fneg(x)));
  },
  [Op.reflect]: (_, incident, normal) => difference(incident, scaled(normal, dot(normal, incident).fmul(2))),
  [Op.refract]: (_, incident, normal, eta) => refract(incident, normal, eta),
  [Op.matAdd]: (_, a, b) => a.map((x, i) => x.fadd(b[i])),
  [Op.matSub]: (_, a, b) => difference(a, b),
  [Op.matScale]: (_, m, [factor]) => scaled(m, factor),
  [Op.matMul]: ({ args }, a, b) => {
    const rows = args[0].type.kind === 'matrix' ? transposed(columnsOf(a, args[0].type)) : [a];
    return columnsOf(b, args[1].type).flatMap((column) => rows.map((row) => dot(row, column)));
  },
  [Op.transpose]: ({ args }, m) => transposed(columnsOf(m, asMatrix(args[0].type))).flat(),
  [Op.determinant]: ({ args }, m) => [determinant(columnsOf(m, args[0].type))],
};
