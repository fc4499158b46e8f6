/** Resolves overloads (GLSL 4.60, section 6.1) and checks the arguments of calls. */

import { NONE } from '../../../ir/nodes.js';
import { Op } from '../../../ir/op.js';
import { innermostElement, VOID } from '../../../ir/types.js';
import type { Span } from '../../../source/files.js';
import { ABANDONED } from '../../shared/abandoned.js';
import { makeCoherent } from '../../shared/memory-order.js';
import { builtinOverloads, overloadsStartingWith } from '../builtins/functions.js';
import { type Overload, overload } from '../builtins/overload.js';
import { EXPLICIT_TYPES, INT_TO_UINT } from '../language/gates.js';
import { spell } from '../language/type-names.js';
import type { Word } from '../language/words.js';
import { apply } from '../tree/folding.js';
import {
  type BuiltinCallee,
  type Expr,
  type FunctionSymbol,
  isOutput,
  Kind,
  node,
  type Parameter,
  rootVariable,
  type Signature,
} from '../tree/tree.js';
import type { Checker } from './checker.js';
import { conversionDistance, convert, converts, convertsBetter } from './conversions.js';
import { reachOf } from './interface.js';
import { implicitArgument, undeclared } from './names.js';
import { exactMatch, haveTypesOf, type Typed } from './overload-set.js';
import { Holds, holds, isNumeric } from './types.js';
import { checkCopyable, markWritten, noteNotRead } from './uses.js';

type Candidate = FunctionSymbol | Overload;

function accepts(c: Checker, { parameters }: Signature, args: readonly Expr[]): boolean {
  if (parameters.length !== args.length) return false;
  for (let i = 0; i < args.length; i++) {
    const { type, direction } = parameters[i];
    const given = args[i].type;
    if (given === type) continue;
    if (direction === 'memory') return false;
    if (direction !== 'out' && !converts(c, given, type)) return false;
    if (direction !== 'in' && !converts(c, type, given)) return false;
  }
  return true;
}

/** Whether some argument has a better conversion for overload `a` than for `b`. */
function convertsAnyBetter(a: Signature, b: Signature, args: readonly Expr[]): boolean {
  return args.some(({ type }, i) => {
    const [x, y] = [a.parameters[i], b.parameters[i]];
    if (x.direction !== 'out' || y.direction !== 'out') return convertsBetter(type, x.type, y.type);
    return x.type !== y.type && (x.type === type || (y.type !== type && isFloat(x) && !isFloat(y)));
  });
}

const isFloat = ({ type }: Typed): boolean => isNumeric(type) && type.scalar.class === 'float';

function bestOf(c: Checker, viable: readonly Candidate[], args: readonly Expr[]): Candidate | undefined {
  if (viable.length === 1) return viable[0];
  const lenient = viable.every(({ kind }) => kind === 'builtin') || c.has(EXPLICIT_TYPES);
  if (!lenient && !c.has(INT_TO_UINT)) return undefined;
  const best = viable.find((a) =>
    viable.every((b) => a === b || (convertsAnyBetter(a, b, args) && !convertsAnyBetter(b, a, args))),
  );
  if (best || !lenient) return best;
  const distance = ({ parameters }: Signature): number =>
    args.reduce((sum, { type }, i) => sum + Math.abs(conversionDistance(type, parameters[i].type)), 0);
  return viable.reduce((a, b) => (distance(b) < distance(a) ? b : a));
}

function allOverloads(c: Checker, name: string, args: readonly Typed[]): readonly Overload[] | undefined {
  const core = builtinOverloads(name, args[0]?.type);
  const added = c.extensions?.overloads(
    name,
    args.map(({ type }) => type),
  );
  return core && added ? [...core, ...added] : (core ?? added);
}

export function availableOverloads(c: Checker, name: string, args: readonly Typed[]): readonly Overload[] {
  return allOverloads(c, name, args)?.filter(({ gates }) => c.language.hasAll(gates)) ?? NONE;
}

