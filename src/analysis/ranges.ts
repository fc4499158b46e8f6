/**
 * What the lanes of a value may be: integer bounds and known bits; float sign, bounds and finiteness.
 *
 *   %n = and %x, 15u;  %m = add %n, 1u   =>   %m is 1 to 16
 *
 * Answers are found on demand and remembered. A question looks only a few operations back, so none follows a chain as
 * long as the shader. An operation that may be outside its domain may give anything.
 */
import type { Module } from '../ir/module.js';
import { constantIndex, type Inst } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { evaluate, isDefined, OPCODES } from '../ir/opcodes/table.js';
import { RELAXED } from '../ir/precision.js';
import { laneAt } from '../ir/swizzle.js';
import { BOOL, isLaneType, laneCount, type ScalarType, scalarOf, type Type } from '../ir/types.js';
import { filledWith, lanesOf, type Scalar } from '../ir/values.js';
import { resolve } from '../ir/walk.js';
import { FLOAT_TRANSFERS } from './float-ranges.js';
import { INTEGER_TRANSFERS } from './integer-ranges.js';
import { inductionRange } from './loops.js';
import { anything, exactly, floats, integers, type Range, union } from './range.js';

const DEEPEST = 10;

export const allLanes = (type: Type): number => (isLaneType(type) ? (1 << type.length) - 1 : 15);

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

function transfersOf({ class: kind, bits }: ScalarType): typeof INTEGER_TRANSFERS | undefined {
  return kind === 'float' ? FLOAT_TRANSFERS : bits <= 32 ? INTEGER_TRANSFERS : undefined;
}

/** The union over the lanes in a mask, which is not empty. */
function overLanes(mask: number, rangeOf: (lane: number) => Range): Range {
  let range: Range | undefined;
  for (let lane = 0; mask >> lane; lane++)
    if ((mask >> lane) & 1) range = range ? union(range, rangeOf(lane)) : rangeOf(lane);
  return range as Range;
}

/** Serves for as long as the values that it was asked about keep their meaning. */
export class Ranges {
  /** By the value's id and the mask. */
  private readonly known = new Map<number, Range>();

  constructor(readonly module: Module) {}

  /** What any of the lanes in `mask` may be. */
  of(value: Inst, mask = allLanes(value.type), depth = 0): Range {
    const key = value.id * 16 + mask;
    let range = this.known.get(key);
    if (range) return range;
    const type = scalarOf(value.type);
    if (!isLaneType(value.type) || (depth > DEEPEST && value.op !== Op.constant)) return anything(type);
    range = this.find(value, type, mask, depth + 1);
    // What is relaxed may be computed in 16 bits.
    if (!range || (value.flags & RELAXED && type.class === 'float' && Math.max(-range.min, range.max) > 2 ** 14))
      range = range ? floats(type, range.min < 0 ? -Infinity : 0, Infinity, true) : anything(type);
    this.known.set(key, range);
    return range;
  }

  number(type: Type, n: number): Range {
    return exactly(scalarOf(type), filledWith(scalarOf(type), n) as Scalar);
  }

  /** What an operation gives in a lane. With `number`, this lets a rule's condition be built of ranges. */
  emit(op: Op, result: Type, args: Range[]): Range {
    const type = scalarOf(result);
    const [a, b, c] = args;
    if (op === Op.select) return a.value === undefined ? union(b, c) : a.value ? b : c;
    if ((OPCODES[op].lanewise || op === Op.bitcast) && args.every(({ value }) => value !== undefined)) {
      const [operation, values] = [{ op, type, args, imm: 0 }, args.map(({ value }) => value as Scalar)];
      return isDefined(operation, values) ? exactly(type, evaluate(operation, values) as Scalar) : anything(type);
    }
    if (op === Op.clamp && b.max <= c.min) return this.emit(Op.min, type, [this.emit(Op.max, type, [a, b]), c]);
    const truth = COMPARISONS[op]?.(a, b);
    return truth === undefined ? (transfersOf(type)?.[op]?.(type, ...args) ?? anything(type)) : exactly(BOOL, truth);
  }

  private find(value: Inst, type: ScalarType, mask: number, depth: number): Range | undefined {
    const { op, args } = value;
    const operand = (i: number, lanes: number): Range => this.of(resolve(args[i]), lanes, depth);
    switch (op) {
      case Op.constant:
        return overLanes(mask, (lane) => exactly(type, lanesOf(value.value)[lane]));
      case Op.splat:
        return operand(0, 1);
      case Op.swizzle:
        return overLanes(mask, (lane) => operand(0, 1 << laneAt(value.imm, lane)));
      case Op.construct:
        return overLanes(mask, (lane) => {
          let [part, rest] = [0, lane];
          while (rest >= laneCount(args[part].type)) rest -= laneCount(args[part++].type);
          return operand(part, 1 << rest);
        });
      case Op.param: {
        const counter = inductionRange(value);
        return counter && integers(type, ...counter);
      }
      case Op.load:
        return this.ofBuiltin(resolve(args[0]), type, mask);
    }
    const isSquare = (op === Op.mul || op === Op.dot) && type.class === 'float' && args[0] === args[1];
    if (isSquare && op === Op.dot) return floats(type, 0, Infinity, true);
    if (isSquare) return this.emit(op, type, new Array(2).fill(this.emit(Op.abs, type, [operand(0, mask)])));
    if (!transfersOf(type)?.[op] && !COMPARISONS[op] && op !== Op.select && op !== Op.clamp) return undefined;
    if (op === Op.bitcast && scalarOf(args[0].type).bits !== type.bits) return undefined;
    const lanesRead = ({ type: read }: Inst): number =>
      laneCount(read) === laneCount(value.type) ? mask : allLanes(read);
    return this.emit(
      op,
      type,
      args.map((arg, i) => operand(i, lanesRead(arg))),
    );
  }

  private ofBuiltin(pointer: Inst, type: ScalarType, mask: number): Range | undefined {
    const root = pointer.op === Op.access ? pointer.args[0] : pointer;
    const builtin = root.op === Op.global ? root.variable.decorations.builtin : undefined;
    if (builtin === 'subgroupSize') return integers(type, 1, 128);
    if (builtin === 'subgroupInvocationId') return integers(type, 0, 127);
    if (builtin !== 'localInvocationId' && builtin !== 'localInvocationIndex') return undefined;
    // A size that specialization may change is no bound.
    const [x, y, z] = [0, 1, 2].map((axis) => this.module.modes.workgroupSize?.[axis]);
    const size = [x, y, z].map((length) => (typeof length === 'number' ? length : Infinity));
    if (builtin === 'localInvocationIndex') return integers(type, 0, size[0] * size[1] * size[2] - 1);
    const axes = root === pointer ? mask : 1 << (constantIndex(pointer.args[1]) ?? 3);
    return overLanes(axes, (axis) => integers(type, 0, size[axis] - 1));
  }
}
