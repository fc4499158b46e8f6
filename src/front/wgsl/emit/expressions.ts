/** Emits IR for expressions. Operands are evaluated from left to right, and a reference or a pointer is an IR pointer. */

import { Flag, type Inst, isConstantWhere } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { evaluate } from '../../../ir/opcodes/table.js';
import { WGSL_ROWS } from '../../../ir/opcodes/wgsl-intrinsics.js';
import { isAggregate, partCount } from '../../../ir/type-queries.js';
import { I32, vectorOf } from '../../../ir/types.js';
import { walk } from '../../../ir/walk.js';
import type { Span } from '../../../source/files.js';
import { type Expr, type ExprOf, Kind, Phase, type VariableSymbol } from '../tree/expressions.js';
import type { Overload } from '../tree/overload.js';
import type { Emitter } from './emitter.js';
import { readLocal } from './locals.js';

type Chain = ExprOf<Kind.apply | Kind.and | Kind.or>;

function isChain(expr: Expr): expr is Chain {
  return expr.kind === Kind.and || expr.kind === Kind.or || (expr.kind === Kind.apply && expr.args.length > 0);
}

export function emitValue(e: Emitter, expr: Expr): Inst {
  if (!isChain(expr)) return emitOther(e, expr);
  if (!isChain(expr.args[0])) return emitRest(e, expr, emitOther(e, expr.args[0]));
  // A sum may be as long as the source, so first operands are followed without recursion.
  const spine: Chain[] = [];
  let first: Expr = expr;
  for (; isChain(first); first = first.args[0]) spine.push(first);
  let value = emitOther(e, first);
  for (let i = spine.length - 1; i >= 0; i--) value = emitRest(e, spine[i], value);
  return value;
}

/** Finishes an expression whose first operand is built. */
function emitRest(e: Emitter, expr: Chain, first: Inst): Inst {
  if (expr.kind !== Kind.apply) return emitShortCircuit(e, expr, first);
  // The array lives as long as its instruction, and one that has grown takes room for 17 elements.
  const args = expr.args.length > 1 ? [first, emitValue(e, expr.args[1])] : [first];
  for (let i = 2; i < expr.args.length; i++) args.push(emitValue(e, expr.args[i]));
  return emitApplication(e, expr.detail, expr.args, args, expr.span);
}

/** Applies an overload to `args`, which are the values of `operands`. */
export function emitApplication(
  e: Emitter,
  overload: Overload,
  operands: readonly Expr[],
  args: Inst[],
  span: Span,
): Inst {
  let isSpecialized = false;
  for (let i = 0; i < args.length; i++)
    isSpecialized ||= operands[i].phase === Phase.override && args[i].op === Op.constant;
  const folded = isSpecialized && foldSpecialized(e, overload, operands, args, span);
  return folded || markChecked(emitOverload(e, overload, args, span), operands);
}

/** Records on an operation which of its operands the creation of a pipeline checks. */
function markChecked(value: Inst, operands: readonly Expr[]): Inst {
  let latest = Phase.const;
  for (let i = 1; i < operands.length; i++) latest = Math.max(latest, operands[i].phase);
  if (latest === Phase.runtime || !value.parent || value.op === Op.param) return value;
  if (operands[0].phase !== Phase.runtime) value.flags |= Flag.checked | Flag.checkedRest;
  else if (latest === Phase.override || value.op === Op.intrinsic) value.flags |= Flag.checkedRest;
  return value;
}

function unmarkChecked(value: Inst): void {
  value.flags &= ~(Flag.checked | Flag.checkedRest);
}

function emitOverload(e: Emitter, overload: Overload, args: Inst[], span: Span): Inst {
  const { b, target } = e;
  const { name, recipe, intrinsic, result } = overload;
  b.span = span;
  const type = e.types.of(result);
  if (intrinsic && target.intrinsics?.[intrinsic] && !b.isBuildingFormula)
    return b.intrinsic(WGSL_ROWS[intrinsic], args, 0, type);
  return recipe ? recipe(b, args, type) : e.refuse(`'${name}' is not supported`);
}

/** Evaluates and checks an operation as the creation of a pipeline does, now that its overrides have values. */
function foldSpecialized(
  e: Emitter,
  overload: Overload,
  operands: readonly Expr[],
  args: readonly Inst[],
  span: Span,
): Inst | undefined {
  const isKnown = (arg: Inst, i: number): boolean => arg.op === Op.constant && operands[i].phase !== Phase.runtime;
  const known = args.map((arg, i) => (isKnown(arg, i) ? arg.value : undefined));
  overload.check?.(known, span, e);
  if (!overload.evaluate || !known.every((value) => value !== undefined)) return undefined;
  return e.constant(overload.result, overload.evaluate(known, span, e));
}

function emitShortCircuit(e: Emitter, { kind, args, span }: Chain, first: Inst): Inst {
  const { b } = e;
  const decisive = kind === Kind.or;
  if (first.op === Op.constant) return first.value === decisive ? first : emitValue(e, args[1]);
  if (b.isBuildingFormula) return b.op(decisive ? Op.or : Op.and, first, emitValue(e, args[1]));
  const decided = (): Inst[] => [b.bool(decisive)];
  const second = (): Inst[] => [emitValue(e, args[1])];
  b.span = span;
  const branch = b.if(first, decisive ? decided : second, decisive ? second : decided);
  // The creation of a pipeline does not check what its overrides skip, as in `n != 0 && 8 / n > 1`.
  if (args[0].phase === Phase.override) for (const region of branch.regions) walk(region, unmarkChecked);
  return branch.results[0];
}

