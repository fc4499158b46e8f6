/** Lowers floating-point functions to simpler ones. */
import type { Builder } from '../../ir/builder.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { scalarOf, withScalar } from '../../ir/type-queries.js';
import { F16, F32, F64, U32 } from '../../ir/types.js';
import type { Lowering, Lowerings } from './lowering.js';

const INFINITY_BITS = 0x7f800000;

/** Tests the bits, since a target that assumes there are no NaNs would fold `x != x` away. */
function classTest(comparison: Op): Lowering {
  return {
    unless: 'floatClassTests',
    expand: (b, _, x) => {
      if (x.type.scalar === F64) return undefined;
      const words = withScalar(x.type, U32);
      const size = b.op(Op.and, b.bitcast(b.convert(x, F32), words), b.number(words, 0x7fffffff));
      return b.op(comparison, size, b.number(words, INFINITY_BITS));
    },
  };
}

function onScalars(expand: (b: Builder, ...args: Inst[]) => Inst): Lowering {
  return {
    unless: 'scalarGeometry',
    expand: (b, _, ...args) => (args[0].type.kind === 'scalar' ? expand(b, ...args) : undefined),
  };
}

/** Lowers a geometric function on scalars to the same function on vectors whose second component is zero. */
function asVectors(op: Op): Lowering {
  return onScalars((b, ...args) => {
    const flat = (x: Inst): Inst => b.insert(b.splat(b.number(x.type, 0), 2), 0, x);
    return b.extract(b.op(op, ...args.map((arg, i) => (op === Op.refract && i === 2 ? arg : flat(arg)))), 0);
  });
}

const inSingles: Lowering = {
  unless: 'halfDerivatives',
  expand: (b, { op, imm }, x) =>
    x.type.scalar === F16 ? b.convert(b.opWith(op, imm, [b.convert(x, F32)]), F16) : undefined,
};

/** Computes the floored modulus. A remainder whose sign differs from the divisor's needs the divisor added. */
function integerMod(b: Builder, x: Inst, y: Inst): Inst {
  const rem = b.op(Op.rem, x, y);
  if (scalarOf(x.type).class === 'uint') return rem;
  const zero = b.number(x.type, 0);
  const short = b.op(Op.and, b.op(Op.ne, rem, zero), b.op(Op.lt, b.op(Op.xor, rem, y), zero));
  return b.op(Op.add, rem, b.op(Op.select, short, y, zero));
}

export const FLOAT_LOWERINGS = {
  [Op.mod]: {
    unless: 'flooredMod',
    expand: (b, _, x, y) =>
      scalarOf(x.type).class === 'float'
        ? b.op(Op.sub, x, b.op(Op.mul, y, b.op(Op.floor, b.op(Op.div, x, y))))
        : integerMod(b, x, y),
  },
  // A double `fma` is kept, since both native and emulated doubles can fuse it.
  [Op.fma]: {
    unless: 'fma',
    expand: (b, { type }, x, y, z) => (type.scalar === F64 ? undefined : b.op(Op.add, b.op(Op.mul, x, y), z)),
  },
  [Op.isNan]: classTest(Op.gt),
  [Op.isInf]: classTest(Op.eq),
  [Op.dot]: onScalars((b, x, y) => b.op(Op.mul, x, y)),
  [Op.normalize]: onScalars((b, x) => b.op(Op.div, x, b.op(Op.abs, x))),
  [Op.faceForward]: asVectors(Op.faceForward),
  [Op.reflect]: onScalars((b, incident, normal) => {
    const along = b.op(Op.mul, b.op(Op.mul, b.op(Op.mul, normal, incident), b.number(normal.type, 2)), normal);
    return b.op(Op.sub, incident, along);
  }),
  [Op.refract]: asVectors(Op.refract),
  [Op.ddx]: inSingles,
  [Op.ddy]: inSingles,
  [Op.fwidth]: inSingles,
} satisfies Lowerings;
