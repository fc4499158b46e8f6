/** The built-in functions of doubles, by the formulas that GLSL defines them with. */
import { Op } from '../../ir/op.js';
import { componentCount } from '../../ir/type-queries.js';
import { matrixOf } from '../../ir/types.js';
import { EXPONENT_LOWERINGS } from '../operations/exponents.js';
import { FLOAT_LOWERINGS } from '../operations/floats.js';
import { OPERAND_EXPANSIONS } from '../operations/lower-operand-types.js';
import type { Expansions } from '../operations/lowering.js';
import { determinant, MATRIX_LOWERINGS } from '../operations/matrices.js';
import { greaterNumber, lesserNumber } from '../operations/nans.js';
import { BY_SHUFFLES } from '../operations/subgroups.js';
import { construct, expansion, type Formula, type Term, vector } from '../operations/term.js';

const sum = (parts: readonly Term[]): Term => parts.reduce((total, part) => total.add(part));
const dot: Formula = (x, y) => sum(x.mul(y).parts());

function matrix(columns: readonly Term[]): Term {
  const [{ scalar, type }] = columns;
  return construct(matrixOf(scalar, columns.length, componentCount(type)), columns);
}

const transpose: Formula = (m) => {
  const columns = m.parts().map((column) => column.parts());
  return matrix(columns[0].map((_, row) => vector(...columns.map((column) => column[row]))));
};

const matMul: Formula = (x, y) => {
  if (x.type.kind === 'vector') return vector(...y.parts().map((column) => dot(x, column)));
  if (y.type.kind === 'matrix') return matrix(y.parts().map((column) => matMul(x, column)));
  const factors = y.parts();
  return sum(x.parts().map((column, i) => column.mul(factors[i])));
};

export const smoothstep: Formula = (low, high, x) => {
  const t = x.sub(low).div(high.sub(low)).op(Op.saturate);
  return t.mul(t).mul(t.mul(-2).add(3));
};

const refract: Formula = (incident, normal, eta) => {
  const cosine = dot(normal, incident);
  const k = eta.like(1).sub(eta.mul(eta).mul(eta.like(1).sub(cosine.mul(cosine))));
  return k.lt(0).pick(0, incident.mul(eta).sub(normal.mul(eta.mul(cosine).add(k.max(0).op(Op.sqrt)))));
};

const formulas = (): Partial<Record<Op, Formula>> => ({
  [Op.sub]: (x, y) => x.add(y.neg()),
  [Op.rem]: (x, y) => x.sub(y.mul(x.div(y).op(Op.trunc))),
  [Op.ne]: (x, y) => x.eq(y).not(),
  [Op.gt]: (x, y) => y.lt(x),
  [Op.ge]: (x, y) => y.le(x),
  [Op.min]: lesserNumber,
  [Op.max]: greaterNumber,
  [Op.clamp]: (x, low, high) => x.max(low).min(high),
  [Op.saturate]: (x) => x.gt(0).pick(x.min(1), 0),
  [Op.sign]: (x) => x.gt(0).pick(1, x.lt(0).pick(x.like(-1), 0)),
  [Op.step]: (edge, x) => x.lt(edge).pick(x.like(0), 1),
  [Op.fract]: (x) => x.sub(x.op(Op.floor)),
  [Op.mix]: (x, y, t) => x.mul(t.like(1).sub(t)).add(y.mul(t)),
  [Op.smoothstep]: smoothstep,
  [Op.inverseSqrt]: (x) => x.like(1).div(x.op(Op.sqrt)),

  [Op.dot]: dot,
  [Op.cross]: (x, y) =>
    x
      .mul(y.swizzle(1, 2, 0))
      .sub(x.swizzle(1, 2, 0).mul(y))
      .swizzle(1, 2, 0),
  [Op.length]: (x) => (x.type.kind === 'scalar' ? x.op(Op.abs) : dot(x, x).op(Op.sqrt)),
  [Op.distance]: (x, y) => x.sub(y).op(Op.length),
  [Op.normalize]: (x) => x.div(x.op(Op.length)),
  [Op.faceForward]: (normal, incident, reference) => dot(reference, incident).lt(0).pick(normal, normal.neg()),
  [Op.reflect]: (incident, normal) => incident.sub(normal.mul(dot(normal, incident).mul(2))),
  [Op.refract]: refract,

  [Op.matScale]: (m, factor) => matrix(m.parts().map((column) => column.mul(factor))),
  [Op.matMul]: matMul,
  [Op.transpose]: transpose,
});

export const doubleFunctions = (): Expansions => ({
  ...Object.fromEntries(Object.entries(formulas()).map(([op, formula]) => [op, expansion(formula)])),
  ...BY_SHUFFLES,
  [Op.mod]: FLOAT_LOWERINGS[Op.mod].expand,
  [Op.frexpMantissa]: EXPONENT_LOWERINGS[Op.frexpMantissa].expand,
  [Op.frexpExponent]: EXPONENT_LOWERINGS[Op.frexpExponent].expand,
  [Op.ldexp]: EXPONENT_LOWERINGS[Op.ldexp].expand,
  [Op.matAdd]: OPERAND_EXPANSIONS[Op.matAdd],
  [Op.matSub]: OPERAND_EXPANSIONS[Op.matSub],
  [Op.outerProduct]: MATRIX_LOWERINGS[Op.outerProduct].expand,
  [Op.inverse]: MATRIX_LOWERINGS[Op.inverse].expand,
  [Op.determinant]: (b, _, m) => determinant(b, m),
});
