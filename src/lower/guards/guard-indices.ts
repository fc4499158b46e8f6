/**
 * Clamps each index that may be out of bounds, where the source promises that no access leaves its variable.
 *
 *   access %a, %i   =>   access %a, (min (convert %i), 3u)
 *
 * A negative index counts as a large one. A runtime-sized array has at least one element, as WebGPU requires of a binding.
 */
import { BranchRanges } from '../../analysis/branch-ranges.js';
import { isOpen, overrideValue } from '../../interface/sizes.js';
import { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { partCount } from '../../ir/type-queries.js';
import { U32 } from '../../ir/types.js';
import type { Pass } from '../../pass/pass.js';

export function guardIndices(module: Module): boolean {
  if (!module.rules.guarantees) return false;
  const b = new Builder(module);
  const ranges = new BranchRanges(module);
  let changed = false;
  const visit = (inst: Inst): void => {
    if (inst.op !== Op.extract && inst.op !== Op.access) return;
    const clamped = clampedIndex(b.at(inst), ranges, inst);
    if (!clamped) return;
    inst.args[1] = clamped;
    changed = true;
  };
  for (const fn of module.functions) ranges.walk(fn.body, visit);
  return changed;
}

function clampedIndex(b: Builder, ranges: BranchRanges, { op, args: [base, index] }: Inst): Inst | undefined {
  const whole = op === Op.access ? base.pointee : base.type;
  if (whole.kind === 'struct') return undefined;
  const override =
    whole.kind === 'array' && whole.override && isOpen(b.module, whole.override) ? whole.override : undefined;
  const length = override ? 0 : partCount(whole);
  const { min, max } = ranges.of(index);
  if (min >= 0 && max < Math.max(length, 1)) return undefined;
  if (length > 0 && index.op === Op.constant) return b.int(length - 1);
  if (length > 0) return b.op(Op.min, b.convert(index, U32), b.uint(length - 1));

  const isLength = (bound: Inst): boolean =>
    override ? bound === b.module.overrides.get(override) : bound.op === Op.arrayLength && bound.args[0] === base;
  if (min >= 0 && ranges.isBelow(index, isLength)) return undefined;
  const count = override ? b.convert(overrideValue(b, override), U32) : b.op(Op.arrayLength, base);
  return b.op(Op.min, b.convert(index, U32), b.op(Op.sub, count, b.uint(1)));
}

export const GUARD_INDICES: Pass = { name: 'guard-indices', run: guardIndices };
