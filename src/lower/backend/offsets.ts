/** What the lowerings of inputs, outputs and buffers to offsets have in common. */
import type { Builder } from '../../ir/builder.js';
import type { Module } from '../../ir/module.js';
import { type Inst, rootOf, type Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { U32 } from '../../ir/types.js';
import { walkModule } from '../../ir/walk.js';

export interface OffsetOptions {
  /** Each access moves one scalar. By default it moves a whole vector, where the components are adjacent. */
  readonly scalarize?: boolean;
}

/** A constant, plus a sum of indices times their strides. */
export interface Offset {
  readonly base: number;
  readonly terms: readonly { readonly index: Inst; readonly stride: number }[];
}

export function buildOffset(b: Builder, { base, terms }: Offset): Inst {
  const addends = terms.map(({ index, stride }) => {
    const count = b.convert(index, U32);
    return stride === 1 ? count : b.op(Op.mul, count, b.uint(stride));
  });
  if (base !== 0 || addends.length === 0) addends.push(b.uint(base));
  return addends.reduce((sum, addend) => b.op(Op.add, sum, addend));
}

/** The variables that pass `test` and that the code reaches through access paths, and not yet by offsets. */
export function variablesToLower(module: Module, test: (variable: Variable) => boolean): Variable[] {
  const [used, lowered] = [new Set<Inst>(), new Set<Inst>()];
  walkModule(module, ({ op, args: [pointer] }) => {
    if (pointer?.type.kind === 'pointer') (op === Op.intrinsic ? lowered : used).add(rootOf(pointer));
  });
  return module.variables.filter((one) => used.has(one.pointer) && !lowered.has(one.pointer) && test(one));
}
