/** Checks the uses of operators, constructors and functions, once their operands have been checked. */
import { NONE } from '../../../ir/nodes.js';
import type { Value } from '../../../ir/values.js';
import type { Span } from '../../../source/files.js';
import { type Call, resolveConstructor, resolveFunction, resolveOperator } from '../builtins/index.js';
import type { Expression } from '../parse/syntax.js';
import { type Expr, Kind, node, Phase } from '../tree/expressions.js';
import type { Overload } from '../tree/overload.js';
import type { FunctionSymbol } from '../tree/program.js';
import type { Type } from '../types/types.js';
import type { Checker, Meaning } from './checker.js';
import { convert, materialize, requirePhase } from './conversions.js';
import { misused } from './names.js';
import { noteCall, noteLookup } from './samplings.js';
import { SPELLER } from './spellings.js';
import { checkType, checkTypeSize, namedType } from './types.js';

export function callOf(args: readonly Expr[], span: Span): Call {
  const types = new Array<Type>(args.length);
  let allConstant = true;
  for (let i = 0; i < args.length; i++) {
    types[i] = args[i].type;
    if (args[i].phase !== Phase.const) allConstant = false;
  }
  return { span, types, allConstant };
}

function knownValue(arg: Expr): Value | undefined {
  return arg.kind === Kind.constant ? arg.detail : undefined;
}

/** Converts the arguments in place to the types of the parameters, and checks those that are constant. */
export function fitArguments(c: Checker, overload: Overload, args: Expr[], span: Span): void {
  let hasConstant = false;
  for (let i = 0; i < args.length; i++) {
    if (args[i].phase === Phase.const) {
      hasConstant = true;
      args[i] = materialize(c, args[i], overload.parameters[i]);
    } else if (i < 32 && overload.constantParameters & (1 << i))
      requirePhase(c, args[i], Phase.const, `argument ${i + 1} of '${overload.name}'`);
  }
  if (hasConstant) overload.check?.(args.map(knownValue), span, c);
}

/** The node for an overload applied to `args`, which is a constant if it can be evaluated now. */
function apply(c: Checker, overload: Overload, args: Expr[], span: Span): Expr {
  const { evaluate, result } = overload;
  if (overload.extension) c.require(overload.extension, span, `'${overload.name}'`);
  if (overload.stages) {
    c.restrict(overload.stages, span, `'${overload.name}'`);
    c.function?.stageBuiltins.add(overload.name);
  }
  fitArguments(c, overload, args, span);
  let phase = evaluate ? Phase.const : Phase.runtime;
  for (let i = 0; i < args.length; i++) if (args[i].phase > phase) phase = args[i].phase;
  if (!evaluate || phase !== Phase.const) return node(Kind.apply, result, span, args, overload, phase);
  if (!result.scalar) c.budget.spend('constantSize', result.scalars, span);
  const value = evaluate(args.map(knownValue) as Value[], span, c);
  const folded = node(Kind.constant, result, span, NONE, value, Phase.const);
  const { form, name } = overload;
  return form === 'function' ? folded : SPELLER.folded(folded, form === 'operator' ? form : 'construct', name, args);
}

export function operator(c: Checker, symbol: string, args: Expr[], span: Span): Expr {
  return apply(c, resolveOperator(symbol, callOf(args, span), c), args, span);
}

/** A pointer to a buffer may be passed for one to a shorter buffer, or to one of unknown length. */
function narrowsBuffer(from: Type, to: Type): boolean {
  if (from.kind !== 'pointer' || to.kind !== 'pointer' || from.space !== to.space || from.access !== to.access)
    return false;
  if (from.store.kind !== 'buffer' || to.store.kind !== 'buffer' || to.store.count) return false;
  return to.store.length <= from.store.length;
}

function userCall(c: Checker, callee: FunctionSymbol, args: Expr[], span: Span): Expr {
  const { name, parameters } = callee;
  if (!c.function)
    c.fail(span, `'${name}' cannot be called at module scope`, 'only built-in functions run while compiling');
  if (c.entryFunctions.has(callee)) c.fail(span, `'${name}' is an entry point, and so cannot be called`);
  if (args.length !== parameters.length) {
    const wanted = `${parameters.length} argument${parameters.length === 1 ? '' : 's'}`;
    c.fail(span, `'${name}' takes ${wanted}, but is given ${args.length}`);
  }
  for (let i = 0; i < args.length; i++) {
    const { type } = parameters[i];
    if (args[i].type !== type && !narrowsBuffer(args[i].type, type))
      args[i] = convert(c, args[i], type, `the argument '${parameters[i].name}' of '${name}'`);
  }
  noteCall(c, callee, args);
  return node(Kind.call, callee.result, span, args, callee, Phase.runtime);
}

function builtinCall(c: Checker, { word, template, span }: Expression, args: Expr[]): Expr {
  if (template.length > 1) c.fail(template[1].span, `'${word.text}' has too many template arguments`);
  const templateType = template.length > 0 ? checkType(c, template[0]) : undefined;
  if (args.length > 2) noteLookup(c, args);
  return apply(c, resolveFunction(word.text, templateType, callOf(args, span), c), args, span);
}

function construct(c: Checker, syntax: Expression, meaning: Meaning, args: Expr[]): Expr {
  const { word, template, span } = syntax;
  const isInferred = meaning.kind === 'generator' && template.length === 0 && /^(vec|mat|array)/.test(word.text);
  const overload = resolveConstructor(isInferred ? word.text : namedType(c, syntax, meaning), callOf(args, span), c);
  if (!overload.result.scalar) {
    checkTypeSize(c, overload.result, span);
    c.checkValueSize(overload.result, span);
  }
  return apply(c, overload, args, span);
}

/** `args` are values. The result has the type `VOID` if the function returns nothing. */
export function call(c: Checker, syntax: Expression, meaning: Meaning, args: Expr[]): Expr {
  if (meaning.kind === 'builtin') return builtinCall(c, syntax, args);
  if (meaning.kind === 'function') return userCall(c, meaning, args, syntax.span);
  if (meaning.kind === 'type' || meaning.kind === 'generator') return construct(c, syntax, meaning, args);
  return misused(c, syntax, meaning, 'a function');
}
