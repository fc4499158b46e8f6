/** Checks function prototypes, function definitions and `return` statements. */
import { isAggregate } from '../../../ir/type-queries.js';
import { type Type, VOID } from '../../../ir/types.js';
import type { Span } from '../../../source/files.js';
import { isBuiltinFunction } from '../builtins/functions.js';
import { PACK_420, V120 } from '../language/gates.js';
import { spell } from '../language/type-names.js';
import type { Word } from '../language/words.js';
import {
  type Direction,
  type Expr,
  type FunctionSymbol,
  type Parameter,
  type Statement,
  VariableSymbol,
} from '../tree/tree.js';
import { availableOverloads, spellCall } from './calls.js';
import type { Checker } from './checker.js';
import { coerce } from './conversions.js';
import { flagsOf } from './interface.js';
import { exactMatch, OverloadSet } from './overload-set.js';
import { precisionOf } from './precision.js';
import { allowOnly } from './qualifiers.js';
import type { Declarator } from './structs.js';
import { Holds, holds } from './types.js';

export type ParameterDeclarator = Omit<Declarator, 'word'> & { readonly word: Word | undefined };

const OF_PARAMETERS = ['const', 'storage', 'precision', 'precise', 'memory'] as const;
const OF_RESULTS = ['precision', 'precise'] as const;
const RETURN_CONVERSIONS = `${PACK_420} es310`;
const FORMAT = ['format'] as const;

function parameterOf(c: Checker, { qualifiers: q, type, span }: ParameterDeclarator): Parameter {
  const direction = q.storage ?? 'in';
  if (direction !== 'in' && direction !== 'out' && direction !== 'inout')
    c.fail(q.span, `a parameter cannot be '${direction}'`);
  allowOnly(c, q, 'a parameter', OF_PARAMETERS, FORMAT);
  if (type === VOID || holds(type, Holds.unsizedArray)) c.fail(span, `a parameter cannot be of type '${spell(type)}'`);
  if (direction !== 'in') {
    if (q.const || holds(type, Holds.opaque))
      c.fail(span, `a '${q.const ?? spell(type)}' parameter cannot be '${direction}'`);
    if (type.kind === 'array') c.require('120 es100', span, `an array as an '${direction}' parameter`);
  }
  if (isAggregate(type)) c.checkValueSize(type, span);
  precisionOf(c, q, type, span);
  const passing: Direction = holds(type, Holds.counter | Holds.query) ? 'memory' : direction;
  return { type, direction: passing, isConstant: q.const !== undefined, memory: q.memory };
}

function checkReturnType(c: Checker, type: Type, span: Span): void {
  if (holds(type, Holds.opaque | Holds.unsizedArray)) c.fail(span, `a function cannot return '${spell(type)}'`);
  if (type.kind === 'array') c.require(V120, span, 'returning an array');
  if (isAggregate(type)) c.checkValueSize(type, span);
}