export function spellCall(name: string, args: readonly Typed[]): string {
  return `${name}(${args.map(({ type }) => spell(type)).join(', ')})`;
}

function resolve(c: Checker, name: Word, args: readonly Expr[], span: Span): Candidate {
  const exact = c.functions[name.id]?.find(args);
  if (exact) return exact;
  const likely = overloadsStartingWith(name.text, args[0]?.type);
  for (let i = 0; i < likely.length; i++)
    if (haveTypesOf(likely[i].parameters, args) && c.language.hasAll(likely[i].gates)) return likely[i];
  return resolveWithConversions(c, name, args, span);
}

function resolveWithConversions(c: Checker, name: Word, args: readonly Expr[], span: Span): Candidate {
  const all = allOverloads(c, name.text, args);
  const overloads = c.functions[name.id];
  const viable: Candidate[] = overloads?.candidatesFor(args).filter((fn) => accepts(c, fn, args)) ?? [];
  for (const builtin of all ?? NONE) {
    if (accepts(c, builtin, args) && c.language.hasAll(builtin.gates) && !overloads?.find(builtin.parameters))
      viable.push(builtin);
  }
  if (viable.length > 0)
    return bestOf(c, viable, args) ?? c.fail(span, `the call '${spellCall(name.text, args)}' is ambiguous`);

  const written = spellCall(name.text, args);
  const own = overloads?.all ?? NONE;
  if (c.poisoned.has(name)) throw ABANDONED;
  if (!all && own.length === 0) undeclared(c, name, span, 'the function ');
  const elsewhere = all && (exactMatch(all, args) ?? all.find((builtin) => accepts(c, builtin, args)));
  const closed = elsewhere?.gates.find((gate) => !c.has(gate));
  if (closed) c.fail(span, `'${written}' ${c.language.explain(closed)}`);
  const near = [...own, ...availableOverloads(c, name.text, args)].filter(
    ({ parameters }) => own.length === 1 || parameters.length === args.length,
  );
  const known = near.slice(0, 4).map(({ parameters }) => spellCall(name.text, parameters));
  const hint = known.length > 0 ? `there is ${known.join(', ')}${near.length > 4 ? ', ...' : ''}` : undefined;
  return c.fail(span, `no function matches '${written}'`, hint);
}

function checkImageAccess(c: Checker, arg: Expr, word: string, use: string): void {
  const image = rootVariable(arg);
  if (image?.memory?.includes(word)) c.error(arg.span, `'${image.name}' is '${word}' and cannot be ${use}`);
}

function checkPassedImage(c: Checker, arg: Expr, { memory }: Parameter): void {
  for (const word of ['readonly', 'writeonly'])
    if (!memory?.includes(word)) checkImageAccess(c, arg, word, 'passed to a parameter that is not');
  if (memory) shareAsPassed(c, arg, memory);
}

/**
 * A parameter may be `coherent` or `volatile` where its argument is not. The IR says that of a whole uniform, so the
 * argument's becomes so. An argument that is itself a less coherent parameter may stand for any storage image.
 */
function shareAsPassed(c: Checker, arg: Expr, memory: readonly string[]): void {
  const [reach, isVolatile, root] = [reachOf(memory), memory.includes('volatile'), rootVariable(arg)];
  if (!root || (reachOf(root.memory) >= reach && (!isVolatile || root.memory?.includes('volatile')))) return;
  for (const { type, global } of root.global ? [root] : c.unit.globals) {
    const image = innermostElement(type);
    if (global && image.kind === 'image' && image.usage === 'storage')
      makeCoherent(global.decorations, reach, isVolatile);
  }
}

function checkBuiltinCall(c: Checker, callee: Overload, args: readonly Expr[], span: Span): void {
  const checkArguments = callee.checkArguments?.(args, c.unit.globals);
  if (checkArguments) c.fail(span, `in '${callee.name}', ${checkArguments}`);
  if (!callee.reads && !callee.writes) return;
  const memory = args.find((_, i) => callee.parameters[i].direction === 'memory');
  if (memory) {
    if (callee.writes) markWritten(c, memory);
    if (!callee.reads) noteNotRead(c, memory);
    return;
  }
  if (callee.reads) checkImageAccess(c, args[0], 'writeonly', 'read');
  if (callee.writes) checkImageAccess(c, args[0], 'readonly', 'written');
}

