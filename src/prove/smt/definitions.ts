/** The operations that SMT lacks, in terms of those that it has. Each holds in either theory. */
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { scalarOf } from '../../ir/type-queries.js';
import { F16, F32, F64, I32, scalarType, U32, U64, vectorOf } from '../../ir/types.js';
import { construct, type Formula, type Term } from '../../lower/operations/term.js';

export type Definition = (inst: Inst, ...operands: Term[]) => Term;

const formulas = (table: Partial<Record<Op, Formula>>): Partial<Record<Op, Definition>> =>
  Object.fromEntries(
    Object.entries(table).map(([op, formula]) => [op, (_: Inst, ...args: Term[]) => formula(...args)]),
  );

/** As the evaluator computes it: in doubles, and rounded once. */
function inDoubles(formula: Formula): Formula {
  return (...operands) => formula(...operands.map((x) => x.to(F64))).to(operands[0].scalar);
}

/** A NaN gives way to the other operand. */
function prefer(isBetter: Formula): Formula {
  return (a, b) => (a.scalar.class === 'float' ? isBetter(a, b).or(b.op(Op.isNan)) : isBetter(a, b)).pick(a, b);
}

const twoTo = (exponent: Term): Term => exponent.add(1023).to(U64).shl(52).as(F64);

/** Of a double. In three steps, since the power may overflow where the product does not. */
function scale(x: Term, exponent: Term): Term {
  const first = exponent.op(Op.clamp, -1000, 1000);
  const second = exponent.sub(first).op(Op.clamp, -1000, 1000);
  return [exponent.sub(first).sub(second).op(Op.clamp, -1000, 1000), second, first]
    .map(twoTo)
    .reduce((a, b) => a.mul(b), x);
}

const ldexp: Formula = (x, exponent) => {
  const scaled = scale(x.to(F64), exponent);
  const leastNormal = 2 ** (x.scalar === F16 ? -14 : x.scalar === F32 ? -126 : -1022);
  return scaled.op(Op.abs).lt(leastNormal).pick(scaled.mul(0), scaled).to(x.scalar);
};

const frexpExponent: Formula = (x) => {
  const size = x.to(F64).op(Op.abs);
  const field = (double: Term): Term => double.as(U64).shr(52).to(I32).sub(1022);
  return x.eq(0).pick(0, size.lt(2 ** -1022).pick(field(size.mul(2 ** 64)).sub(64), field(size)));
};

function packing(pack: Op, unpack: Op, components: number, kind: 'uint' | 'int'): Partial<Record<Op, Formula>> {
  const field = scalarType(kind, 32 / components);
  const most = 2 ** (field.bits - (kind === 'int' ? 1 : 0)) - 1;
  return {
    [pack]: (v: Term) => {
      const bounded = v
        .ne(v)
        .pick(0, v)
        .op(Op.clamp, kind === 'int' ? -1 : 0, 1);
      return bounded.mul(most).op(Op.roundEven).to(field).bitcast(U32);
    },
    [unpack]: (word: Term) => word.bitcast(vectorOf(field, components)).to(F32).div(most).max(-1),
  };
}

const COMPONENTS = formulas({
  [Op.sub]: (a, b) => a.add(b.neg()),
  [Op.abs]: (x) => x.lt(0).pick(x.neg(), x),
  [Op.sign]: (x) => x.gt(0).pick(1, x.lt(0).pick(x.like(-1), 0)),
  [Op.min]: prefer((a, b) => a.lt(b)),
  [Op.max]: prefer((a, b) => a.gt(b)),
  [Op.clamp]: (x, low, high) => x.max(low).min(high),
  [Op.mod]: (x, y) => x.sub(y.mul(x.div(y).op(Op.floor))),
  [Op.ne]: (a, b) => a.eq(b).not(),
  [Op.gt]: (a, b) => b.lt(a),
  [Op.ge]: (a, b) => b.le(a),
  [Op.any]: (v) => v.parts().reduce((a, b) => a.or(b)),
  [Op.all]: (v) => v.parts().reduce((a, b) => a.and(b)),
  [Op.opaque]: (x) => x,
  [Op.fract]: (x) => x.sub(x.op(Op.floor)),
  [Op.saturate]: (x) => x.gt(0).pick(x.lt(1).pick(x, 1), 0),
  [Op.step]: (edge, x) => x.lt(edge).pick(x.like(0), 1),
  [Op.mix]: inDoubles((a, b, t) => a.mul(t.like(1).sub(t)).add(b.mul(t))),
  [Op.smoothstep]: inDoubles((low, high, x) => {
    const t = x.sub(low).div(high.sub(low)).op(Op.saturate);
    return t.mul(t).mul(t.like(3).sub(t.mul(2)));
  }),
  [Op.inverseSqrt]: inDoubles((x) => x.like(1).div(x.op(Op.sqrt))),
  [Op.radians]: inDoubles((x) => x.mul(Math.PI / 180)),
  [Op.degrees]: inDoubles((x) => x.mul(180 / Math.PI)),
  [Op.quantizeToF16]: (x) =>
    x
      .op(Op.abs)
      .lt(2 ** -14)
      .pick(x.mul(0), x.to(F16).to(x.scalar)),
  [Op.ldexp]: ldexp,
  [Op.frexpExponent]: frexpExponent,
  [Op.frexpMantissa]: (x) => scale(x.to(F64), x.op(Op.frexpExponent).neg()).to(x.scalar),
  ...packing(Op.packUnorm4x8, Op.unpackUnorm4x8, 4, 'uint'),
  ...packing(Op.packSnorm4x8, Op.unpackSnorm4x8, 4, 'int'),
  ...packing(Op.packUnorm2x16, Op.unpackUnorm2x16, 2, 'uint'),
  ...packing(Op.packSnorm2x16, Op.unpackSnorm2x16, 2, 'int'),
  [Op.packHalf2x16]: (v) => v.to(F16).bitcast(U32),
  [Op.unpackHalf2x16]: (word) => word.bitcast(vectorOf(F16, 2)).to(F32),
});

