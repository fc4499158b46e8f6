/** The minimum, maximum and median of three, which `AMD_shader_trinary_minmax` adds to GLSL and to SPIR-V. */
import type { Builder } from '../../ir/builder.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';

/** The recipes, in the order of their SPIR-V instruction numbers. */
export const TRINARY: Record<string, (b: Builder, args: Inst[]) => Inst> = {
  min3: (b, [x, y, z]) => b.op(Op.min, b.op(Op.min, x, y), z),
  max3: (b, [x, y, z]) => b.op(Op.max, b.op(Op.max, x, y), z),
  mid3: (b, [x, y, z]) => b.op(Op.max, b.op(Op.min, x, y), b.op(Op.min, b.op(Op.max, x, y), z)),
};
