/**
 * Computes `gl_SubgroupID` and `gl_NumSubgroups`. A subgroup need not be a run of local invocation indices, so dividing
 * by the subgroup size would be wrong. Instead each subgroup sets the bit of its lowest index in a shared bit set. The
 * id is the number of bits below its own, and the count is the number of all bits.
 *
 *   first = subgroupMin(gl_LocalInvocationIndex);  marks[first / 32] |= 1 << first % 32;  barrier();
 */

import { variableUses } from '../../analysis/variable-uses.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Barrier, Op } from '../../ir/op.js';
import { arrayOf, U32 } from '../../ir/types.js';
import type { Pass } from '../../pass/pass.js';
import { makePrivate, onEntry, readBuiltin } from './io-to-temporaries.js';

/** The size that is assumed for a workgroup dimension that is still a specialization constant. */
const MAX_INVOCATIONS = 1024;

const isCounter = ({ decorations: { builtin } }: Variable): boolean =>
  builtin === 'subgroupId' || builtin === 'numSubgroups';

export interface SubgroupOptions {
  /** Whether workgroup memory may start with anything, and so must be cleared first. */
  readonly undefinedMemory?: boolean;
}

export function numberSubgroups(module: Module, { undefinedMemory }: SubgroupOptions): boolean {
  const counters = module.stage === 'compute' ? module.variables.filter(isCounter) : [];
  if (counters.length === 0) return false;
  const uses = variableUses(module);
  if (!counters.some((counter) => uses.has(counter))) return false;
  const sizes = (module.modes.workgroupSize ?? []).map((size) => (typeof size === 'number' ? size : MAX_INVOCATIONS));
  const invocations = sizes.reduce((a, b) => a * b, 1);
  const words = Math.ceil(Math.min(invocations, MAX_INVOCATIONS) / 32);
  const [{ span }] = counters;
  const marks = module.addVariable('subgroupStarts', 'workgroup', arrayOf(U32, words), {}, span);

  const b = onEntry(module, span);
  const index = readBuiltin(b, 'localInvocationIndex');
  const wait = (): Inst => b.opWith(Op.barrier, Barrier.waitWorkgroup | Barrier.workgroupMemory, []);
  if (undefinedMemory) {
    b.if(b.op(Op.eq, index, b.uint(0)), () => void b.store(marks.pointer, b.number(marks.type, 0)));
    wait();
  }
  const first = b.opWith(Op.subgroupReduce, Op.min, [index]);
  const word = b.op(Op.shr, first, b.uint(5));
  const bit = b.op(Op.shl, b.uint(1), b.op(Op.and, first, b.uint(31)));
  b.if(b.op(Op.eq, index, first), () => void b.op(Op.atomicOr, b.access(marks.pointer, word), bit));
  wait();

  for (const counter of counters) {
    const all = counter.decorations.builtin === 'numSubgroups';
    const mask = b.op(Op.sub, bit, b.uint(1));
    const sum = b.loop([b.uint(0), b.uint(0)], (loop) => {
      const [i, total] = loop.regions[0].params;
      b.if(all ? b.op(Op.ge, i, b.uint(words)) : b.op(Op.gt, i, word), () => b.exit(loop, [total]));
      const marked = b.load(b.access(marks.pointer, i));
      const counted = all ? marked : b.op(Op.select, b.op(Op.eq, i, word), b.op(Op.and, marked, mask), marked);
      return [b.op(Op.add, i, b.uint(1)), b.op(Op.add, total, b.convert(b.op(Op.bitCount, counted), U32))];
    });
    makePrivate(counter);
    b.store(counter.pointer, sum.results[0]);
  }
  return true;
}

export const NUMBER_SUBGROUPS: Pass<SubgroupOptions> = { name: 'number-subgroups', run: numberSubgroups };