/** Declares a function, or finds its earlier declaration. `head` holds its name and return type. */
export function declareFunction(
  c: Checker,
  head: Declarator,
  declared: readonly ParameterDeclarator[],
  defines: boolean,
): FunctionSymbol {
  const { word, span, type: returnType, qualifiers: q } = head;
  const name = word.text;
  c.checkName(head);
  c.checkNotBlockName(head);
  // Each later function would get the same error.
  if (c.scopes.depth > 0 && defines)
    c.program.diagnostics.fatal(span, 'a function cannot be declared inside another', "a '}' may be missing above");
  if (c.scopes.depth > 0 && c.has('120 es100')) c.fail(span, 'a function cannot be declared inside another');
  const other = c.scopes.find(word);
  if (other && (other.kind === 'struct' || c.has('120 es100')))
    c.fail(span, `'${name}' is already declared in this scope`);
  allowOnly(c, q, 'a return type', OF_RESULTS);
  checkReturnType(c, returnType, span);
  const parameters = declared.map((parameter) => parameterOf(c, parameter));
  const precision = precisionOf(c, q, returnType, span);
  if (name === 'main' && (returnType !== VOID || parameters.length > 0)) c.error(span, "'main' must be 'void main()'");
  if (c.language.es && isBuiltinFunction(name)) {
    const builtins = availableOverloads(c, name, parameters);
    if (c.has('es300') ? builtins.length > 0 : exactMatch(builtins, parameters)) {
      c.error(span, `${c.language.name} does not let a shader redefine the built-in function '${name}'`);
    }
  }

  const overloads = c.functions[word.id];
  let fn = overloads?.find(parameters);
  if (!fn) {
    fn = { kind: 'function', name, parameters, returnType, span, precision, precise: false, definition: undefined };
    if (overloads) overloads.add(fn);
    else c.functions[word.id] = new OverloadSet(fn);
    c.unit.functions.push(fn);
  } else {
    const written = spellCall(name, parameters);
    const differs = ({ direction, isConstant }: Parameter, i: number): boolean =>
      direction !== parameters[i].direction || isConstant !== parameters[i].isConstant;
    if (fn.returnType !== returnType) c.fail(span, `'${written}' was declared to return '${spell(fn.returnType)}'`);
    if (fn.parameters.some(differs) || (c.language.es && fn.precision !== precision)) {
      c.fail(span, `'${written}' was declared with other qualifiers`);
    }
    if (defines && fn.definition) c.fail(span, `'${written}' is already defined`);
    if (!defines && !fn.definition && c.has('<es300')) c.error(span, `'${written}' is already declared`);
  }
  fn.precise ||= q.precise !== undefined;
  return fn;
}

/** Opens the scope that the parameters share with the body, and returns the list for the body's statements. */
export function beginFunction(
  c: Checker,
  fn: FunctionSymbol,
  declared: readonly ParameterDeclarator[],
  span: Span,
): Statement[] {
  c.scopes.enter();
  const parameters = declared.map((declarator, i) => {
    const { word, qualifiers: q, type, span } = declarator;
    const variable = new VariableSymbol(word?.text ?? '', type, 'function', span);
    variable.flags = flagsOf(c, q, type, precisionOf(c, q, type, span));
    variable.memory = fn.parameters[i].memory;
    if (q.const) variable.readOnlyAs = 'a constant';
    if (word) c.declare({ word, span }, variable);
    else if (!c.language.es) c.pedantic(span, 'this parameter has no name');
    return variable;
  });
  // Only GLSL ES 1.00 lets a local variable of the body shadow a parameter.
  if (c.has('<es300')) c.scopes.enter();
  c.function = fn;
  c.sawReturn = false;
  c.definition = fn.definition = { span, parameters, body: [], calls: [], callsAhead: false };
  return c.definition.body;
}

export function checkReturns(c: Checker, { name, returnType }: FunctionSymbol, span: Span): void {
  const isFirstError = !c.program.diagnostics.failed;
  if (returnType !== VOID && !c.sawReturn && isFirstError)
    c.pedantic(span, `'${name}' must return a value, but has no 'return'`);
}

export function endFunction(c: Checker): void {
  c.scopes.leave(0);
  c.function = undefined;
  c.definition = c.unit.startup;
}

export function returnStatement(c: Checker, value: Expr | undefined, span: Span): Statement {
  const { name, returnType } = c.function as FunctionSymbol;
  c.sawReturn = true;
  if (returnType === VOID ? value : !value) {
    c.fail(span, `'${name}' ${value ? 'returns no value' : `must return a value of type '${spell(returnType)}'`}`);
  }
  const converted = value && coerce(c, value, returnType);
  if (converted !== value && !c.has(RETURN_CONVERSIONS))
    c.pedantic(span, `converting the value that '${name}' returns ${c.language.explain(RETURN_CONVERSIONS)}`);
  return { kind: 'return', span, value: converted };
}
