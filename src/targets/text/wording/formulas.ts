/**
 * Decides whether a target that evaluates a constant expression, in 32 bits, comes to the very value that the front end
 * folded it to. WGSL's abstract numbers have 64 bits, and an overflow that GLSL allows is an error in WGSL.
 */
import { F32, I32, matrixOf, type ScalarType, type Type, U32, vectorOf } from '../../../ir/types.js';
import type { Value } from '../../../ir/values.js';
import type { Spelling } from '../../../ir/wording.js';

const SMALLEST_NORMAL = 2 ** -126;

const ARITHMETIC: Record<string, ((a: number, b: number) => number) | undefined> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
};

export function scalarsOf(value: Value): number[] {
  return typeof value === 'object' ? value.flatMap(scalarsOf) : [Number(value)];
}

/** Converts a number. The result is a NaN if the type has no plain literal for it. */
function convert(x: number, scalar: ScalarType): number {
  const y = scalar === F32 ? Math.fround(x) : Math.trunc(x) + 0;
  if (scalar === F32) return Object.is(y, 0) || (Math.abs(y) >= SMALLEST_NORMAL && Number.isFinite(y)) ? y : NaN;
  return (scalar === I32 && Math.abs(y) < 2 ** 31) || (scalar === U32 && x >= 0 && y < 2 ** 32) ? y : NaN;
}

function converted(value: Value, scalar: ScalarType): Value {
  return typeof value === 'object' ? value.map((part) => converted(part, scalar)) : convert(Number(value), scalar);
}

/** The value of a spelling in the target, after a conversion to `scalar`. A literal is converted by the printer. */
export function valueAs({ form, value, scalar: own }: Spelling, scalar: ScalarType): Value {
  return converted(form === 'literal' ? value : converted(value, own), scalar);
}

export function typeAs({ value }: Spelling, scalar: ScalarType): Type {
  if (typeof value !== 'object') return scalar;
  const [first] = value;
  return typeof first === 'object' ? matrixOf(scalar, value.length, first.length) : vectorOf(scalar, value.length);
}

export function areEqual(a: Value, b: Value): boolean {
  if (typeof a !== 'object' && typeof b !== 'object') return Number(a) === Number(b);
  const [left, right] = [scalarsOf(a), scalarsOf(b)];
  return left.length === right.length && left.every((x, i) => x === right[i]);
}

/** The indices of the components that a swizzle picks. */
export function componentsPicked({ text }: Spelling): number[] {
  return [...text].map((letter) => 'xyzwrgbastpq'.indexOf(letter) % 4);
}

/** Whether the spelling's own operation, on the values of its operands, gives its value. */
export function isFaithful(spelling: Spelling): boolean {
  const { form, text, operands, scalar } = spelling;
  const value = valueAs(spelling, scalar);
  if (form === 'name') return areEqual(valueAs(operands[0], scalar), value);
  if ([spelling, ...operands].some((one) => typeAs(one, F32).kind === 'matrix')) return false;
  const parts = operands.map((operand) => scalarsOf(valueAs(operand, scalar)));
  if (parts.flat().some(Number.isNaN)) return false;
  const [a, b] = parts;
  const operate = ARITHMETIC[text];
  const at = (numbers: number[], i: number): number => numbers[numbers.length === 1 ? 0 : i];
  const wanted = scalarsOf(value);
  if (form === 'swizzle')
    return (
      areEqual(
        componentsPicked(spelling).map((i) => a[i]),
        value,
      ) && a.length > 1
    );
  if (form === 'construct') return areEqual(!b && a.length === 1 ? wanted.map(() => a[0]) : parts.flat(), value);
  if (!operate || (!b && (text !== '-' || scalar === U32))) return false;
  return wanted.every((x, i) => x === convert(b ? operate(at(a, i), at(b, i)) : -at(a, i), scalar));
}
