/** What GLSL and SPIR-V build alike for cooperative matrices. */
import type { Builder } from '../../ir/builder.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { MATRIX_INTRINSICS } from '../../ir/opcodes/vulkan/cooperative-matrices.js';
import { VOID } from '../../ir/types.js';
import type { Recipe } from './recipes.js';

/** Builds the matrix in which every element is the operand. It is a constant if the operand is. */
export const splatMatrix: Recipe = (b, [scalar], type) =>
  scalar.op === Op.constant
    ? b.module.constant(type, [scalar.value])
    : b.intrinsic(MATRIX_INTRINSICS.coopSplat, [scalar], 0, type);

/**
 * Builds a load or a store, whose layout must stay a constant. The optimizer may rewrite a computation on specialization
 * constants into one that SPIR-V cannot do ahead of time, so for such a layout there is a branch to each of the two.
 */
export function withLayout(b: Builder, layout: Inst, transfer: (constant: Inst) => Inst): Inst {
  if (layout.op === Op.constant || layout.op === Op.override) return transfer(layout);
  const arm = (constant: number) => (): Inst[] => [transfer(b.int(constant))].filter(({ type }) => type !== VOID);
  const choice = b.if(b.op(Op.eq, layout, b.number(layout.type, 0)), arm(0), arm(1));
  return choice.results[0] ?? choice;
}
