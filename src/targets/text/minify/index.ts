/** Makes printed text as short as it can be. It keeps the marks of `style.ts`, so that a source map can follow. */
import { NO_SPAN } from '../../../source/files.js';
import { shortenNumbers } from './numbers.js';
import { type Clause, eachClause, outline, type Token, token } from './outline.js';
import { shortenNames } from './short-names.js';

/** What the minifier needs to know of a language. */
export interface Syntax {
  readonly isReserved: (word: string) => boolean;
  /** Says the same in fewer tokens. It runs before names are shortened, and `tidy` after. */
  readonly shorten: (clauses: Clause[]) => Clause[];
  readonly tidy?: (clauses: Clause[]) => Clause[];
}

export function minify(printed: string, { isReserved, shorten, tidy }: Syntax): string {
  const clauses = shorten(outline(printed));
  eachClause(clauses, (clause) => {
    clause.head = shortenNumbers(clause.head);
  });
  shortenNames(clauses, isReserved);
  return write(flatten(tidy?.(clauses) ?? clauses, []));
}

function flatten(clauses: readonly Clause[], tokens: Token[]): Token[] {
  for (const { head, body, bare } of clauses) {
    for (const token of head) tokens.push(token);
    if (!body) continue;
    if (!bare) tokens.push(token('{', head[0].span));
    flatten(body, tokens);
    if (!bare) tokens.push(token('}', head[0].span));
  }
  return tokens;
}

/** The end of one token and the start of the next that would read as one. */
const FUSED = /^(\w\w|\+\+|--|&&|>=|\/\*|->)$/;

function write(tokens: readonly Token[]): string {
  let text = '';
  let last = '';
  for (const { text: next, span, original } of tokens) {
    if (FUSED.test(last + next[0])) text += ' ';
    text += span === NO_SPAN ? next : `«${span}${original ? `=${original}` : ''}:${next}»`;
    last = next[next.length - 1];
  }
  return text;
}
