/**
 * Rewrites the forms of common operations that GLSL ES 3.00 lacks. It runs after the optimizer, which makes some.
 *
 *   select %components, %a, %b on integers   =>   a select for each component
 *   and %p, %q on vectors of bools           =>   an and for each component
 *   rem %x, %y on floats                     =>   sub %x, (mul %y, (trunc (div %x, %y)))
 */
import type { Builder } from '../../../ir/builder.js';
import type { Module } from '../../../ir/module.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { componentCount, isInteger, scalarOf } from '../../../ir/type-queries.js';
import { BOOL, F32, U32 } from '../../../ir/types.js';
import { OPERAND_EXPANSIONS } from '../../../lower/operations/lower-operand-types.js';
import { type Expansion, type Expansions, expandOperations } from '../../../lower/operations/lowering.js';
import type { Pass } from '../../../pass/pass.js';

function byComponent(b: Builder, { type }: Inst, component: (...args: Inst[]) => Inst, args: readonly Inst[]): Inst {
  const components = Array.from({ length: componentCount(type) }, (_, i) =>
    component(...args.map((arg) => b.swizzle(arg, [i]))),
  );
  return b.construct(type, components);
}

const logic: Expansion = (b, inst, ...args) =>
  inst.type !== BOOL && inst.type.scalar === BOOL
    ? byComponent(b, inst, (p, q) => b.op(inst.op, p, q), args)
    : undefined;

const reduction: Expansion = (_b, _inst, x) => (x.type === BOOL ? x : undefined);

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

const EXPANSIONS: Expansions = {
  [Op.and]: logic,
  [Op.or]: logic,
  [Op.any]: reduction,
  [Op.all]: reduction,
  [Op.select]: (b, inst, ...args) =>
    args[0].type !== BOOL && inst.type.scalar !== F32
      ? byComponent(b, inst, (...components) => b.op(Op.select, ...components), args)
      : undefined,
  [Op.rem]: (b, { type }, x, y) => (type.scalar === F32 ? remainder(b, x, y) : undefined),
  [Op.mod]: (b, { type }, x, y) => {
    if (!isInteger(scalarOf(type))) return undefined;
    return type.scalar === U32 ? b.op(Op.rem, x, y) : flooredRemainder(b, x, y);
  },
  [Op.abs]: (_, { type }, x) => (type.scalar === U32 ? x : undefined),
  [Op.sign]: (b, { type }, x) => (type.scalar === U32 ? b.op(Op.min, x, b.number(type, 1)) : undefined),
  [Op.dot]: OPERAND_EXPANSIONS[Op.dot],
};

export function lowerVectorLogic(module: Module): boolean {
  return expandOperations(module, ({ op }) => EXPANSIONS[op]);
}

export const LOWER_VECTOR_LOGIC: Pass = { name: 'lower-vector-logic', run: lowerVectorLogic };
