/** Decides how much to spend on a kernel. Jobs that are large repay code that is faster, but takes longer to compile. */
import { workgroupSize } from '../../../interface/sizes.js';
import { mustGet } from '../../../ir/collections.js';
import type { Module } from '../../../ir/module.js';
import type { Func, Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { hasTrait, isSubgroupOperation } from '../../../ir/opcodes/table.js';
import { Trait } from '../../../ir/opcodes/traits.js';
import { countScalars, hasScalar } from '../../../ir/type-queries.js';
import { walk } from '../../../ir/walk.js';

export interface Plan {
  /** The number of quads that run in lock step. */
  readonly quads: number;
  /** Whether every function is written in place of its calls. */
  readonly inlines: boolean;
  /** Whether the entry point loads its constants once for many quads. */
  readonly hoists: boolean;
  /** Whether a fragment costs enough to repay a pass that finds the visible ones first. */
  readonly isCostly: boolean;
}

export const QUICK: Plan = { quads: 1, inlines: false, hoists: false, isCostly: false };

/**
 * The most operations on scalars for which four quads pay, and two. A larger shader has enough independent work in one
 * quad, and more quads or inlined calls would only spill registers.
 */
const MOST_FOR_FOUR = 200;
const MOST_FOR_TWO = 4000;
/** Counting a call as this many operations also bounds how deeply inlined calls nest. */
const CALL_SIZE = 20;

function sizeOf(inst: Inst): number {
  if (inst.op === Op.intrinsic) return CALL_SIZE;
  if (inst.op === Op.var) return countScalars(inst.pointee);
  if (hasTrait(inst.op, Trait.regroup) || inst.op === Op.access) return 0;
  return hasScalar(inst.type) ? countScalars(inst.type) : 1;
}

/** `functions` are those that the entry point reaches, callees first. */
export function planForLargeJobs(module: Module, functions: readonly Func[]): Plan {
  const sizes = new Map<Func, number>();
  let usesSubgroups = false;
  for (const fn of functions) {
    let size = 0;
    walk(fn.body, (inst) => {
      size += inst.op === Op.call ? CALL_SIZE + mustGet(sizes, inst.callee) : sizeOf(inst);
      usesSubgroups ||= isSubgroupOperation(inst);
    });
    sizes.set(fn, size);
  }
  if (module.mayHave(Op.print)) return QUICK;
  const privates = module.variables.filter(({ space }) => space === 'private');
  const size = privates.reduce((sum, { type }) => sum + countScalars(type), mustGet(sizes, module.entry));
  if (size > MOST_FOR_TWO) return { ...QUICK, isCostly: true };
  const invocations = workgroupSize(module).reduce((product, side) => product * side);
  const fits = (quads: number): boolean =>
    module.stage === 'compute' ? invocations % (4 * quads) === 0 : module.stage === 'fragment';
  // The spans of a mesh are short, so in a picture a fourth quad would often be idle.
  const most = module.stage === 'fragment' ? 3 : 4;
  const wanted = usesSubgroups ? [] : size > MOST_FOR_FOUR ? [2] : [most, 2];
  return {
    quads: wanted.find(fits) ?? 1,
    inlines: true,
    hoists: true,
    isCostly: size > MOST_FOR_FOUR,
  };
}
