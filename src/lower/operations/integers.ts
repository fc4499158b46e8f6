/** Integer functions in terms of plain arithmetic, lane by lane and without branches. */
import type { Builder } from '../../ir/builder.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { scalarOf, scalarType, U32, withScalar } from '../../ir/types.js';
import type { Lowerings } from './lowering.js';
import { callRoutine } from './routine.js';

function shiftRight(b: Builder, x: Inst, count: number): Inst {
  return b.op(Op.shr, x, b.number(withScalar(x.type, U32), count));
}

/** Long multiplication of halves. Neither sum can overflow: (2^h - 1)^2 + 2 (2^h - 1) = 2^2h - 1. */
function unsignedMulHigh(b: Builder, x: Inst, y: Inst): Inst {
  const half = scalarOf(x.type).bits / 2;
  const high = (value: Inst): Inst => shiftRight(b, value, half);
  const low = (value: Inst): Inst => b.op(Op.and, value, b.number(x.type, 2 ** half - 1));
  const [x0, x1, y0, y1] = [low(x), high(x), low(y), high(y)];
  const first = b.op(Op.add, b.op(Op.mul, x1, y0), high(b.op(Op.mul, x0, y0)));
  const second = b.op(Op.add, b.op(Op.mul, x0, y1), low(first));
  return b.op(Op.add, b.op(Op.add, b.op(Op.mul, x1, y1), high(first)), high(second));
}

/** Read as unsigned, a negative operand is 2^n too large, which adds the other operand to the upper half. */
function signedMulHigh(b: Builder, x: Inst, y: Inst): Inst {
  const signed = scalarOf(x.type);
  const unsigned = scalarType('uint', signed.bits);
  const excess = (negative: Inst, other: Inst): Inst => b.op(Op.and, shiftRight(b, negative, signed.bits - 1), other);
  const product = b.convert(b.op(Op.mulHigh, b.convert(x, unsigned), b.convert(y, unsigned)), signed);
  return b.op(Op.sub, b.op(Op.sub, product, excess(x, y)), excess(y, x));
}

export const INTEGER_LOWERINGS: Lowerings = {
  [Op.addCarry]: {
    unless: 'carry',
    expand: (b, _, x, y) => b.convert(b.op(Op.lt, b.op(Op.add, x, y), x), scalarOf(x.type)),
  },
  [Op.subBorrow]: { unless: 'borrow', expand: (b, _, x, y) => b.convert(b.op(Op.lt, x, y), scalarOf(x.type)) },
  [Op.mulHigh]: {
    unless: 'mulHigh',
    expand: (b, { type }, x, y) =>
      scalarOf(type).class === 'int'
        ? signedMulHigh(b, x, y)
        : callRoutine(b, 'mul_high', type, { x, y }, (p, q) => unsignedMulHigh(b, p, q)),
  },
};
