/** Checks the declaration of a function. */
import { NONE } from '../../../ir/nodes.js';
import { ABANDONED } from '../../shared/abandoned.js';
import type { Field, Func } from '../parse/syntax.js';
import type { ValueSymbol } from '../tree/expressions.js';
import type { FunctionSymbol, Uses } from '../tree/program.js';
import { isConstructible } from '../types/queries.js';
import { Trait, type Type, VOID } from '../types/types.js';
import { filtersOf, type Place, readAttributes } from './attributes.js';
import { type Checker, FAILED, FunctionState } from './checker.js';
import { quoted } from './conversions.js';
import { checkInterface, type StageAttributes, stageAttributes, stageOf } from './entry-points.js';
import { ioAttributes } from './io-attributes.js';
import { block } from './statements.js';
import { checkType } from './types.js';

function parameter(c: Checker, field: Field, index: number, place: Place): ValueSymbol {
  const type = checkType(c, field.type);
  if (isConstructible(type)) c.checkValueSize(type, field.span);
  else if (type.kind !== 'pointer' && !(type.traits & Trait.handle))
    c.fail(field.type.span, `a parameter cannot be ${quoted(type)}`, 'pass a pointer to it');
  const io = ioAttributes(c, readAttributes(c, field.attributes, place), type);
  return {
    kind: 'parameter',
    name: field.word.text,
    span: field.span,
    type,
    index,
    initializer: undefined,
    root: undefined,
    io,
  };
}

function resultType(c: Checker, { result }: Func): Type {
  if (!result) return VOID;
  const type = checkType(c, result);
  if (!isConstructible(type)) c.fail(result.span, `a function cannot return ${quoted(type)}`);
  c.checkValueSize(type, result.span);
  return type;
}

export interface CheckedFunction {
  readonly symbol: FunctionSymbol;
  readonly entry: StageAttributes | undefined;
}

/** The body is checked even if the header has an error. `uses` is what the declaration names. */
export function checkFunction(c: Checker, syntax: Func, uses: Uses): CheckedFunction {
  const { word, span } = syntax;
  const attributes = c.attempt(() => readAttributes(c, syntax.attributes, 'a function'), undefined);
  const place: Place =
    !attributes || stageOf(attributes)
      ? "an entry point's parameter or result"
      : 'the parameter or result of a function that is no entry point';
  const state = new FunctionState(word.text, syntax.locals);
  const parameters: ValueSymbol[] = [];
  syntax.parameters.forEach((field, index) => {
    if (syntax.locals[index].isDuplicate) c.error(field.span, `there is already a parameter '${field.word.text}'`);
    const symbol = c.attempt(() => parameter(c, field, index, place), undefined);
    state.meanings.push(symbol ?? FAILED);
    if (!symbol) return;
    parameters.push(symbol);
    state.locals.push(symbol);
  });
  const result = c.attempt(resultType, syntax);
  state.result = result;
  c.function = state;
  const body = block(c, syntax.body);
  c.function = undefined;
  if (!attributes || !result || parameters.length < syntax.parameters.length) throw ABANDONED;
  const mustUse = attributes.get('must_use');
  if (mustUse && result === VOID) c.fail(mustUse.span, "'@must_use' needs a function that returns a value");
  const symbol: FunctionSymbol = {
    kind: 'function',
    name: word.text,
    span,
    index: c.program.functions.length,
    parameters,
    result,
    mustUse: mustUse !== undefined,
    resultIo: ioAttributes(c, readAttributes(c, syntax.resultAttributes, place), result),
    filters: attributes.has('diagnostic') ? filtersOf(c, syntax.attributes) : NONE,
    body,
    end: syntax.body.end,
    locals: state.locals,
    uses,
    samplings: state.samplings,
    stageBuiltins: state.stageBuiltins,
  };
  const entry = stageAttributes(c, attributes);
  if (entry) {
    checkInterface(c, symbol, entry.stage, syntax.result?.span ?? span);
    c.entryFunctions.add(symbol);
  }
  c.program.functions.push(symbol);
  c.restrictions.push(state.restrictions);
  return { symbol, entry };
}
