/**
 * Rewrites the forms of everyday operations that GLSL ES 3.00 lacks. The optimizer makes some of them, so this follows it.
 *
 *   select %lanes, %a, %b on integers   =>   a select for each lane
 *   and %p, %q on vectors of bools      =>   likewise
 *   rem %x, %y on floats                =>   sub %x, (mul %y, (trunc (div %x, %y)))
 */
import { Builder } from '../ir/builder.js';
import type { Module } from '../ir/module.js';
import type { Inst } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { BOOL, F32, isInteger, laneCount, scalarOf, U32, vectorOf } from '../ir/types.js';
import { walkModule } from '../ir/walk.js';

type Expansion = (b: Builder, inst: Inst, ...args: Inst[]) => Inst | false;

function byLane(b: Builder, { type }: Inst, lane: (...args: Inst[]) => Inst, args: readonly Inst[]): Inst {
  const lanes = Array.from({ length: laneCount(type) }, (_, i) => lane(...args.map((arg) => b.swizzle(arg, [i]))));
  return b.construct(type, lanes);
}

const logic: Expansion = (b, inst, ...args) =>
  inst.type !== BOOL && scalarOf(inst.type) === BOOL && byLane(b, inst, (p, q) => b.op(inst.op, p, q), args);

const reduction: Expansion = (_b, _inst, x) => x.type === BOOL && x;

function remainder(b: Builder, x: Inst, y: Inst): Inst {
  const quotient = b.op(Op.div, x, y);
  return b.op(Op.sub, x, b.op(Op.mul, y, isInteger(scalarOf(x.type)) ? quotient : b.op(Op.trunc, quotient)));
}

/** A remainder whose sign differs from the divisor's is one divisor short. */
function flooredRemainder(b: Builder, x: Inst, y: Inst): Inst {
  const rest = remainder(b, x, y);
  const zero = b.number(x.type, 0);
  const isShort = b.op(Op.lt, b.op(Op.mul, b.op(Op.sign, rest), b.op(Op.sign, y)), zero);
  return b.op(Op.add, rest, b.op(Op.mul, y, b.convert(isShort, scalarOf(x.type))));
}

function throughHalf(b: Builder, x: Inst): Inst {
  return b.extract(b.op(Op.unpackHalf2x16, b.op(Op.packHalf2x16, b.construct(vectorOf(F32, 2), [x, x]))), 0);
}

const EXPANSIONS: Partial<Record<Op, Expansion>> = {
  [Op.and]: logic,
  [Op.or]: logic,
  [Op.any]: reduction,
  [Op.all]: reduction,
  [Op.select]: (b, inst, ...args) =>
    args[0].type !== BOOL &&
    scalarOf(inst.type) !== F32 &&
    byLane(b, inst, (...lanes) => b.op(Op.select, ...lanes), args),
  [Op.rem]: (b, { type }, x, y) => scalarOf(type) === F32 && remainder(b, x, y),
  [Op.mod]: (b, { type }, x, y) =>
    scalarOf(type) === U32 ? b.op(Op.rem, x, y) : isInteger(scalarOf(type)) && flooredRemainder(b, x, y),
  [Op.abs]: (_, { type }, x) => scalarOf(type) === U32 && x,
  [Op.sign]: (b, { type }, x) => scalarOf(type) === U32 && b.op(Op.min, x, b.number(type, 1)),
  [Op.dot]: (b, { type }, x, y) => {
    if (!isInteger(scalarOf(type))) return false;
    const products = b.op(Op.mul, x, y);
    return x.type === type ? products : b.parts(products).reduce((sum, product) => b.op(Op.add, sum, product));
  },
  [Op.quantizeToF16]: (b, inst, x) => byLane(b, inst, (lane) => throughHalf(b, lane), [x]),
};

export function lowerLaneLogic(module: Module): void {
  const b = new Builder(module);
  walkModule(module, (inst) => {
    const value = EXPANSIONS[inst.op]?.(b.at(inst), inst, ...inst.args);
    if (value) inst.replaceWith(value);
  });
}