/** A list of columns of scalars. A vector is one column, and a scalar a vector of one component. */
type Matrix = Term[][];

const sum = (terms: Term[]): Term => terms.reduce((a, b) => a.add(b));
const dot = (a: Term[], b: Term[]): Term => sum(a.map((x, i) => x.mul(b[i])));
const norm = (a: Term[]): Term => dot(a, a).op(Op.sqrt);
const transpose = (m: Matrix): Matrix => m[0].map((_, row) => m.map((column) => column[row]));
const zip = (op: Op, a: Matrix, b: Matrix): Term[] => a.flat().map((x, i) => x.op(op, b.flat()[i]));

function cofactor(m: Matrix, column: number, row: number): Term {
  const minor = determinant(m.toSpliced(column, 1).map((kept) => kept.toSpliced(row, 1)));
  return (column + row) % 2 ? minor.neg() : minor;
}

function determinant(m: Matrix): Term {
  return m.length === 1
    ? m[0][0]
    : m.reduce((total, [top], i) => total.add(top.mul(cofactor(m, i, 0))), m[0][0].like(0));
}

/** The operand as the evaluator sees it: floats are doubles. */
function columns(x: Term): Matrix {
  const vectors = x.type.kind === 'matrix' ? x.parts() : [x];
  return vectors.map((column) => (x.scalar.class === 'float' ? column.to(F64) : column).parts());
}

/** `compute` gives the scalars of the result, column by column. */
function geometry(compute: (...operands: Matrix[]) => Term[]): Definition {
  return ({ type }, ...operands) =>
    construct(
      type,
      compute(...operands.map(columns)).map((x) => x.to(scalarOf(type))),
    );
}

/** What `normalize` and `inverse` divide by, before it is rounded. */
export const exactLength = (x: Term): Term => norm(columns(x)[0]);
export const exactDeterminant = (m: Term): Term => determinant(columns(m));

const GEOMETRY: Partial<Record<Op, Definition>> = {
  [Op.dot]: geometry(([a], [b]) => [dot(a, b)]),
  [Op.cross]: geometry(([a], [b]) =>
    a.map((_, i) => a[(i + 1) % 3].mul(b[(i + 2) % 3]).sub(a[(i + 2) % 3].mul(b[(i + 1) % 3]))),
  ),
  [Op.length]: geometry(([a]) => [norm(a)]),
  [Op.distance]: geometry((a, b) => [norm(zip(Op.sub, a, b))]),
  [Op.normalize]: geometry(([a]) => a.map((x) => x.div(norm(a)))),
  [Op.faceForward]: geometry(([normal], [incident], [reference]) =>
    normal.map((x) => dot(reference, incident).lt(0).pick(x, x.neg())),
  ),
  [Op.reflect]: geometry(([incident], [normal]) =>
    incident.map((x, i) => x.add(normal[i].mul(dot(normal, incident).mul(-2)))),
  ),
  [Op.refract]: geometry(([incident], [normal], [[eta]]) => {
    const [one, cosine] = [eta.like(1), dot(normal, incident)];
    const k = one.sub(eta.mul(eta).mul(one.sub(cosine.mul(cosine))));
    const bend = eta.mul(cosine).add(k.op(Op.sqrt));
    return incident.map((x, i) => k.lt(0).pick(0, x.mul(eta).sub(normal[i].mul(bend))));
  }),
  [Op.matAdd]: geometry((a, b) => zip(Op.add, a, b)),
  [Op.matSub]: geometry((a, b) => zip(Op.sub, a, b)),
  [Op.matScale]: ({ type }, m, factor) =>
    construct(
      type,
      m.parts().map((column) => column.mul(factor)),
    ),
  [Op.matMul]: geometry((a, b) => {
    const rows = a.length === 1 ? a : transpose(a);
    return b.flatMap((column) => rows.map((row) => dot(column, row)));
  }),
  [Op.outerProduct]: ({ type }, column, row) =>
    construct(
      type,
      row.parts().map((x) => column.mul(x)),
    ),
  [Op.transpose]: ({ type }, m) => construct(type, transpose(m.parts().map((column) => column.parts())).flat()),
  [Op.determinant]: geometry((m) => [determinant(m)]),
  [Op.inverse]: geometry((m) => m.flatMap((column, c) => column.map((_, r) => cofactor(m, r, c).div(determinant(m))))),
};

export const DEFINITIONS: Partial<Record<Op, Definition>> = { ...COMPONENTS, ...GEOMETRY };
