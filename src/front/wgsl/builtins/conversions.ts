/** Converts constants from one type to another. A number that its new type cannot hold is an error. */
import type { Builder } from '../../../ir/builder.js';
import type { Inst } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { convertScalar } from '../../../ir/opcodes/composites.js';
import type * as Ir from '../../../ir/types.js';
import { asScalar, LARGEST_F16, LARGEST_F32, type Scalar, type Value } from '../../../ir/values.js';
import type { Span } from '../../../source/files.js';
import type { Reporter } from '../tree/overload.js';
import { partType, scalarOf, zeroValue } from '../types/queries.js';
import { ABSTRACT_INT, F16, F32, I32, type ScalarType, type Type, U32 } from '../types/types.js';

/** Thrown by the evaluation of a const-expression that WGSL rejects, and caught where its position is known. */
export class ValueError extends Error {
  constructor(
    message: string,
    readonly hint?: string,
  ) {
    super(message);
  }
}

/** The range that a number must be in to become `to`. Concrete integers wrap, and floats saturate to integers. */
function requiredRange(from: ScalarType, to: ScalarType): readonly [number, number] | undefined {
  if (to === F32) return [-LARGEST_F32, LARGEST_F32];
  if (to === F16) return [-LARGEST_F16, LARGEST_F16];
  if (from !== ABSTRACT_INT) return undefined;
  return to === I32 ? [-(2 ** 31), 2 ** 31 - 1] : to === U32 ? [0, 2 ** 32 - 1] : undefined;
}

function convertNumber(x: Scalar, from: ScalarType, to: ScalarType): Scalar {
  const range = requiredRange(from, to);
  if (range && (Number(x) < range[0] || Number(x) > range[1]))
    throw new ValueError(`${x} does not fit in '${to.name}'`, `its range is ${range[0]} to ${range[1]}`);
  return convertScalar(x, from.ir, to.ir);
}

/** Converts each scalar of a value. The two types have the same shape. */
export function convertConstant(value: Value, from: Type, to: Type): Value {
  if (from === to) return value;
  if (typeof value !== 'object') return convertNumber(asScalar(value), scalarOf(from), scalarOf(to));
  return value.map((part, i) => convertConstant(part, partType(from, i), partType(to, i)));
}

/** Converts an operand in a recipe. A constant stays one even without the optimizer, as some operations require. */
export function convertOperand(b: Builder, operand: Inst, to: Ir.ScalarType): Inst {
  const { op, type } = operand;
  const isConstant = op === Op.constant && type.kind === 'scalar';
  return isConstant ? b.module.constant(to, convertScalar(asScalar(operand.value), type, to)) : b.convert(operand, to);
}

/** Reports a `ValueError`, and returns a value of `type` to go on with. Any other error is thrown again. */
export function reject(error: unknown, type: Type, span: Span, reporter: Reporter): Value {
  if (!(error instanceof ValueError)) throw error;
  reporter.rejectValue(span, error.message, error.hint);
  return zeroValue(type);
}

export function convertValue(value: Value, from: Type, to: Type, span: Span, reporter: Reporter): Value {
  try {
    return convertConstant(value, from, to);
  } catch (error) {
    return reject(error, to, span, reporter);
  }
}
