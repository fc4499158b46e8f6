/** WGSL's rules for arguments that are known before the shader runs. They hold even if the other arguments are not. */
import { componentsOf, LARGEST_F16, type Scalar, type Value } from '../../../ir/values.js';
import { scalarOf } from '../types/queries.js';
import { ABSTRACT_INT, F16, F32 } from '../types/types.js';
import type { Check } from './family.js';

/** Returns the first pair of components that passes `test`. A scalar is paired with every component of a vector. */
function findPair(
  left: Value | undefined,
  right: Value | undefined,
  test: (x: Scalar, y: Scalar) => boolean,
): [Scalar, Scalar] | undefined {
  if (left === undefined || right === undefined) return undefined;
  const [xs, ys] = [componentsOf(left), componentsOf(right)];
  for (let i = 0; i < xs.length || i < ys.length; i++) {
    if (test(xs[i] ?? xs[0], ys[i] ?? ys[0])) return [xs[i] ?? xs[0], ys[i] ?? ys[0]];
  }
  return undefined;
}

function findComponent(value: Value | undefined, test: (x: number) => boolean): Scalar | undefined {
  return value === undefined ? undefined : componentsOf(value).find((x) => test(Number(x)));
}

/** Requires each component of argument `index`, which the message calls `what`, to be from `low` to `high`. */
export function inRange(index: number, what: string, low: number, high: number): Check {
  return (args) => {
    const outside = findComponent(args[index], (x) => x < low || x > high);
    return outside === undefined ? undefined : `${what} must be from ${low} to ${high}, but it is ${outside}`;
  };
}

export const fitsHalf = inRange(0, "a number that is rounded to 'f16'", -LARGEST_F16, LARGEST_F16);

export const isDivisible: Check = ([dividend, divisor], { result }) => {
  const scalar = scalarOf(result);
  if (scalar.class === 'float') return undefined;
  if (findComponent(divisor, (x) => x === 0) !== undefined) return 'this divides an integer by zero';
  const lowest = scalar === ABSTRACT_INT ? -(2n ** 63n) : -(2 ** 31);
  const overflows = findPair(dividend, divisor, (x, y) => x === lowest && Number(y) === -1);
  return overflows && `dividing ${lowest} by -1 overflows '${scalar.name}'`;
};

/** An abstract integer may be shifted by any count. */
export const isShiftCount: Check = ([, count], { result }) => {
  const excess = result.scalar === ABSTRACT_INT ? undefined : findComponent(count, (x) => x > 31);
  return excess === undefined ? undefined : `the count of a shift must be less than 32, but it is ${excess}`;
};

/** A left shift of a known value must not lose a bit or change the sign. */
export const keepsBits: Check = (args, signature) => {
  const { name, ir } = scalarOf(signature.result);
  const wrap = ir.class === 'int' ? BigInt.asIntN : BigInt.asUintN;
  const lost = findPair(args[0], args[1], (x, count) => {
    const shifted = BigInt(x) << BigInt(Math.min(Number(count), 64));
    return wrap(ir.bits, shifted) !== shifted;
  });
  return isShiftCount(args, signature) ?? (lost && `${lost[0]} << ${lost[1]} overflows '${name}'`);
};

export const hasOrderedBounds: Check = ([, low, high]) => {
  const bounds = findPair(low, high, (x, y) => x > y);
  return bounds && `the low bound of 'clamp', ${bounds[0]}, is greater than the high bound, ${bounds[1]}`;
};

export const hasDistinctEdges: Check = ([low, high]) => {
  const edges = findPair(low, high, (x, y) => x === y);
  return edges && `the edges of 'smoothstep' must differ, but both are ${edges[0]}`;
};

/** The last two arguments are the offset and the length of a bit field. */
export const isFieldInWord: Check = (args) => {
  const field = findPair(args.at(-2), args.at(-1), (offset, count) => Number(offset) + Number(count) > 32);
  return field && `a field of ${field[1]} bits at offset ${field[0]} does not fit in 32 bits`;
};

export const isExponent: Check = ([, exponent], { result }) => {
  const largest = result.scalar === F16 ? 16 : result.scalar === F32 ? 128 : 1024;
  const excess = findComponent(exponent, (x) => x > largest);
  return excess === undefined ? undefined : `the exponent of 'ldexp' must be at most ${largest}, but it is ${excess}`;
};
