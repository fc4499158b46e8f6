/**
 * `OpFConvert` with the decoration `FPRoundingMode`, which Vulkan allows on a conversion to 16 bits.
 *
 *   convert x, toward zero   =>   convert (trunc(x / ulp) * ulp),  where ulp is the gap between the float16s around x
 *
 * The number is rounded while it is wide, to one that float16 holds exactly. So the result is the same on every target,
 * however that rounds its own conversions.
 */

import type { Builder } from '../../ir/builder.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { FLOATS } from '../../ir/opcodes/info.js';
import { scalarOf, withScalar } from '../../ir/type-queries.js';
import { F16, F32, U32 } from '../../ir/types.js';
import { LARGEST_F16 } from '../../ir/values.js';
import { Decoration } from '../../spirv/enums.generated.js';
import { Unsupported } from './binary.js';
import type { Reader } from './reader.js';

/** The rounding for each `FPRoundingMode`: RTE, RTZ, RTP and RTN. */
const ROUNDINGS: readonly Op[] = [Op.roundEven, Op.trunc, Op.ceil, Op.floor];

const EXPONENT_BITS = 0x7f800000;
/** The smallest normal float16, 2^-14, as the bits of a float32. */
const LEAST_EXPONENT = 0x38800000;
const FLOAT16_FRACTION_BITS = 10;

/** Rounds the operand of the current `OpFConvert` as its `FPRoundingMode` decoration says, if it has one. */
export function roundedAsDecorated(r: Reader, operand: Inst): Inst {
  const mode = r.survey.annotationsOf(r.binary.word(2)).get(Decoration.FPRoundingMode);
  if (mode === undefined) return operand;
  const rounding = ROUNDINGS[mode] ?? r.binary.invalid(`there is no rounding mode ${mode}`);
  const [from, to] = [scalarOf(operand.type), r.componentResult(FLOATS).scalar];
  if (rounding === Op.roundEven || to.bits >= from.bits) return operand;
  if (from !== F32 || to !== F16) throw new Unsupported('a rounding mode on the conversion of a 64-bit float');
  return roundToFloat16(r.b, operand, rounding);
}

function roundToFloat16(b: Builder, x: Inst, rounding: Op): Inst {
  const words = withScalar(x.type, U32);
  const exponent = b.op(Op.and, b.bitcast(x, words), b.number(words, EXPONENT_BITS));
  const normal = b.op(Op.max, exponent, b.number(words, LEAST_EXPONENT));
  const ulp = b.op(Op.sub, normal, b.number(words, FLOAT16_FRACTION_BITS << 23));
  const inverse = b.op(Op.sub, b.number(words, 254 << 23), ulp);
  const steps = b.op(rounding, b.op(Op.mul, x, b.bitcast(inverse, x.type)));
  let rounded = b.op(Op.mul, steps, b.bitcast(ulp, x.type));
  // A finite number overflows only in the direction that it is rounded in.
  if (rounding !== Op.ceil) rounded = b.op(Op.min, rounded, b.number(x.type, LARGEST_F16));
  if (rounding !== Op.floor) rounded = b.op(Op.max, rounded, b.number(x.type, -LARGEST_F16));
  return b.op(Op.select, b.op(Op.eq, exponent, b.number(words, EXPONENT_BITS)), x, rounded);
}

/** Vulkan forbids the decoration on integer conversions, so it is rejected where it would change the result. */
export function refuseRoundingMode(r: Reader, to: 'int' | 'uint' | 'float'): void {
  const mode = r.survey.annotationsOf(r.binary.word(2)).get(Decoration.FPRoundingMode);
  if (mode !== undefined && ROUNDINGS[mode] !== (to === 'float' ? Op.roundEven : Op.trunc))
    throw new Unsupported('a rounding mode on a conversion from or to integers');
}
