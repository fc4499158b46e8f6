/** Expression text that knows how tightly it binds. */
import { F16, F32, type ScalarType, U32 } from '../../ir/types.js';
import { roundToHalf, type Scalar } from '../../ir/values.js';

export enum Binding {
  primary,
  unary,
  product,
  sum,
  shift,
  comparison,
  bitAnd,
  bitXor,
  bitOr,
  and,
  or,
  conditional,
}

export interface Expression {
  readonly text: string;
  readonly binding: Binding;
}

export function primary(text: string): Expression {
  return { text, binding: Binding.primary };
}

/** The text, in parentheses unless it binds at least as tightly as `loosest`. */
export function within(loosest: Binding, { text, binding }: Expression): string {
  return binding <= loosest ? text : `(${text})`;
}

export function prefix(operator: string, operand: Expression): Expression {
  return { text: operator + within(Binding.primary, operand), binding: Binding.unary };
}

export function postfix(operand: Expression, suffix: string): Expression {
  return primary(within(Binding.primary, operand) + suffix);
}

/** The loosest operand that each kind of operator takes bare. Bit operators mix with nothing: WGSL's rule, and good style. */
function loosestOperand(binding: Binding): Binding {
  if (binding >= Binding.and) return Binding.comparison;
  if (binding === Binding.comparison) return Binding.sum;
  return binding === Binding.sum ? Binding.product : Binding.unary;
}

export function infix(left: Expression, operator: string, right: Expression, binding: Binding): Expression {
  if (operator === '+' && right.binding === Binding.unary && /^-\d+\./.test(right.text))
    return infix(left, '-', primary(right.text.slice(1)), binding);
  const loosest = loosestOperand(binding);
  const chains = left.binding === binding && binding !== Binding.shift && binding !== Binding.comparison;
  return { text: `${chains ? left.text : within(loosest, left)} ${operator} ${within(loosest, right)}`, binding };
}

/** `f(a < b, c > d)` would read as a template in WGSL, so only the last argument may be a bare comparison. */
export function call(name: string, args: readonly Expression[]): Expression {
  let text = `${name}(`;
  for (let i = 0; i < args.length; i++) {
    const last = i === args.length - 1;
    const risky = !last && args[i].binding >= Binding.comparison && args[i].text.includes(' < ');
    text += risky ? `(${args[i].text})` : args[i].text;
    if (!last) text += ', ';
  }
  return primary(`${text})`);
}

/** The shortest decimal that reads back as the same number of a narrower type, which `round` rounds to. */
function shortestDecimal(x: number, round: (x: number) => number): string {
  if (Number.isInteger(x) && Math.abs(x) < 1e7) return Object.is(x, -0) ? '-0.0' : `${x}.0`;
  // Powers of ten are exact this far, and arithmetic is much quicker than text.
  for (let scale = 10; scale <= 1e22 && Math.abs(x) < 1e7; scale *= 10) {
    const decimal = (Math.sign(x) * Math.round(Math.abs(x) * scale)) / scale;
    if (round(decimal) === x) return `${decimal}`;
  }
  let digits = 1;
  while (digits < 17 && round(Number(x.toPrecision(digits))) !== x) digits++;
  const text = `${Number(x.toPrecision(digits))}`;
  return /[.e]/.test(text) ? text : `${text}.0`;
}

const LARGEST_F32 = 3.4028234663852886e38;

/** A decimal past the largest number is an error, even if it would round to that. */
const asF32 = (x: number): number => (Math.abs(x) > LARGEST_F32 ? 0 : Math.fround(x));
const asF16 = (x: number): number => (Math.abs(x) > 65504 ? 0 : roundToHalf(x));

/** `f32` and `i32` are what a bare number becomes, so they need no suffix. */
export function literal(type: ScalarType, value: Scalar): Expression {
  let text: string;
  if (type === F32) text = shortestDecimal(value as number, asF32);
  else if (type === F16) text = `${shortestDecimal(value as number, asF16)}h`;
  else text = type === U32 ? `${value}u` : `${value}`;
  return { text, binding: text[0] === '-' ? Binding.unary : Binding.primary };
}
