/** Where each operation is defined, as a formula. One that is not listed always is. */
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { isInteger, partCount, scalarOf } from '../../ir/type-queries.js';
import { F16, F32, F64, U32 } from '../../ir/types.js';
import type { Term } from '../../lower/operations/term.js';
import { everyComponent, term } from '../claim.js';
import { exactDeterminant, exactLength } from './definitions.js';

interface Place {
  readonly inst: Inst;
  readonly overReals: boolean;
}

type Domain = (place: Place, ...operands: Term[]) => Term | undefined;

/** Floats can be divided by zero, and reals cannot. */
const divisible: Domain = ({ overReals }, a, b) => {
  if (a.scalar.class === 'float' && !overReals) return undefined;
  if (a.scalar.class !== 'int') return b.ne(0);
  return b.ne(0).and(b.ne(-1).or(a.ne(-(1n << BigInt(a.scalar.bits - 1)))));
};

const countInRange: Domain = (_, x, count) => count.lt(x.scalar.bits);
const positive: Domain = (_, x) => x.gt(0);
const withinOne: Domain = (_, x) => x.op(Op.abs).le(1);
const finite: Domain = (_, x) => x.op(Op.isNan).or(x.op(Op.isInf)).not();

/** The sum must not wrap on its way. */
function fieldFits({ scalar: { bits } }: Term, offset: Term, count: Term): Term {
  return offset.le(bits).and(count.le(offset.like(bits).sub(offset)));
}

const DOMAINS: Partial<Record<Op, Domain>> = {
  [Op.extract]: (_, composite, index) => index.to(U32).lt(partCount(composite.type)),
  [Op.convert]: ({ inst }, x) => {
    const to = scalarOf(inst.type);
    if (x.scalar.class !== 'float' || !isInteger(to)) return undefined;
    const low = to.class === 'int' ? -(2 ** (to.bits - 1)) : 0;
    // A half cannot hold the bounds. Where `low - 1` rounds to `low`, no float lies between them.
    const value = x.scalar === F16 ? x.to(F32) : x;
    return value
      .gt(low - 1)
      .or(value.eq(low))
      .and(value.lt(low + 2 ** to.bits));
  },
  [Op.div]: divisible,
  [Op.rem]: divisible,
  [Op.mod]: divisible,
  [Op.clamp]: (_, _x, low, high) => low.le(high),
  [Op.shl]: countInRange,
  [Op.shr]: countInRange,
  [Op.bitfieldExtract]: (_, x, offset, count) => fieldFits(x, offset, count),
  [Op.bitfieldInsert]: (_, base, _part, offset, count) => fieldFits(base, offset, count),
  [Op.smoothstep]: (_, low, high) => low.ne(high),
  [Op.sqrt]: (_, x) => x.ge(0),
  [Op.inverseSqrt]: positive,
  [Op.pow]: (_, x, y) => x.gt(0).or(x.eq(0).and(y.gt(0))),
  [Op.log]: positive,
  [Op.log2]: positive,
  [Op.asin]: withinOne,
  [Op.acos]: withinOne,
  [Op.atan2]: (_, y, x) => y.ne(0).or(x.ne(0)),
  [Op.acosh]: (_, x) => x.ge(1),
  [Op.atanh]: (_, x) => x.op(Op.abs).lt(1),
  [Op.ldexp]: (_, x, exponent) => exponent.le(x.scalar === F64 ? 1024 : x.scalar === F32 ? 128 : 16),
  [Op.frexpMantissa]: finite,
  [Op.frexpExponent]: finite,
  [Op.normalize]: (_, x) => exactLength(x).gt(0),
  [Op.inverse]: (_, m) => exactDeterminant(m).ne(0),
};

/** A scalar bool, or undefined for an operation that is defined everywhere. */
export function domainOf(inst: Inst, overReals: boolean): Inst | undefined {
  const holds = DOMAINS[inst.op]?.({ inst, overReals }, ...inst.args.map(term));
  return holds && everyComponent(holds).inst;
}
