/** The integer dot products of GLSL and SPIR-V, in plain arithmetic. */
import type { Builder } from '../../ir/builder.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { scalarOf } from '../../ir/type-queries.js';
import { bytesOf, type Recipe } from './recipes.js';

/** Takes the operands of the intrinsic `integerDot`. */
export const expandIntegerDot: Recipe = (b, args, type) => {
  const [x, y] = args
    .slice(0, 2)
    .map((arg) => b.convert(arg.type.kind === 'scalar' ? bytesOf(b, arg) : arg, scalarOf(type)));
  const product = b.op(Op.dot, x, y);
  return args.length === 2 ? product : addSaturating(b, product, args[2]);
};

function addSaturating(b: Builder, x: Inst, y: Inst): Inst {
  const type = scalarOf(x.type);
  if (type.class === 'uint') return b.op(Op.add, x, b.op(Op.min, y, b.op(Op.not, x)));
  const zero = b.number(type, 0);
  const lowest = b.op(Op.shl, b.number(type, 1), b.uint(type.bits - 1));
  const low = b.op(Op.sub, lowest, b.op(Op.min, x, zero));
  const high = b.op(Op.sub, b.op(Op.not, lowest), b.op(Op.max, x, zero));
  return b.op(Op.add, x, b.op(Op.clamp, y, low, high));
}
