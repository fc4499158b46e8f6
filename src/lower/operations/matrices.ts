/** Lowers matrix functions to operations on columns. */
import type { Builder } from '../../ir/builder.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { asMatrix, componentCount } from '../../ir/type-queries.js';
import type { Lowerings } from './lowering.js';
import { callRoutine } from './routine.js';

export function scaled(b: Builder, vector: Inst, factor: Inst): Inst {
  return b.op(Op.mul, vector, b.splat(factor, componentCount(vector.type)));
}

/** The rows of the adjugate, given the columns of the matrix. Each is orthogonal to all columns but its own. */
function adjugateRows(b: Builder, columns: Inst[]): Inst[] {
  const cross = (x: Inst, y: Inst): Inst => b.op(Op.cross, x, y);
  if (columns.length === 3) return columns.map((_, i) => cross(columns[(i + 1) % 3], columns[(i + 2) % 3]));
  const { type } = columns[0];
  if (columns.length === 2) {
    const [[a, c], [x, d]] = columns.map((column) => b.parts(column));
    return [b.construct(type, [d, b.op(Op.neg, x)]), b.construct(type, [b.op(Op.neg, c), a])];
  }
  // Each pair of columns spans a plane, whose six 2x2 minors are a cross product and a difference of scaled columns.
  const upper = columns.map((column) => b.swizzle(column, [0, 1, 2]));
  const last = columns.map((column) => b.extract(column, 3));
  const planes = [0, 2].map((i) => ({
    normal: cross(upper[i], upper[i + 1]),
    moment: b.op(Op.sub, scaled(b, upper[i], last[i + 1]), scaled(b, upper[i + 1], last[i])),
  }));
  return columns.map((_, i) => {
    const { normal, moment } = planes[i < 2 ? 1 : 0];
    const partner = i ^ 1;
    const head = b.op(Op.add, cross(upper[partner], moment), scaled(b, normal, last[partner]));
    const row = b.construct(type, [head, b.op(Op.neg, b.op(Op.dot, upper[partner], normal))]);
    return i % 2 === 0 ? row : b.op(Op.neg, row);
  });
}

export function determinant(b: Builder, matrix: Inst): Inst {
  const columns = b.parts(matrix);
  return b.op(Op.dot, adjugateRows(b, columns)[0], columns[0]);
}

export function inverse(b: Builder, matrix: Inst): Inst {
  const columns = b.parts(matrix);
  const rows = adjugateRows(b, columns);
  const divisor = b.op(Op.dot, rows[0], columns[0]);
  const one = b.number(divisor.type, 1);
  return b.op(Op.matScale, b.op(Op.transpose, b.construct(matrix.type, rows)), b.op(Op.div, one, divisor));
}

export const MATRIX_LOWERINGS = {
  [Op.outerProduct]: {
    unless: 'outerProduct',
    expand: (b, { type }, column, row) => {
      const columns = b.parts(row).map((factor) => scaled(b, column, factor));
      return b.construct(type, columns);
    },
  },
  [Op.inverse]: {
    unless: 'inverse',
    expand: (b, { type }, m) => callRoutine(b, `inverse${asMatrix(type).length}`, { m }, (param) => inverse(b, param)),
  },
} satisfies Lowerings;
