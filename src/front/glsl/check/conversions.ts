/** Implicit conversions (GLSL 4.60, section 4.1.10), and their ranking for overload resolution. */

import { convertScalar } from '../../../ir/opcodes/composites.js';
import { scalarOf } from '../../../ir/type-queries.js';
import { F16, F32, F64, I32, I64, type ScalarType, type Type, U32 } from '../../../ir/types.js';
import { asScalar } from '../../../ir/values.js';
import { conversion } from '../../shared/recipes.js';
import { EXPLICIT_TYPES, IMPLICIT_CONVERSIONS, INT_TO_UINT } from '../language/gates.js';
import { spell } from '../language/type-names.js';
import { apply } from '../tree/folding.js';
import { constant, type Expr, Kind, SPELLER } from '../tree/tree.js';
import type { Checker } from './checker.js';
import { isNumeric, withElement } from './types.js';

/** The explicit arithmetic types extension enables implicit conversions in GLSL ES too. */
const ANY_CONVERSIONS = `${IMPLICIT_CONVERSIONS} ${EXPLICIT_TYPES}`;
const SIGN_CONVERSIONS = `${INT_TO_UINT} ${EXPLICIT_TYPES}`;

/** A number converts to any type at least as wide, except float to integer and unsigned to signed of one width. */
function scalarConverts(c: Checker, from: ScalarType, to: ScalarType): boolean {
  if (from === to) return true;
  // In GLSL ES, `MESA_shader_integer_functions` enables this conversion and no other.
  if (from === I32 && to === U32) return c.has(SIGN_CONVERSIONS);
  if (from.class === 'bool' || to.class === 'bool' || to.bits < from.bits || !c.has(ANY_CONVERSIONS)) return false;
  if (to.class === 'float') return true;
  if (from.class === 'float') return false;
  if (from === U32 && to === I64) return c.has(EXPLICIT_TYPES);
  return to.bits > from.bits || to.class === 'uint';
}

export function converts(c: Checker, from: Type, to: Type): boolean {
  if (from === to) return true;
  if (from.kind !== to.kind || !isNumeric(from) || !isNumeric(to) || from.length !== to.length) return false;
  return scalarConverts(c, from.scalar, to.scalar) && withElement(from, to.scalar) === to;
}

/** Returns the scalar type to which both operands of an operator convert, if there is one. */
export function commonScalar(c: Checker, a: ScalarType, b: ScalarType): ScalarType | undefined {
  if (scalarConverts(c, a, b)) return b;
  if (scalarConverts(c, b, a)) return a;
  if (!c.has(EXPLICIT_TYPES)) return undefined;
  return [F32, F64].find((wide) => scalarConverts(c, a, wide) && scalarConverts(c, b, wide));
}

/** Converts a value to a type of the same shape, without checking that the conversion is implicit. */
export function convert(value: Expr, to: Type): Expr {
  if (value.type === to) return value;
  const result =
    value.kind === Kind.constant && to.kind === 'scalar'
      ? constant(to, convertScalar(asScalar(value.detail), scalarOf(value.type), to), value.span)
      : apply(conversion, to, value.span, [value]);
  return value.spelling ? SPELLER.folded(result, 'construct', '', [value]) : result;
}

/** Converts a value implicitly, or fails with an error. */
export function coerce(c: Checker, value: Expr, to: Type): Expr {
  if (converts(c, value.type, to)) return convert(value, to);
  const message = `cannot convert '${spell(value.type)}' to '${spell(to)}'`;
  return c.fail(value.span, message + whyNoConversion(c, value.type, to), conversionHint(value, to));
}

export function whyNoConversion(c: Checker, a: Type, b: Type): string {
  const mixesNumbers = isNumeric(a) && isNumeric(b) && a.scalar !== b.scalar;
  if (!mixesNumbers || c.has(ANY_CONVERSIONS)) return '';
  return `: ${c.language.es ? 'GLSL ES' : c.language.name} has no implicit conversions`;
}

export function conversionHint(value: Expr, to: Type): string | undefined {
  if (!isNumeric(value.type) || !isNumeric(to) || value.type.scalar === to.scalar) return undefined;
  if (value.kind === Kind.constant && value.type === I32 && !value.name) {
    if (to === F32 || to === U32) return `write ${value.detail}${to === F32 ? '.0' : 'u'}`;
  }
  return value.type.kind === to.kind && value.type.length === to.length ? `write ${spell(to)}(...)` : undefined;
}

function isPromotion(from: ScalarType, to: ScalarType): boolean {
  if (from.class === 'float') return to === (from === F16 ? F32 : F64);
  return from.bits < 32 && to === I32;
}

/** Whether converting `from` to `a` is better than converting it to `b`. Some pairs are neither better nor worse. */
export function convertsBetter(from: Type, a: Type, b: Type): boolean {
  if (a === b || from === b) return false;
  if (from === a) return true;
  const source = scalarOf(from);
  const x = scalarOf(a);
  const y = scalarOf(b);
  if (isPromotion(source, x) !== isPromotion(source, y)) return isPromotion(source, x);
  return x === F32 && y === F64;
}

/** Scores a conversion, to break the ties that the specification's ranking leaves. Lower is better. */
export function conversionDistance(from: Type, to: Type): number {
  if (from === to) return 0;
  const [a, b] = [from, to].map(scalarOf);
  const classChange = a.class === b.class ? 0 : b.class === 'float' ? 8 : 1;
  return classChange + 2 * Math.log2(b.bits / a.bits);
}