function emitOther(e: Emitter, expr: Expr): Inst {
  const { b } = e;
  switch (expr.kind) {
    case Kind.constant: {
      const value = e.constant(expr.type, expr.detail);
      if (expr.name && isAggregate(value.type)) value.name ||= expr.name;
      e.module.wording.mentions.push({ constant: value, span: expr.span, spelling: expr.spelling });
      return value;
    }
    case Kind.override:
      return e.overrides[expr.detail.index];
    case Kind.variable:
      b.span = expr.span;
      return variablePointer(e, expr.detail);
    case Kind.value:
      b.span = expr.span;
      return readLocal(e, expr.detail.index);
    case Kind.load:
      return emitLoad(e, expr.args[0], expr.span);
    case Kind.addressOf:
    case Kind.dereference:
      return emitValue(e, expr.args[0]);
    case Kind.member:
    case Kind.index:
    case Kind.swizzle: {
      const base = emitBase(e, expr);
      return emitPart(e, expr, base, emitIndex(e, expr, base));
    }
    case Kind.call: {
      const args = expr.args.map((arg) => emitValue(e, arg));
      b.span = expr.span;
      const callee = e.function(expr.detail);
      // Only a pointer to a buffer may differ in type from its parameter.
      for (let i = 0; i < args.length; i++)
        if (args[i].type !== callee.params[i].type)
          args[i] = b.intrinsic(WGSL_ROWS.narrowBuffer, [args[i]], 0, callee.params[i].type);
      return b.call(callee, args);
    }
    default:
      return expr.kind === Kind.apply ? emitOverload(e, expr.detail, [], expr.span) : emitValue(e, expr);
  }
}

function variablePointer(e: Emitter, symbol: VariableSymbol): Inst {
  if (symbol.space === 'function') return readLocal(e, symbol.index);
  const pointer = e.globals[symbol.index];
  // A buffer that is no struct may have been wrapped in one.
  return pointer.variable.decorations.anonymous ? e.b.access(pointer, 0) : pointer;
}

type Part = ExprOf<Kind.member | Kind.index | Kind.swizzle>;

/** No pointer can stand for a swizzle of a vector in memory, so `v.zx[i]` is emitted as `v[vec2(2, 0)[i]]`. */
function isSwizzleView(expr: Expr): expr is ExprOf<Kind.swizzle> {
  return expr.kind === Kind.swizzle && expr.type.kind === 'reference';
}

function emitBase(e: Emitter, part: Part): Inst {
  const whole = part.args[0];
  return emitValue(e, isSwizzleView(whole) ? whole.args[0] : whole);
}

/** Emits the index of an element, or returns that of a member. */
function emitIndex(e: Emitter, part: Part, base: Inst): Inst | number {
  if (part.kind !== Kind.index) return part.kind === Kind.member ? part.detail : 0;
  const whole = part.args[0];
  if (!isSwizzleView(whole)) return emitSubscript(e, part.args[1], base);
  const components = e.module.constant(vectorOf(I32, whole.detail.length), whole.detail);
  return e.b.extract(components, emitSubscript(e, part.args[1], components));
}

/** Emits an index into `base`, and checks it as the creation of a pipeline does if its overrides have values. */
function emitSubscript(e: Emitter, subscript: Expr, base: Inst): Inst {
  const index = emitValue(e, subscript);
  if (subscript.phase === Phase.runtime || index.op !== Op.constant) return index;
  const whole = base.type.kind === 'pointer' ? base.pointee : base.type;
  const length = (whole.kind === 'array' && whole.override ? 0 : partCount(whole)) || Infinity;
  if (!isConstantWhere(index, (i) => Number(i) >= 0 && Number(i) < length))
    e.rejectValue(subscript.span, `with these overrides, the index ${index.value} is out of bounds`);
  return index;
}

function emitPart(e: Emitter, part: Part, base: Inst, index: Inst | number): Inst {
  const { b } = e;
  b.span = part.span;
  if (part.kind === Kind.swizzle) return b.swizzle(base, part.detail);
  const value = base.type.kind === 'pointer' ? b.access(base, index) : b.extract(base, index);
  if (typeof index !== 'number' && index.op !== Op.constant) markChecked(value, part.args);
  return part.phase === Phase.override ? (foldExtraction(e, value) ?? value) : value;
}

/** A part of a constant is a constant, if the specialized overrides have made it an override-expression's value. */
function foldExtraction(e: Emitter, extract: Inst): Inst | undefined {
  if (extract.op !== Op.extract || extract.args.some((arg) => arg.op !== Op.constant)) return undefined;
  const values = extract.args.map((arg) => arg.value);
  extract.remove();
  return e.module.constant(extract.type, evaluate(extract, values));
}

/**
 * A vector is loaded whole, which lets the loads of its components be merged. In memory that other invocations write,
 * only the component is read.
 */
function emitLoad(e: Emitter, reference: Expr, span: Span): Inst {
  const { b } = e;
  if (reference.kind !== Kind.member && reference.kind !== Kind.index) {
    const pointer = emitValue(e, reference);
    b.span = span;
    return b.load(pointer);
  }
  const base = emitBase(e, reference);
  const index = emitIndex(e, reference, base);
  const loadsWhole = base.pointee.kind === 'vector' && base.space !== 'storage' && base.space !== 'workgroup';
  b.span = span;
  return loadsWhole ? b.extract(b.load(base), index) : b.load(emitPart(e, reference, base, index));
}
