/** Conditional compilation: `#if`, `#ifdef`, `#ifndef`, `#elif`, `#else` and `#endif`. */
import { describe, NEWLINE } from '../language/words.js';
import { readMacroName } from './definitions.js';
import { ExpressionReader } from './integer-expressions.js';
import type { Preprocessor } from './preprocessor.js';

function readCondition(p: Preprocessor): boolean {
  const reader = new ExpressionReader(p, true);
  const value = reader.expression();
  if (reader.next !== NEWLINE) p.fatal(`unexpected ${describe(reader.next)} in the condition`);
  return value !== 0n;
}

function readIsDefined(p: Preprocessor): boolean {
  const { macro } = readMacroName(p);
  p.endLine();
  return macro !== undefined;
}

export function openConditional(p: Preprocessor, directive: string): void {
  const taken = directive === 'if' ? readCondition(p) : readIsDefined(p) === (directive === 'ifdef');
  p.current.conditionals.push({ span: p.at, taken, sawElse: false });
  if (!taken) skipGroups(p);
}

export function continueConditional(p: Preprocessor, directive: string): void {
  if (!nextGroup(p, directive)) skipGroups(p);
}

/** Handles `#elif`, `#else` or `#endif`, and returns whether the lines after it are active. */
function nextGroup(p: Preprocessor, directive: string): boolean {
  const { conditionals } = p.current;
  const conditional = conditionals.at(-1) ?? p.fatal(`#${directive} has no #if`);
  if (directive === 'endif') {
    p.endLine();
    conditionals.pop();
    return true;
  }
  if (conditional.sawElse) p.fatal(`#${directive} cannot follow #else`);
  conditional.sawElse = directive === 'else';
  let isActive = !conditional.taken;
  if (conditional.sawElse) p.endLine();
  else if (isActive) isActive = readCondition(p);
  else p.readLine();
  conditional.taken ||= isActive;
  return isActive;
}

/** Skips to the next active group, or past the `#endif`. */
function skipGroups(p: Preprocessor): void {
  const { lexer } = p;
  for (let depth = 0; lexer.skipToDirective(); ) {
    p.at = lexer.span;
    const name = lexer.next();
    const { text } = name;
    if (depth === 0 && (text === 'elif' || text === 'else' || text === 'endif')) {
      if (nextGroup(p, text)) return;
      continue;
    }
    if (text === 'if' || text === 'ifdef' || text === 'ifndef') depth++;
    else if (text === 'endif') depth--;
    if (name !== NEWLINE) lexer.skipLine();
  }
}
