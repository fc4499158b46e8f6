/** Lowers `frexp` and `ldexp` to operations on the bits of floats, component by component and without branches. */
import { Op } from '../../ir/op.js';
import { F16, F32, U32 } from '../../ir/types.js';
import { FloatFormat } from './float-format.js';
import type { Expansion, Lowerings } from './lowering.js';
import { expansion, type Formula, routine, type Term } from './term.js';

const SIGN_BIT = 0x80000000;

const frexpMantissa = routine('frexp_mantissa', ['x'], (x) => {
  const format = new FloatFormat(x.scalar);
  const bits = x.as(format.word);
  const magnitude = format.magnitude(bits);
  const mantissa = format.unpack(magnitude).significand.add(format.withField(format.bias - 2));
  return magnitude.eq(0).pick(bits, bits.xor(magnitude).or(mantissa)).as(x.scalar);
});

const frexpExponent = routine('frexp_exponent', ['x'], (x) => {
  const format = new FloatFormat(x.scalar);
  const magnitude = format.magnitude(x.as(format.word));
  return magnitude.eq(0).pick(0, format.unpack(magnitude).exponent.add(format.fraction + 1));
});

/** A result that would be subnormal is zero, as in the opcode table. */
const ldexp = routine('scale_by_power', ['x', 'power'], (x, power) => {
  const format = new FloatFormat(x.scalar);
  const { topField, infinity } = format;
  const bits = x.as(format.word);
  const magnitude = format.magnitude(bits);
  const { significand, exponent } = format.unpack(magnitude);
  const field = exponent.add(format.bias + format.fraction).add(power.op(Op.clamp, -2 * topField, 2 * topField));
  const scaled = field.le(0).pick(0, format.pack(field.min(topField), significand).min(infinity));
  const isFixed = magnitude.eq(0).or(magnitude.ge(infinity));
  return isFixed.pick(bits, bits.xor(magnitude).or(scaled)).as(x.scalar);
});

/** Flushes a float32 to a signed zero if it would be subnormal as a float16. */
export function flushedAsHalf(x: Term): Term {
  const isSubnormal = x.op(Op.abs).lt(2 ** -14);
  return isSubnormal.pick(x.as(U32).and(SIGN_BIT).as(F32), x);
}

/** Applies a formula to a float16 by way of float32, which is exact and needs no 16-bit integers. */
function onAnyFloat(formula: Formula): Expansion {
  return expansion((x, ...rest) => {
    if (x.scalar !== F16) return formula(x, ...rest);
    const result = formula(x.to(F32), ...rest);
    return result.scalar === F32 ? (formula === ldexp ? flushedAsHalf(result) : result).to(F16) : result;
  });
}

export const EXPONENT_LOWERINGS = {
  [Op.frexpMantissa]: { unless: 'frexp', expand: onAnyFloat(frexpMantissa) },
  [Op.frexpExponent]: { unless: 'frexp', expand: onAnyFloat(frexpExponent) },
  [Op.ldexp]: { unless: 'ldexp', expand: onAnyFloat(ldexp) },
} satisfies Lowerings;
