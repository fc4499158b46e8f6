/**
 * Value range analysis: the bounds and known bits of integers, and the bounds and possible NaNs of floats.
 *
 *   %n = and %x, 15u;  %m = add %n, 1u   =>   %m is 1 to 16
 *
 * Ranges are computed on demand and cached. A query looks only a few operations back, which bounds its cost. An
 * operation whose operands may be outside its domain has an unknown range.
 */
import type { Module } from '../ir/module.js';
import { constantIndex, type Inst } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { evaluate, hasTrait, isDefined, OPCODES } from '../ir/opcodes/table.js';
import { Trait } from '../ir/opcodes/traits.js';
import { RELAXED } from '../ir/precision.js';
import { swizzleAt } from '../ir/swizzle.js';
import { componentCount, isScalarOrVector, scalarOf } from '../ir/type-queries.js';
import { BOOL, type ScalarType, type Type } from '../ir/types.js';
import { asScalar, filledWith, type Scalar } from '../ir/values.js';
import { resolve } from '../ir/walk.js';
import { FLOAT_TRANSFERS } from './float-ranges.js';
import { INTEGER_TRANSFERS } from './integer-ranges.js';
import { inductionRange } from './loops.js';
import { anything, exactly, floats, greatestSize, integers, type Range, type Transfers, union } from './range.js';

const MAX_DEPTH = 10;

export const allComponents = (type: Type): number => (isScalarOrVector(type) ? (1 << type.length) - 1 : 15);

/** Whether `a < b`, or with `orEqual` whether `a <= b`, if that is known. */
function isBelow(a: Range, b: Range, orEqual: boolean): boolean | undefined {
  if (orEqual ? a.min > b.max : a.min >= b.max) return false;
  return !a.nan && !b.nan && (orEqual ? a.max <= b.min : a.max < b.min) ? true : undefined;
}

const differ = (a: Range, b: Range): boolean =>
  a.max < b.min || b.max < a.min || ((a.zeros & b.ones) | (a.ones & b.zeros)) !== 0;

const COMPARISONS: Partial<Record<Op, (a: Range, b: Range) => boolean | undefined>> = {
  [Op.eq]: (a, b) => (differ(a, b) ? false : undefined),
  [Op.ne]: (a, b) => differ(a, b) || undefined,
  [Op.lt]: (a, b) => isBelow(a, b, false),
  [Op.le]: (a, b) => isBelow(a, b, true),
  [Op.gt]: (a, b) => isBelow(b, a, false),
  [Op.ge]: (a, b) => isBelow(b, a, true),
};

function transfersOf({ class: kind, bits }: ScalarType): Transfers | undefined {
  return kind === 'float' ? FLOAT_TRANSFERS : bits <= 32 ? INTEGER_TRANSFERS : undefined;
}

function transfer(op: Op, type: ScalarType, a: Range, b: Range, c: Range): Range | undefined {
  if (op === Op.select) return a.value === undefined ? union(b, c) : a.value ? b : c;
  if (hasTrait(op, Trait.comparison)) {
    const truth = COMPARISONS[op]?.(a, b);
    return truth === undefined ? undefined : exactly(BOOL, truth);
  }
  if (op !== Op.clamp) return transfersOf(type)?.[op]?.(type, a, b, c);
  const raised = b.max <= c.min ? transfer(Op.max, type, a, b, b) : undefined;
  return raised && transfer(Op.min, type, raised, c, c);
}

/** The range of zero, which most conditions compare with, by the id of the type. */
const ZEROS: Range[] = [];

const joined = (range: Range | undefined, more: Range): Range => (range ? union(range, more) : more);

/** Whether the result is unknown whenever the first operand is, so that the other operands can be skipped. */
function isLedByFirst(op: Op, type: ScalarType): boolean {
  return (
    op === Op.add || op === Op.sub || (type.class === 'float' && (op === Op.mul || op === Op.div || op === Op.fma))
  );
}

/** The analysis and its cache, which stays valid while the values that were queried keep their meaning. */
export class Ranges {
  /** The cached ranges, keyed by the value's id and the component mask. */
  private readonly known = new Map<number, Range>();

  constructor(readonly module: Module) {}

  /** Empties the cache. */
  protected forget(): void {
    if (this.known.size > 0) this.known.clear();
  }

  /** Returns a range that covers every component in `mask`. */
  of(value: Inst, mask = allComponents(value.type), depth = 0): Range {
    const key = value.id * 16 + mask;
    const known = this.known.get(key);
    if (known) return known;
    const type = scalarOf(value.type);
    if (!isScalarOrVector(value.type) || (depth > MAX_DEPTH && value.op !== Op.constant)) return anything(type);
    let range = this.find(value, type, mask, depth + 1) ?? anything(type);
    // A value of relaxed precision may be computed in 16 bits, and overflow.
    if (value.flags & RELAXED && type.class === 'float' && greatestSize(range) > 2 ** 14)
      range = floats(type, range.min < 0 ? -Infinity : 0, Infinity, true);
    this.known.set(key, range);
    return range;
  }

