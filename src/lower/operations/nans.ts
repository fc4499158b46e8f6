/** Lowers the operations that have a defined result for a NaN, for targets whose drivers may assume there are none. */
import { Flag, type Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { scalarOf } from '../../ir/type-queries.js';
import { F16, F32 } from '../../ir/types.js';
import type { Lowering, Lowerings } from './lowering.js';
import { type Formula, routine, terms } from './term.js';

const READS: readonly Op[] = [Op.load, Op.access, Op.extract, Op.swizzle];
/** How many instructions before a comparison are searched for its operands. */
const NEAREST_READS = 16;

/** Whether both operands are the same value. Without the optimizer, they are two consecutive reads of it. */
function comparesWithItself(comparison: Inst): boolean {
  const reads: Inst[] = [];
  for (let inst = comparison.prev; inst && READS.includes(inst.op) && reads.length < NEAREST_READS; inst = inst.prev)
    reads.push(inst);
  const isSame = (x: Inst, y: Inst): boolean =>
    x === y ||
    (x.op === y.op &&
      x.imm === y.imm &&
      reads.includes(x) &&
      reads.includes(y) &&
      x.args.every((arg, i) => isSame(arg, y.args[i])));
  return isSame(comparison.args[0], comparison.args[1]);
}

/** Drivers that assume there are no NaNs fold `x != x` to false, but keep a test that names NaN or reads the bits. */
const selfComparison: Lowering = {
  unless: 'strictFloats',
  expand: (b, inst, x) => {
    if (scalarOf(x.type).class !== 'float' || !comparesWithItself(inst)) return undefined;
    const isNan = b.op(Op.isNan, x);
    return inst.op === Op.ne ? isNan : b.op(Op.not, isNan);
  },
};

export const lesserNumber: Formula = (x, y) => x.lt(y).or(y.op(Op.isNan)).pick(x, y);
export const greaterNumber: Formula = (x, y) => y.lt(x).or(y.op(Op.isNan)).pick(x, y);

const minNumber = routine('min_number', ['x', 'y'], lesserNumber);
const maxNumber = routine('max_number', ['x', 'y'], greaterNumber);

/**
 * A precise `min` or `max` of a NaN and a number gives the number, as SPIR-V's `NMin` does. WGSL and GLSL leave that
 * open, and naga's and SwiftShader's give the NaN. The lowering of doubles uses the same formulas.
 */
function preferringNumbers(formula: Formula): Lowering {
  return {
    unless: 'strictFloats',
    expand: (b, { type, flags }, ...args) =>
      flags & Flag.precise && (type.scalar === F32 || type.scalar === F16)
        ? formula(...terms(b, args)).inst
        : undefined,
  };
}

export const NAN_LOWERINGS: Lowerings = {
  [Op.eq]: selfComparison,
  [Op.ne]: selfComparison,
  [Op.min]: preferringNumbers(minNumber),
  [Op.max]: preferringNumbers(maxNumber),
  [Op.clamp]: preferringNumbers((x, low, high) => minNumber(maxNumber(x, low), high)),
  [Op.saturate]: preferringNumbers((x) => minNumber(maxNumber(x, x.like(0)), x.like(1))),
};
