/** The saturating addition that ends an accumulating integer dot product. */
import type { Builder } from '../../ir/builder.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { scalarOf } from '../../ir/type-queries.js';

export function addSaturating(b: Builder, x: Inst, y: Inst): Inst {
  const type = scalarOf(x.type);
  if (type.class === 'uint') return b.op(Op.add, x, b.op(Op.min, y, b.op(Op.not, x)));
  const zero = b.number(type, 0);
  const lowest = b.op(Op.shl, b.number(type, 1), b.uint(type.bits - 1));
  const low = b.op(Op.sub, lowest, b.op(Op.min, x, zero));
  const high = b.op(Op.sub, b.op(Op.not, lowest), b.op(Op.max, x, zero));
  return b.op(Op.add, x, b.op(Op.clamp, y, low, high));
}
