/** The opcode table: the one place that says what an operation means. Validator, folder and interpreter all read it. */
import { Op } from '../op.js';
import { BOOL, scalarOf, type Type, VOID } from '../types.js';
import type { Value } from '../values.js';
import { ARITHMETIC } from './arithmetic.js';
import { BIT_OPERATIONS } from './bits.js';
import { COMPOSITES, isIndex } from './composites.js';
import { FLOAT_FUNCTIONS } from './floats.js';
import { GEOMETRY } from './geometry.js';
import { IMAGES } from './images.js';
import { Effect, fixed, type Operation, type OpInfo } from './info.js';
import { INVOCATIONS } from './invocations.js';
import { MEMORY } from './memory.js';

/** Never in a region. */
const floating: OpInfo = { accepts: () => false };
/** The operands must fit what receives them, which the validator knows. */
const transfer: OpInfo = { accepts: (_, result) => result === VOID, effects: Effect.control };

const STRUCTURE = {
  [Op.constant]: floating,
  [Op.undef]: floating,
  [Op.global]: floating,
  [Op.override]: floating,
  [Op.param]: floating,
  [Op.result]: floating,
  [Op.if]: { ...fixed([BOOL], VOID), effects: Effect.control },
  [Op.switch]: {
    accepts: ([selector, extra], result) => !extra && isIndex(selector) && result === VOID,
    effects: Effect.control,
  },
  [Op.loop]: transfer,
  [Op.block]: { ...fixed([], VOID), effects: Effect.control },
  [Op.exit]: transfer,
  [Op.continue]: transfer,
  [Op.repeat]: transfer,
  [Op.return]: transfer,
  [Op.unreachable]: { ...fixed([], VOID), effects: Effect.control },
  [Op.call]: { accepts: () => true, effects: Effect.control },
} satisfies Partial<Record<Op, OpInfo>>;

const ENTRIES: Record<Op, OpInfo> = {
  ...STRUCTURE,
  ...MEMORY,
  ...COMPOSITES,
  ...ARITHMETIC,
  ...BIT_OPERATIONS,
  ...FLOAT_FUNCTIONS,
  ...GEOMETRY,
  ...IMAGES,
  ...INVOCATIONS,
};

type Entry = OpInfo & { effects: Effect };

/** By opcode. Every entry has every field, so that reading one is a plain load. */
export const OPCODES: readonly Entry[] = Object.values(ENTRIES).map(
  (entry): Entry => ({
    accepts: entry.accepts,
    result: entry.result,
    effects: entry.effects ?? Effect.none,
    lanewise: entry.lanewise ?? false,
    commutative: entry.commutative ?? false,
    associative: entry.associative ?? false,
    evaluator: entry.evaluator,
    domain: entry.domain,
  }),
);

export function resultType(op: Op, args: Operation['args'], imm = 0): Type {
  const result = OPCODES[op].result;
  if (!result) throw new Error(`the type of ${Op[op]} does not follow from its operands`);
  return result(args, imm);
}

/** Computes a pure operation. */
export function evaluate(operation: Operation, args: readonly Value[]): Value {
  const evaluator = OPCODES[operation.op].evaluator;
  if (!evaluator) throw new Error(`${Op[operation.op]} cannot be evaluated from its operands`);
  return evaluator(operation)(args);
}

/** Whether the operands are in the operation's domain. */
export function isDefined(operation: Operation, args: readonly Value[]): boolean {
  return OPCODES[operation.op].domain?.(operation)(args) ?? true;
}

/** The operations that give one of their operands, or a fixed limit, by comparing them. */
export const BOUNDS: readonly Op[] = [Op.min, Op.max, Op.clamp, Op.saturate];

/** Whether its first two operands may change places. On x86, a float `min` or `max` gives its second one if either is NaN. */
export function commutes({ op, type }: Operation): boolean {
  if (op === Op.min || op === Op.max) return scalarOf(type).class !== 'float';
  return OPCODES[op].commutative === true;
}

export function isAtomic(op: Op): boolean {
  return op >= Op.atomicLoad && op <= Op.atomicCompareExchangeWeak;
}

/** Whether the operation takes `ImageOperands`. */
export function isImageOperation(op: Op): boolean {
  return op >= Op.sample && op <= Op.texelPointer;
}

export function isSubgroupOperation(op: Op): boolean {
  return op >= Op.subgroupElect && op <= Op.quadSwap;
}

export const INTERPOLATIONS: readonly Op[] = [Op.interpolateAtCentroid, Op.interpolateAtSample, Op.interpolateAtOffset];

export function isInterpolation(op: Op): boolean {
  return INTERPOLATIONS.includes(op);
}
