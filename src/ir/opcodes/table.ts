/** The opcode table: the one place that says what an operation means. Validator, folder and interpreter all read it. */

import { Derivative, Op } from '../op.js';
import { scalarOf } from '../type-queries.js';
import { BOOL, type Type, VOID } from '../types.js';
import type { Value } from '../values.js';
import { ARITHMETIC } from './arithmetic.js';
import { BIT_OPERATIONS } from './bits.js';
import { COMPOSITES, isIndex } from './composites.js';
import { FLOAT_FUNCTIONS } from './floats.js';
import { GEOMETRY } from './geometry.js';
import { IMAGES } from './images.js';
import { Effect, fixed, type Operation, type OpInfo, type Signature } from './info.js';
import type { IntrinsicRow } from './intrinsic-row.js';
import { INVOCATIONS } from './invocations.js';
import { MEMORY } from './memory.js';
import { Trait } from './traits.js';

const leaf: OpInfo = { accepts: () => false, traits: Trait.leaf };

function control(traits: Trait, { accepts, result }: Signature): OpInfo {
  return { accepts, result, traits, effects: Effect.control };
}

/**
 * The signature of jumps, returns and loops. The validator checks their operands against the values that receive them.
 */
const transfer: Signature = { accepts: (_, result) => result === VOID };
const jump = control(Trait.terminator | Trait.jump, transfer);

const STRUCTURE = {
  [Op.constant]: leaf,
  [Op.undef]: leaf,
  [Op.global]: leaf,
  [Op.override]: leaf,
  [Op.param]: leaf,
  [Op.result]: leaf,
  [Op.if]: control(Trait.construct, fixed([BOOL], VOID)),
  [Op.switch]: control(Trait.construct, {
    accepts: ([selector, extra], result) => !extra && isIndex(selector) && result === VOID,
  }),
  [Op.loop]: control(Trait.construct, transfer),
  [Op.block]: control(Trait.construct, fixed([], VOID)),
  [Op.exit]: jump,
  [Op.continue]: jump,
  [Op.repeat]: jump,
  [Op.return]: control(Trait.terminator, transfer),
  [Op.unreachable]: control(Trait.terminator, fixed([], VOID)),
  [Op.call]: control(Trait.none, { accepts: () => true }),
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
  /**
   * Each intrinsic has its own row, which `infoOf` returns. This row is conservative, for code that only has the
   * opcode.
   */
  [Op.intrinsic]: {
    accepts: () => false,
    effects: Effect.reads | Effect.writes | Effect.convergent | Effect.activeSet,
  },
};

type Entry = OpInfo & { effects: Effect; traits: Trait };

/** The table, indexed by opcode. Every row has every field, so that all rows have one shape in V8. */
export const OPCODES: readonly Entry[] = Object.values(ENTRIES).map(
  (entry): Entry => ({
    accepts: entry.accepts,
    result: entry.result,
    effects: entry.effects ?? Effect.none,
    traits: entry.traits ?? Trait.none,
    componentwise: entry.componentwise ?? false,
    commutative: entry.commutative ?? false,
    associative: entry.associative ?? false,
    evaluator: entry.evaluator,
    domain: entry.domain,
  }),
);

/** The fields of an instruction that say which operation it is. */
interface Identified {
  readonly op: Op;
  readonly payload: unknown;
}

/** The row that describes an instruction: its opcode's or, for an intrinsic, its own. */
export function infoOf(inst: Identified): Pick<Entry, 'accepts' | 'effects'> & Pick<OpInfo, 'traits'> {
  return inst.op === Op.intrinsic ? (inst.payload as IntrinsicRow) : OPCODES[inst.op];
}

/** Whether the opcode has any of `traits`. */
export function hasTrait(op: Op, traits: Trait): boolean {
  return (OPCODES[op].traits & traits) !== 0;
}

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

/**
 * Whether an operation's first two operands may be swapped. Those of a float `min` or `max` may not, because x86
 * returns the second operand if either is NaN.
 */
export function commutes({ op, type }: Operation): boolean {
  if (op === Op.min || op === Op.max) return scalarOf(type).class !== 'float';
  return OPCODES[op].commutative === true;
}

export function isAtomic(op: Op): boolean {
  return (OPCODES[op].traits & Trait.atomic) !== 0;
}

/** Whether the operation takes `ImageOperands`. */
export function isImageOperation(op: Op): boolean {
  return hasTrait(op, Trait.image);
}

export function isSubgroupOperation(inst: Identified): boolean {
  return ((infoOf(inst).traits ?? Trait.none) & Trait.subgroup) !== 0;
}

export function isFineDerivative({ op, imm }: Pick<Operation, 'op' | 'imm'>): boolean {
  return (op === Op.ddx || op === Op.ddy || op === Op.fwidth) && imm === Derivative.fine;
}

export function isInterpolation(op: Op): boolean {
  return hasTrait(op, Trait.interpolation);
}
