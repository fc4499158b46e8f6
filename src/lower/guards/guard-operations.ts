/**
 * Keeps operations in their domains, where the source defines results outside them and the target does not.
 *
 *   div %a, %b    =>   div %a, (max %b, 1u)
 *   shl %a, %n    =>   shl %a, (and %n, 31u)
 *   convert %x    =>   convert (clamp %x, 0.0, 4294967040.0)
 *
 * A guard, or a part of one, is left out if range analysis shows that it would change nothing.
 */

import { BranchRanges } from '../../analysis/branch-ranges.js';
import { mayBe, staysInDomain } from '../../analysis/domains.js';
import { anything } from '../../analysis/range.js';
import type { Capabilities, Capability } from '../../features/capabilities.js';
import { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { convertScalar } from '../../ir/opcodes/composites.js';
import { scalarOf } from '../../ir/type-queries.js';
import { F16 } from '../../ir/types.js';
import { LARGEST_F16 } from '../../ir/values.js';
import type { Pass } from '../../pass/pass.js';
import { smoothstep } from '../numbers/float64-functions.js';
import { type Term, terms } from '../operations/term.js';

/** Builds the guarded operation, or returns undefined if the operation may stay. */
type Guard = (ranges: BranchRanges, inst: Inst, ...operands: Term[]) => Term | undefined;

/** Dividing by one gives what both a zero divisor and an overflow must: the dividend, and no remainder. */
function safeDivisor(ranges: BranchRanges, a: Term, b: Term): Term {
  const divisor = ranges.of(b.inst);
  const lowest = anything(b.scalar).min;
  const mayBeZero = mayBe(divisor, 0) && !ranges.isNonZero(b.inst);
  if (divisor.min >= 0) return mayBeZero ? b.max(1) : b;
  if (!mayBe(divisor, -1) || !mayBe(ranges.of(a.inst), lowest)) return mayBeZero ? b.eq(0).pick(1, b) : b;
  const overflows = a.eq(lowest).and(b.eq(-1));
  return (mayBeZero ? b.eq(0).or(overflows) : overflows).pick(1, b);
}

const division: Guard = (ranges, { op }, a, b) => {
  if (a.scalar.class === 'float') return undefined;
  const divisor = safeDivisor(ranges, a, b);
  // Vulkan and GLSL leave the remainder undefined if either operand is negative.
  if (op === Op.rem && (ranges.of(a.inst).min < 0 || ranges.of(b.inst).min < 0))
    return a.sub(a.div(divisor).mul(divisor));
  return divisor === b ? undefined : a.op(op, divisor);
};

const shift: Guard = (_, { op }, a, count) => a.op(op, count.and(a.scalar.bits - 1));

/** The offset and the count are the last two operands. A field that would pass the top of the word is cut off there. */
const bitField: Guard = (ranges, { op }, ...operands) => {
  const [offset, count] = operands.splice(-2);
  const { b, scalar } = operands[0];
  const start = ranges.of(offset.inst).max > scalar.bits ? offset.min(scalar.bits) : offset;
  const width = count.min(start.like(scalar.bits).sub(start));
  return terms(b, [b.op(op, ...[...operands, start, width].map(({ inst }) => inst))])[0];
};

/** Saturates to the floats that the integer type can hold. */
const conversion: Guard = (ranges, { type }, x) => {
  const to = scalarOf(type);
  const largest = x.scalar === F16 ? LARGEST_F16 : Infinity;
  const [low, high] = [-largest, largest].map((limit) => Number(convertScalar(limit, x.scalar, to)));
  const { min, max } = ranges.of(x.inst);
  if (min >= low) return x.min(high).to(to);
  return (max <= high ? x.max(low) : x.op(Op.clamp, low, high)).to(to);
};

/** GLSL and SPIR-V define `smoothstep` only for edges that rise. */
const fallingStep: Guard = (ranges, _, low, high, x) =>
  ranges.of(low.inst).max < ranges.of(high.inst).min ? undefined : smoothstep(low, high, x);

/** Leaves a guard out where the operands are known to be in the operation's domain. */
function outsideDomain(guard: Guard): Guard {
  return (ranges, inst, ...operands) => (staysInDomain(ranges, inst) ? undefined : guard(ranges, inst, ...operands));
}

const GUARDS: Partial<Record<Op, Guard>> = {
  [Op.div]: division,
  [Op.rem]: division,
  [Op.shl]: outsideDomain(shift),
  [Op.shr]: outsideDomain(shift),
  [Op.bitfieldExtract]: outsideDomain(bitField),
  [Op.bitfieldInsert]: outsideDomain(bitField),
  [Op.clamp]: outsideDomain((_, __, x, low, high) => x.max(low).min(high)),
  [Op.smoothstep]: fallingStep,
  [Op.convert]: outsideDomain(conversion),
};

/** The operations that are lowered if the target lacks a capability. A lowering is only right within the domain. */
const LOWERED_WITHOUT: Partial<Record<Op, readonly Capability[]>> = {
  [Op.div]: ['integerDivision'],
  [Op.rem]: ['integerDivision', 'signedRemainder'],
  [Op.bitfieldExtract]: ['bitfieldExtract'],
  [Op.bitfieldInsert]: ['bitfieldInsert'],
};

export interface OperationGuardOptions {
  readonly capabilities: Readonly<Capabilities>;
  /** The target's own operations give the guaranteed results, so only those that it lowers need guards. */
  readonly definesEdges?: boolean;
}

export function guardOperations(module: Module, { capabilities, definesEdges }: OperationGuardOptions): boolean {
  if (!module.rules.guarantees) return false;
  const builder = new Builder(module);
  const ranges = new BranchRanges(module);
  let changed = false;
  const visit = (inst: Inst): void => {
    const { op } = inst;
    const guard = GUARDS[op];
    if (!guard || (definesEdges && !LOWERED_WITHOUT[op]?.some((name) => !capabilities[name]))) return;
    const guarded = guard(ranges, inst, ...terms(builder.at(inst), inst.args));
    if (!guarded) return;
    inst.replaceWith(guarded.inst);
    changed = true;
  };
  for (const fn of module.functions) ranges.walk(fn.body, visit);
  return changed;
}

export const GUARD_OPERATIONS: Pass<OperationGuardOptions> = { name: 'guard-operations', run: guardOperations };
