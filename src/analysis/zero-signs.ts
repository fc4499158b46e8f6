/**
 * Analyses of signed zeros: whether a value may be -0, and whether any use could observe the sign. No comparison
 * observes it, but `1 / x`, `atan` and a bitcast do.
 *
 *   %a = abs %x                     %a is never -0
 *   %b = neg %x;  %c = lt %b, %y    no use of %b can tell -0 from 0
 */

import { getOrInsert } from '../ir/collections.js';
import { type Inst, isConstantWhere, isJump, NONE, type Region, receiversOf } from '../ir/nodes.js';
import { Op } from '../ir/op.js';
import { imageOperandMask } from '../ir/opcodes/images.js';
import { scalarOf } from '../ir/type-queries.js';
import { everyScalar } from '../ir/values.js';
import { resolve, someInst } from '../ir/walk.js';
import type { Ranges } from './ranges.js';

/** Each step looks at up to three operands, so this bounds the cost of a question. */
const MAX_DEPTH = 4;

const NEVER_MINUS_ZERO = new Set([Op.abs, Op.length, Op.distance, Op.step, Op.fract, Op.exp, Op.exp2]);

/** The operations that return -0 only if an operand is -0. */
const KEEPS_MINUS_ZERO = new Set([
  ...[Op.construct, Op.splat, Op.swizzle, Op.select],
  ...[Op.min, Op.max, Op.clamp, Op.saturate, Op.floor, Op.sqrt],
]);

const isFloat = ({ type }: Inst): boolean => scalarOf(type).class === 'float';

/**
 * Whether any component may be -0. A negative number that a target flushes to zero counts as rounding, and is ignored.
 */
export function mayBeMinusZero(ranges: Ranges, operand: Inst, depth = 0): boolean {
  const value = resolve(operand);
  const { op, args } = value;
  if (!isFloat(value) || NEVER_MINUS_ZERO.has(op)) return false;
  if (op === Op.constant) return !everyScalar(value.value, (x) => !Object.is(x, -0));
  if (depth === MAX_DEPTH) return true;
  const may = (arg: Inst): boolean => mayBeMinusZero(ranges, arg, depth + 1);
  if (KEEPS_MINUS_ZERO.has(op)) return args.some(may);
  if (op === Op.convert) return isFloat(args[0]);
  if (op === Op.add) return args.every(may);
  if (op === Op.sub) return may(args[0]);
  if (op !== Op.mul && op !== Op.div && op !== Op.dot) return true;
  return resolve(args[0]) !== resolve(args[1]) && args.some((arg) => ranges.of(resolve(arg)).min < 0 || may(arg));
}

/** How the sign of a zero in one operand affects an operation's result. */
export enum SignUse {
  /** The result is the same for both zeros. */
  ignores,
  /** Only the sign of a zero in the result may differ. */
  passes,
  reveals,
}

const IGNORING = new Set([
  ...[Op.eq, Op.ne, Op.lt, Op.le, Op.gt, Op.ge, Op.isNan, Op.isInf, Op.step],
  ...[Op.abs, Op.length, Op.distance, Op.fract, Op.exp, Op.exp2, Op.log, Op.log2, Op.cos, Op.cosh, Op.acos],
  ...[Op.packUnorm4x8, Op.packSnorm4x8, Op.packUnorm2x16, Op.packSnorm2x16],
]);

const PASSING = new Set([
  ...[Op.construct, Op.splat, Op.swizzle, Op.extract, Op.select],
  ...[Op.neg, Op.mul, Op.fma, Op.mix, Op.sign, Op.min, Op.max, Op.clamp, Op.saturate],
  ...[Op.floor, Op.ceil, Op.trunc, Op.roundEven, Op.sqrt, Op.radians, Op.degrees],
  ...[Op.sin, Op.tan, Op.asin, Op.atan, Op.sinh, Op.tanh],
  ...[Op.dot, Op.cross, Op.normalize, Op.reflect, Op.matAdd, Op.matSub, Op.matScale, Op.matMul, Op.transpose],
]);

const PROJECTOR = imageOperandMask(['projector']);

const isNonZeroConstant = (value: Inst): boolean => isConstantWhere(value, (x) => x !== 0);

/** An operation that is not listed, such as a store or a call, reveals the sign. */
export function signUse(user: Inst, operand: number): SignUse {
  switch (user.op) {
    case Op.add:
    case Op.sub:
      return isNonZeroConstant(resolve(user.args[1 - operand])) ? SignUse.ignores : SignUse.passes;
    case Op.div:
      return operand === 0 ? SignUse.passes : SignUse.reveals;
    case Op.smoothstep:
      return operand === 2 ? SignUse.ignores : SignUse.reveals;
    case Op.convert:
      return isFloat(user) ? SignUse.passes : SignUse.ignores;
    case Op.sample:
    case Op.gather:
      return user.imm & PROJECTOR ? SignUse.reveals : SignUse.ignores;
    default:
      return IGNORING.has(user.op) ? SignUse.ignores : PASSING.has(user.op) ? SignUse.passes : SignUse.reveals;
  }
}

/** The values in a function's body for which -0 in place of 0, or the reverse, could change what the function does. */
export function findVisibleSigns(body: Region): Set<Inst> {
  const visible = new Set<Inst>();
  /** The values that each result and parameter may receive. */
  const incoming = new Map<Inst, Inst[]>();
  someInst(body, (inst) => {
    const receivers = inst.op === Op.loop ? inst.regions[0].params : isJump(inst) ? receiversOf(inst) : undefined;
    for (let i = 0; i < inst.args.length; i++) {
      const arg = resolve(inst.args[i]);
      if (!mayHoldSign(arg)) continue;
      if (receivers) getOrInsert(incoming, receivers[i], newList).push(arg);
      else if (signUse(inst, i) === SignUse.reveals) visible.add(arg);
    }
    return false;
  });
  for (const value of visible) {
    for (let i = 0; i < value.args.length; i++) {
      const arg = resolve(value.args[i]);
      if (mayHoldSign(arg) && signUse(value, i) === SignUse.passes) visible.add(arg);
    }
    if (value.op === Op.result || value.op === Op.param)
      for (const arg of incoming.get(value) ?? NONE) visible.add(arg);
  }
  return visible;
}

const newList = (): Inst[] => [];

/** Whether a value may hold floats. An operation that makes an integer or a bool of a float passes no sign on. */
function mayHoldSign({ type }: Inst): boolean {
  return type.scalar ? type.scalar.class === 'float' : type.kind !== 'pointer';
}