/** Builds an `interpolateAt…` call. Inputs are interpolated whole, so a swizzle or index moves outside the call. */
function interpolate(c: Checker, callee: BuiltinCallee, args: readonly Expr[], span: Span): Expr {
  const [input, ...rest] = args;
  if (input.kind === Kind.swizzle) c.require('440', input.span, 'a swizzle of an interpolant');
  else if (input.kind !== Kind.index || input.args[0].type.kind !== 'vector')
    return node(Kind.call, input.type, span, args, callee);
  const whole = interpolate(c, callee, [input.args[0], ...rest], span);
  return node(input.kind, input.type, span, [whole, ...input.args.slice(1)], input.detail);
}

/** Checks a function call. The array `args` is modified, and becomes part of the result. */
export function call(c: Checker, name: Word, args: Expr[], span: Span): Expr {
  if (c.scopes.find(name) && c.has('120 es100')) c.fail(span, `'${name.text}' is not a function`);
  const callee = resolve(c, name, args, span);
  for (let i = 0; i < args.length; i++) {
    const parameter = callee.parameters[i];
    if (parameter.direction === 'in') args[i] = convert(args[i], parameter.type);
    else if (isOutput(parameter)) {
      markWritten(c, args[i]);
      if (args[i].type.kind !== 'array') checkCopyable(c, args[i], "passed as 'out'");
      if (parameter.direction === 'out') noteNotRead(c, args[i]);
    }
    if (callee.kind === 'function') {
      if (holds(parameter.type, Holds.opaque)) checkPassedImage(c, args[i], parameter);
    } else if (
      parameter.isConstant === 'specializable'
        ? !args[i].isConstant
        : parameter.isConstant && args[i].kind !== Kind.constant
    ) {
      const hint = args[i].isConstant ? 'give the specialization constant a value' : undefined;
      c.fail(args[i].span, `argument ${i + 1} of '${callee.name}' must be a constant expression`, hint);
    }
  }
  if (callee.kind === 'function') {
    const { definition } = c;
    const made = node(Kind.call, callee.returnType, span, args, callee);
    definition.calls.push(made);
    definition.callsAhead ||= !callee.definition || callee.definition === definition;
    return made;
  }
  checkBuiltinCall(c, callee, args, span);
  // GLSL 1.10 has no built-in functions in constant expressions.
  if (callee.pure && c.has('120 es100')) {
    const native = c.language.usesAdded && c.extensions?.nativeRecipe(callee.name);
    return apply(native && args.some((arg) => !arg.isConstant) ? native : callee.recipe, callee.returnType, span, args);
  }
  if (callee.name.includes('Stream')) c.unit.streams.set(Number(args[0].detail), span);
  if (callee.name.startsWith('interpolateAt')) return interpolate(c, callee, args, span);
  for (const variable of callee.implicit ?? NONE) args.push(implicitArgument(c, variable, span));
  const recipe = callee.name.startsWith('subgroup') && c.extensions?.nativeRecipe(callee.name);
  return node(Kind.call, callee.returnType, span, args, recipe ? { ...callee, recipe } : callee);
}

/** Checks a call of `debugPrintfEXT`, the only function that takes a string or a variable number of arguments. */
export function print(c: Checker, format: string, args: readonly Expr[], span: Span): Expr {
  c.require('EXT_debug_printf', span, "'debugPrintfEXT'");
  for (const { type, span } of args) {
    if (type.kind !== 'scalar' && type.kind !== 'vector') c.fail(span, `'${spell(type)}' cannot be printed`);
  }
  const callee = overload('debugPrintfEXT', VOID, NONE, NONE, (b, values) => b.emit(Op.print, VOID, values, 0, format));
  return node(Kind.call, VOID, span, args, callee);
}
