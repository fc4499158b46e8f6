/** Expressions that algebra would simplify wrongly, and the values that show it. */

export const SPECIAL_VALUES = [Number.NaN, Infinity, -Infinity, 0, -0, 1, -2, 0.5];

/** Of the floats `x` and `y`. On those values none rounds, so the optimizer must keep every bit but a NaN's. */
export const RISKY_EXPRESSIONS = [
  // Bounds
  'max(min(x, 1.0), 0.0)',
  'min(max(x, 0.0), 1.0)',
  'min(1.0, max(0.0, x))',
  'min(max(x, 0.5), 2.0)',
  'min(2.0, min(1.0, x))',
  'clamp(max(0.0, x), 0.0, 1.0)',
  'max(0.0, clamp(x, 0.0, 1.0))',
  'min(x, y) - min(y, x)',
  'max(x, y) + 2.0 * max(y, x)',
  'dot(vec2(min(x, 1.0), min(2.0, y)), vec2(1, 4))',
  'min(-step(x, y), 0.0)',
  // Zeros
  '-(x - y)',
  'sign(atan(-(x - y), -1.0))',
  '1.0 / (x + 0.0)',
  '0.0 - x',
  '1.0 - (1.0 - x)',
  '(x - 1.0) * -2.0',
  'x * y + 0.0',
  '(step(x, y) - 1.0) * 0.0',
  'abs(step(x, y) * -0.0)',
  'float(-(x - y) < 0.5) + abs(x + 0.0) + step(0.0 - y, x)',
  // Functions
  'mix(x, y, 0.0)',
  'mix(x, y, 1.0)',
  'mix(x, x, y)',
  'mix(0.0, x, y)',
  'x - floor(x)',
  'float(pow(x, 2.0) > 1.5)',
  '1.0 / sqrt(x * x)',
  'normalize(normalize(vec2(x, 0))).y',
  // Tests for a NaN
  'float(!(x == x))',
  'float(x != x)',
  'float(isnan(min(1.0, x))) + 2.0 * float(!(max(x, y) == max(x, y)))',
  'float(!(x * 1.0 + 0.0 == x))',
  'float(!(x < 0.0) && !(x >= 0.0))',
  'float(any(not(equal(vec2(x, y), vec2(x, y)))))',
  'float(x - x != 0.0) + 2.0 * float(x * 0.0 != 0.0)',
  'float(x - y <= 0.0) + 2.0 * float(x - y < 0.0)',
];

/** Each pair of the values, `x` before `y`. */
export const SPECIAL_PAIRS = Float32Array.from(SPECIAL_VALUES.flatMap((x) => SPECIAL_VALUES.flatMap((y) => [x, y])));
