/** Loads references, converts abstract values, and reads the constants that types and attributes need. */
import { NONE } from '../../../ir/nodes.js';
import type { Span } from '../../../source/files.js';
import { convertValue } from '../builtins/index.js';
import type { Expression } from '../parse/syntax.js';
import { type Expr, Kind, node, Phase } from '../tree/expressions.js';
import { concretize, converts, isAbstract, isConstructible, isIntegerScalar, typeName } from '../types/queries.js';
import { BOOL, Trait, type Type } from '../types/types.js';
import type { Checker } from './checker.js';

export function quoted(type: Type): string {
  return `'${typeName(type)}'`;
}

function hintAtLoad({ traits }: Type): string {
  if (traits & Trait.atomic) return "read an atomic with 'atomicLoad(&…)'";
  return traits & Trait.buffer ? "give it a type with 'bufferView'" : "index it, or take a pointer with '&'";
}

/** Gives the value of an expression, which for a reference is what it refers to. */
export function load(c: Checker, expr: Expr): Expr {
  const { type, span, args } = expr;
  if (type.kind !== 'reference') return expr;
  const { store } = type;
  // To read a swizzle is to read the whole vector.
  if (expr.kind === Kind.swizzle)
    return node(Kind.swizzle, store, span, [load(c, args[0])], expr.detail, Phase.runtime);
  if (!store.scalar && type.space !== 'handle') {
    if (!isConstructible(store)) c.fail(span, `${quoted(store)} cannot be used as a value`, hintAtLoad(store));
    c.checkValueSize(store, span);
  }
  return node(Kind.load, store, span, [expr], null, Phase.runtime);
}

export function value(c: Checker, syntax: Expression): Expr {
  return load(c, c.expression(c, syntax));
}

/** Converts a value to a type that it is known to convert to. */
export function materialize(c: Checker, expr: Expr, type: Type): Expr {
  if (expr.type === type || expr.kind !== Kind.constant) return expr;
  const { span, detail } = expr;
  const known = type.kind === 'array' ? c.convertedArrays.get(detail) : undefined;
  const converted = known?.type === type ? known.detail : convertValue(detail, expr.type, type, span, c);
  const result = node(Kind.constant, type, span, NONE, converted, Phase.const);
  result.name = expr.name;
  result.spelling = expr.spelling;
  if (type.kind === 'array' && converted !== known?.detail) {
    c.budget.spend('constantSize', type.scalars, span);
    if (c.evaluates) c.convertedArrays.set(detail, result);
  }
  return result;
}

/** Gives an abstract value its default type. */
export function concrete(c: Checker, expr: Expr): Expr {
  return isAbstract(expr.type) ? materialize(c, expr, concretize(expr.type)) : expr;
}

function hintAtConversion(from: Type, to: Type): string | undefined {
  if (to.kind === 'pointer' && to.store === from) return "take a pointer with '&'";
  if (from.kind === 'pointer' && from.store === to) return "read through the pointer with '*'";
  if (!from.scalar || !to.scalar) return undefined;
  if (to === BOOL && from.kind === 'scalar') return "compare it, as in 'x != 0'";
  if (to === BOOL && from.scalar === BOOL) return "combine the components with 'all' or 'any'";
  const isSameShape = from.kind === to.kind && from.scalars === to.scalars && from.length === to.length;
  const isSplat = from.kind === 'scalar' && to.kind === 'vector' && converts(from, to.scalar);
  if (isSameShape || isSplat) return `convert it with '${typeName(to)}(…)'`;
  const isLonger = from.kind === 'vector' && to.kind !== 'matrix' && from.length > to.length;
  return isLonger ? `select components, as in '.${'xyz'.slice(0, to.length)}'` : undefined;
}

/** Converts a value to `type`. If it does not convert, the error says that `what` must have that type. */
export function convert(c: Checker, expr: Expr, type: Type, what: string): Expr {
  if (expr.type === type) return expr;
  if (converts(expr.type, type)) return materialize(c, expr, type);
  const message = `${what} must be ${quoted(type)}, but it is ${quoted(expr.type)}`;
  return c.fail(expr.span, message, hintAtConversion(expr.type, type));
}

/** The operand that keeps an expression from being evaluated by `phase`. */
function lateOperand(expr: Expr, phase: Phase): Expr {
  let late = expr;
  for (let next: Expr | undefined = expr; next; next = next.args.find((arg) => arg.phase > phase)) {
    late = next;
    if (late.kind === Kind.call) break;
  }
  return late;
}

function describeLate(late: Expr): string | undefined {
  if (late.kind === Kind.override) return `'${late.detail.name}' is an override`;
  if (late.kind === Kind.variable) return `'${late.detail.name}' is a variable`;
  if (late.kind === Kind.call || late.kind === Kind.apply) return `'${late.detail.name}' runs only at run time`;
  if (late.kind !== Kind.value) return undefined;
  return `'${late.detail.name}' is ${late.detail.kind === 'let' ? "a 'let', and not a 'const'" : 'a parameter'}`;
}

/** Reports an expression that is not known by `phase`, at the operand that is the cause. */
export function requirePhase(c: Checker, expr: Expr, phase: Phase, what: string): void {
  if (expr.phase <= phase) return;
  const late = lateOperand(expr, phase);
  const wanted = phase === Phase.const ? 'a const-expression' : 'a const-expression or an override-expression';
  c.fail(late.span, `${what} must be ${wanted}`, describeLate(late));
}

/** Checks an integer that a type or an attribute needs. It is evaluated even where `&&` or `||` skips it. */
export function earlyInteger(c: Checker, syntax: Expression, phase: Phase, what: string): Expr {
  const { evaluates } = c;
  c.evaluates = true;
  const expr = value(c, syntax);
  c.evaluates = evaluates;
  if (!isIntegerScalar(expr.type)) c.fail(expr.span, `${what} must be 'i32' or 'u32', but it is ${quoted(expr.type)}`);
  requirePhase(c, expr, phase, what);
  return expr;
}

/** The value of a const-expression of type `i32` or `u32`. */
export function constantInteger(c: Checker, syntax: Expression, what: string): number {
  return Number(concrete(c, earlyInteger(c, syntax, Phase.const, what)).detail);
}

/** Reports a number that is less than `lowest`. */
export function requireAtLeast(c: Checker, number: number, lowest: number, span: Span, what: string): void {
  if (number < lowest) c.fail(span, `${what} must be at least ${lowest}, but it is ${number}`);
}
