/** Reads printed text back as far as the minifier needs: tokens, in statements, in braces. Both languages fit. */
import { NO_SPAN, type Span } from '../../../source/files.js';

export interface Token {
  text: string;
  /** Of the innermost mark around it. */
  readonly span: Span;
  /** What a name that may be changed was printed as. */
  readonly original: string | undefined;
}

/** A statement with its semicolon, a directive, or the head of something in braces. `else` starts a clause of its own. */
export interface Clause {
  head: Token[];
  body?: Clause[];
  /** The body is written without its braces. */
  bare?: boolean;
}

/** The printers put spaces around operators, so these cannot be two that touch. `>>` may close two templates, to no harm. */
const TOKENS = /«(\d+):|#.*\n|\d[\d.]*(?:e[-+]?\d+)?\w?|[$\w]+|->|\+\+|--|&&|\|\||(?:<<|>>|[-+*/%&|^<>=!])=?|\S/g;

export function token(text: string, span: Span = NO_SPAN): Token {
  return { text, span, original: text[0] === '$' ? text.slice(1, text.lastIndexOf('$')) : undefined };
}

export function outline(printed: string): Clause[] {
  const spans = [NO_SPAN];
  const bodies: Clause[][] = [[]];
  let head: Token[] = [];
  let depth = 0;
  const end = (body?: Clause[]): void => {
    if (head.length > 0) bodies[bodies.length - 1].push({ head, body });
    head = [];
  };
  for (const [text, span] of printed.matchAll(TOKENS)) {
    if (span) spans.push(Number(span));
    else if (text === '»') spans.pop();
    else if (text === '{') {
      const body: Clause[] = [];
      end(body);
      bodies.push(body);
    } else if (text === '}') {
      end();
      bodies.pop();
    } else {
      head.push(token(text, spans[spans.length - 1]));
      depth += nesting(text);
      if ((text === ';' && depth === 0) || text[0] === '#') end();
    }
  }
  return bodies[0];
}

/** 1 for what opens a bracket, and -1 for what closes one. */
export function nesting(text: string): number {
  return text === '(' || text === '[' ? 1 : text === ')' || text === ']' ? -1 : 0;
}

/** Visits each clause, before those in it. */
export function eachClause(clauses: readonly Clause[], visit: (clause: Clause) => void): void {
  for (const clause of clauses) {
    visit(clause);
    if (clause.body) eachClause(clause.body, visit);
  }
}

export function textOf(tokens: readonly Token[]): string {
  return tokens.map(({ text }) => text).join(' ');
}
