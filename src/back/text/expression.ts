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
  const loosest = loosestOperand(binding);
  const chains = left.binding === binding && binding !== Binding.shift && binding !== Binding.comparison;
  return { text: `${chains ? left.text : within(loosest, left)} ${operator} ${within(loosest, right)}`, binding };
}

/** `f(a < b, c > d)` would read as a template in WGSL, so only the last argument may be a bare comparison. */
export function call(name: string, args: readonly Expression[]): Expression {
  let text = '';
  for (let i = 0; i < args.length; i++) {
    const last = i === args.length - 1;
    const risky = !last && args[i].binding >= Binding.comparison && args[i].text.includes(' < ');
    text += (risky ? `(${args[i].text})` : args[i].text) + (last ? '' : ', ');
  }
  return primary(`${name}(${text})`);
}

/**
 * The shortest decimal that reads back as the same number of a narrower type, which `round` rounds to. The
 * search may start at as many digits as that type always keeps, since trailing zeros go in any case.
 */
function shortestDecimal(x: number, round: (x: number) => number, fewestDigits: number): string {
  if (Number.isInteger(x) && Math.abs(x) < 1e7) return Object.is(x, -0) ? '-0.0' : `${x}.0`;
  let digits = fewestDigits;
  while (digits < 17 && round(Number(x.toPrecision(digits))) !== x) digits++;
  const text = `${Number(x.toPrecision(digits))}`;
  return /[.e]/.test(text) ? text : `${text}.0`;
}

const LARGEST_F32 = 3.4028234663852886e38;

/** `f32` and `i32` are what a bare number becomes, so they need no suffix. */
export function literal(type: ScalarType, value: Scalar): Expression {
  let text = `${value}`;
  if (type === U32) text += 'u';
  else if (type === F16)
    text = `${shortestDecimal(value as number, (x) => (Math.abs(x) > 65504 ? 0 : roundToHalf(x)), 3)}h`;
  else if (type === F32)
    text = shortestDecimal(value as number, (x) => (Math.abs(x) > LARGEST_F32 ? 0 : Math.fround(x)), 6);
  return { text, binding: text[0] === '-' ? Binding.unary : Binding.primary };
}