  number(type: Type, n: number): Range {
    const scalar = scalarOf(type);
    if (!Object.is(n, 0)) return exactly(scalar, asScalar(filledWith(scalar, n)));
    ZEROS[scalar.id] ??= exactly(scalar, asScalar(filledWith(scalar, 0)));
    return ZEROS[scalar.id];
  }

  /**
   * Returns the range of one component of an operation. With `number`, this lets a rule's condition be evaluated on
   * ranges.
   */
  emit(op: Op, result: Type, args: Range[]): Range {
    const type = scalarOf(result);
    // The operands that an operation lacks are not read. Indexing past the end would slow this code for good.
    const last = args.length - 1;
    const range = transfer(op, type, args[0], args[Math.min(1, last)], args[Math.min(2, last)]) ?? anything(type);
    if (range.value !== undefined || !(OPCODES[op].componentwise || op === Op.bitcast)) return range;
    for (let i = 0; i < args.length; i++) if (args[i].value === undefined) return range;
    const operation = { op, type, args, imm: 0 };
    const values = args.map(({ value }) => value as Scalar);
    return isDefined(operation, values) ? exactly(type, asScalar(evaluate(operation, values))) : anything(type);
  }

  private find(value: Inst, type: ScalarType, mask: number, depth: number): Range | undefined {
    const { op, args } = value;
    switch (op) {
      case Op.constant:
      case Op.swizzle:
      case Op.construct: {
        let range: Range | undefined;
        for (let component = 0; mask >> component; component++)
          if ((mask >> component) & 1) range = joined(range, this.ofComponent(value, type, component, depth));
        return range;
      }
      case Op.splat:
        return this.of(resolve(args[0]), 1, depth);
      case Op.param: {
        const counter = inductionRange(value);
        return counter && integers(type, counter[0], counter[1]);
      }
      case Op.load:
        return type.class === 'float' ? undefined : this.ofBuiltin(resolve(args[0]), type, mask);
    }
    const isSquare = type.class === 'float' && (op === Op.mul || op === Op.dot) && args[0] === args[1];
    if (isSquare && op === Op.dot) return floats(type, 0, Infinity, true);
    if (!transfersOf(type)?.[op] && !COMPARISONS[op] && op !== Op.select && op !== Op.clamp) return undefined;
    if (op === Op.bitcast && scalarOf(args[0].type).bits !== type.bits) return undefined;
    const operands = new Array<Range>(args.length);
    for (let i = 0; i < args.length; i++) {
      const arg = resolve(args[i]);
      const range = this.of(
        arg,
        componentCount(arg.type) === componentCount(value.type) ? mask : allComponents(arg.type),
        depth,
      );
      if (!isSquare && i === 0 && range === anything(type) && isLedByFirst(op, type)) return undefined;
      operands[i] = isSquare ? this.emit(Op.abs, type, [range]) : range;
    }
    return this.emit(op, type, operands);
  }

  /** Returns the range of one component of a `constant`, a `swizzle` or a `construct`. */
  private ofComponent(inst: Inst, type: ScalarType, component: number, depth: number): Range {
    const { op, args, imm } = inst;
    if (op === Op.constant)
      return exactly(type, asScalar(typeof inst.value === 'object' ? inst.value[component] : inst.value));
    if (op === Op.swizzle) return this.of(resolve(args[0]), 1 << swizzleAt(imm, component), depth);
    let part = 0;
    let rest = component;
    while (rest >= componentCount(args[part].type)) rest -= componentCount(args[part++].type);
    return this.of(resolve(args[part]), 1 << rest, depth);
  }

  private ofBuiltin(pointer: Inst, type: ScalarType, mask: number): Range | undefined {
    const root = pointer.op === Op.access ? pointer.args[0] : pointer;
    const builtin = root.op === Op.global ? root.variable.decorations.builtin : undefined;
    if (builtin === 'subgroupSize') return integers(type, 1, 128);
    if (builtin === 'subgroupInvocationId') return integers(type, 0, 127);
    if (builtin !== 'localInvocationId' && builtin !== 'localInvocationIndex') return undefined;
    const index = root === pointer ? undefined : constantIndex(resolve(pointer.args[1]));
    let [count, longest] = [1, 0];
    for (let axis = 0; axis < 3; axis++) {
      // A size that specialization may change is no bound, and an export may run in a workgroup of any size.
      let length = this.module.exports.length > 0 ? Infinity : 0;
      for (const { modes } of this.module.entryPoints) {
        const size = modes.workgroupSize?.[axis];
        length = Math.max(length, typeof size === 'number' ? size : Infinity);
      }
      count *= length;
      if (root === pointer ? (mask >> axis) & 1 : axis === index) longest = Math.max(longest, length);
    }
    const end = builtin === 'localInvocationIndex' ? count : longest;
    return end > 0 ? integers(type, 0, end - 1) : undefined;
  }
}
