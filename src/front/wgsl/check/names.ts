/** Finds what a name stands for, and reports names that are unknown or of the wrong kind. */
import { ABANDONED } from '../../shared/abandoned.js';
import { builtinFunctionNames } from '../builtins/index.js';
import { type Expression, Form } from '../parse/syntax.js';
import { type Checker, FAILED, type FunctionState, type Meaning } from './checker.js';
import { didYouMean, hintAtChoices, hintAtForeignName } from './hints.js';
import { predeclared, predeclaredNames } from './predeclared.js';

/** The meaning of a name or a callee. `choices` are the names that could stand here, if they are few. */
export function resolve(c: Checker, name: Expression, choices?: readonly string[]): Meaning {
  const meaning = c.function && name.local >= 0 ? resolveLocal(c, c.function, name) : resolveGlobal(c, name, choices);
  if (meaning === FAILED) throw ABANDONED;
  if (name.template.length > 0 && meaning.kind !== 'generator' && meaning.kind !== 'builtin')
    c.fail(name.span, `'${name.word.text}' takes no template list`);
  return meaning;
}

/** A `continue` may skip a declaration of the loop's body, and the `continuing` block then cannot use it. */
function resolveLocal(c: Checker, state: FunctionState, { local, word, span }: Expression): Meaning {
  const declared = state.declarations[local].span;
  for (let around = state.enclosing; around; around = around.outer) {
    if (around.kind === 'continuing' && declared > around.firstContinue && declared < around.span) {
      const message = `this 'continue' skips the declaration of '${word.text}', which the 'continuing' block uses`;
      c.error(around.firstContinue, message, `declare '${word.text}' before it`);
    }
  }
  return state.meanings[local] ?? c.fail(span, `'${word.text}' is not declared`);
}

function resolveGlobal(c: Checker, name: Expression, choices: readonly string[] | undefined): Meaning {
  const { id, text } = name.word;
  const known = c.globals[id];
  if (known) return known;
  const meaning = predeclared(text);
  c.globals[id] = meaning ?? FAILED;
  return meaning ?? c.fail(name.span, `'${text}' is not declared`, hintAtUndeclared(c, name, choices));
}

/** A module with more names than this was written by a program, and comparing them all would take seconds. */
const MOST_NAMES_COMPARED = 2000;

function hintAtUndeclared(c: Checker, { word, span }: Expression, choices?: readonly string[]): string | undefined {
  const foreign = hintAtForeignName(word.text);
  if (foreign || choices) return foreign ?? hintAtChoices(word.text, choices ?? []);
  const locals = c.function?.declarations ?? [];
  const namesake =
    locals.findLast((local) => local.word === word && local.span < span) ?? locals.find((local) => local.word === word);
  if (namesake) {
    const { line } = c.diagnostics.sources.locate(namesake.span);
    return `its declaration on line ${line} ${namesake.span < span ? 'is not in scope here' : 'comes later'}`;
  }
  const names = locals.filter((local) => local.span < span).map((local) => local.word.text);
  for (const { declaration } of c.module.globals)
    if (declaration.kind !== 'const_assert') names.push(declaration.word.text);
  // Any two names of one or two letters are near each other.
  if (word.text.length < 3 || names.length > MOST_NAMES_COMPARED) return undefined;
  return didYouMean(word.text, [...names, ...predeclaredNames().keys(), ...builtinFunctionNames()]);
}

const DESCRIPTIONS: Record<Meaning['kind'], string> = {
  variable: 'a variable',
  let: "a 'let' value",
  parameter: 'a parameter',
  override: 'an override',
  constant: 'a constant',
  function: 'a function',
  builtin: 'a built-in function',
  type: 'a type',
  generator: 'a type',
  'address space': 'an address space',
  'access mode': 'an access mode',
  'texel format': 'a texel format',
  failed: 'unknown',
};

/** Reports a name that stands for the wrong kind of thing. */
export function misused(c: Checker, { word, span }: Expression, meaning: Meaning, wanted: string): never {
  const hides = (predeclared(word.text) ?? meaning) !== meaning;
  const hint = hides ? `this module's declaration of '${word.text}' hides the predeclared one` : undefined;
  return c.fail(span, `'${word.text}' is ${DESCRIPTIONS[meaning.kind]}, not ${wanted}`, hint);
}

/** Reads an address space, an access mode or a texel format, and returns its name. */
export function enumerant<T extends string>(
  c: Checker,
  syntax: Expression,
  kind: 'address space' | 'access mode' | 'texel format',
  choices?: readonly T[],
): T {
  if (syntax.form !== Form.name) c.fail(syntax.span, `expected ${DESCRIPTIONS[kind]}`);
  const meaning = resolve(c, syntax, choices);
  if (meaning.kind !== kind) return misused(c, syntax, meaning, DESCRIPTIONS[kind]);
  // Types keep the result and are shared, so it should not be a slice of the source, which is slower to compare.
  return choices?.find((one) => one === syntax.word.text) ?? (syntax.word.text as T);
}
