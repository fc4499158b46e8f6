/**
 * The emitter's builder. A formula over overrides has only operations on scalars, so while one is being built, an
 * operation that combines components is written out:
 *
 *   dot %a, %b        =>   add (mul %a, %b).x, (mul %a, %b).y
 *   extract %v, %i    =>   select (eq %i, 1), %v.y, %v.x
 */
import { Builder } from '../../../ir/builder.js';
import type { Inst, Payload } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { componentCount, isInteger, isScalarOrVector, partCount, scalarOf } from '../../../ir/type-queries.js';
import type { Type } from '../../../ir/types.js';
import { partsOf } from '../../../ir/values.js';

type Expansion = (b: Builder, type: Type, ...args: Inst[]) => Inst | undefined;

function reduce(b: Builder, op: Op, value: Inst): Inst {
  return value.type.kind === 'scalar' ? value : b.parts(value).reduce((all, part) => b.op(op, all, part));
}

const extract: Expansion = (b, type, whole, index) => {
  const count = partCount(whole.type);
  if (index.op === Op.constant) {
    if (index.number < 0 || index.number >= count) return undefined;
    if (whole.op === Op.constant) return b.module.constant(type, partsOf(whole.value)[index.number]);
    return whole.op === Op.construct && whole.type.kind !== 'vector' ? whole.args[index.number] : undefined;
  }
  if (!isScalarOrVector(type)) return undefined;
  const isAt = (i: number): Inst => b.op(Op.eq, index, b.number(index.type, i));
  return b.parts(whole).reduce((others, part, i) => b.op(Op.select, isAt(i), part, others));
};

const EXPANSIONS: Partial<Record<Op, Expansion>> = {
  [Op.any]: (b, _, value) => reduce(b, Op.or, value),
  [Op.all]: (b, _, value) => reduce(b, Op.and, value),
  [Op.dot]: (b, _, x, y) => reduce(b, Op.add, b.op(Op.mul, x, y)),
  [Op.length]: (b, _, x) => (x.type.kind === 'scalar' ? b.op(Op.abs, x) : b.op(Op.sqrt, b.op(Op.dot, x, x))),
  [Op.distance]: (b, _, x, y) => b.op(Op.length, b.op(Op.sub, x, y)),
  [Op.normalize]: (b, type, x) => b.op(Op.div, x, b.splat(b.op(Op.length, x), componentCount(type))),
  [Op.bitcast]: (b, type, x) =>
    isInteger(scalarOf(type)) && isInteger(scalarOf(x.type)) ? b.convert(x, scalarOf(type)) : undefined,
  [Op.extract]: extract,
  // SPIR-V can compute a size with `min` and `max`, but not with these two.
  [Op.clamp]: (b, _, x, low, high) => b.op(Op.min, b.op(Op.max, x, low), high),
  [Op.abs]: (b, type, x) => (scalarOf(type).class === 'int' ? b.op(Op.max, x, b.op(Op.neg, x)) : undefined),
};

export class FormulaBuilder extends Builder {
  /** The code is for a formula, which has no control flow either. */
  isBuildingFormula = false;

  override emit(op: Op, type: Type, args: Inst[], imm?: number, payload?: Payload): Inst {
    const expanded = this.isBuildingFormula ? EXPANSIONS[op]?.(this, type, ...args) : undefined;
    return expanded ?? super.emit(op, type, args, imm, payload);
  }
}
