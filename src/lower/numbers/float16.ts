/**
 * Emulates float16 in float32. A float32 has more than twice the significand bits, so rounding its sum, product,
 * quotient or square root a second time gives the correctly rounded float16.
 */
import { Op } from '../../ir/op.js';
import { hasTrait } from '../../ir/opcodes/table.js';
import { Trait } from '../../ir/opcodes/traits.js';
import { scalarOf, withScalar } from '../../ir/type-queries.js';
import { F16, F32, F64, U32 } from '../../ir/types.js';
import { flushedAsHalf } from '../operations/exponents.js';
import { SINGLE } from '../operations/float-format.js';
import { construct, routine, type Term } from '../operations/term.js';
import type { Representation } from './representation.js';
import { bitcastByPacking } from './words.js';

const SPARE_BITS = 13;

/** Rounds to float16, ties to even. `quantizeToF16` is shorter, but may round either way and flush subnormals. */
export const roundToFloat16 = routine('round_to_half', ['x'], (x) => {
  const leastNormal = SINGLE.withField(SINGLE.bias - 14);
  const tooLarge = SINGLE.withField(SINGLE.bias + 16);
  const bits = x.as(U32);
  const magnitude = SINGLE.magnitude(bits);
  const bias = magnitude
    .shr(SPARE_BITS)
    .and(1)
    .add(2 ** (SPARE_BITS - 1) - 1);
  const normal = magnitude.add(bias).and(-(2 ** SPARE_BITS));
  const subnormal = magnitude
    .min(leastNormal)
    .as(F32)
    .mul(2 ** 24)
    .op(Op.roundEven)
    .mul(2 ** -24)
    .as(U32);
  const large = normal.lt(tooLarge).pick(normal, magnitude.max(SINGLE.infinity));
  return bits.xor(magnitude).or(magnitude.lt(leastNormal).pick(subnormal, large)).as(F32);
});

function round(x: Term): Term {
  return x.type.kind === 'matrix' ? construct(x.type, x.parts().map(round)) : roundToFloat16(x);
}

/** Narrows a double to float32 by rounding to odd, which makes a second rounding to float16 correct. */
function roundToOdd(x: Term): Term {
  const single = x.to(F32);
  const [magnitude, rounded] = [x.op(Op.abs), single.to(F64).op(Op.abs)];
  return single.as(U32).sub(rounded.gt(magnitude).to(U32)).or(rounded.ne(magnitude).to(U32)).as(F32);
}

export const float16AsFloat32 = (): Representation => ({
  hold: (type) => withScalar(type, F32),
  constant: (x) => x,
  expansions: {},
  lower: (operation, x) => {
    const { op, type, unchanged } = operation;
    if (op === Op.print) return unchanged();
    const to = scalarOf(type);
    if (op === Op.bitcast) return bitcastByPacking(x, operation.operandTypes[0], type);
    if (op === Op.convert) return to === F16 ? round(x.scalar === F64 ? roundToOdd(x) : x.to(F32)) : x.to(to);
    if (op === Op.ldexp) return round(flushedAsHalf(unchanged()));
    return to !== F16 || hasTrait(op, Trait.exact) ? unchanged() : round(unchanged());
  },
});
