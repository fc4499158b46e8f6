/** The top of the syntax tree: what stands at module scope. */
import { NO_SPAN, type Span } from '../../source/files.js';
import { type Expression, word, wordOr } from './expression.js';
import type { Declaration, Statement } from './statements.js';

/** A module, in sections. Readable code has an empty line between those that are not empty. */
export type SyntaxTree = readonly Item[][];

/** Gives each item a section of its own. */
export function sections(items: readonly Item[]): Item[][] {
  return items.map((item) => [item]);
}

export type Item = Declaration | Directive | Struct | FunctionDefinition;

/** A statement about the whole module, such as `enable f16;`, or a line for the preprocessor. */
export interface Directive {
  readonly kind: 'directive' | 'preprocessor';
  readonly span: Span;
  readonly words: readonly Expression[];
}

export function directive(words: readonly (Expression | string)[]): Directive {
  return { kind: 'directive', span: NO_SPAN, words: words.map(wordOr) };
}

export function preprocessorLine(text: string): Directive {
  return { kind: 'preprocessor', span: NO_SPAN, words: [word(text)] };
}

/** A struct or an interface block. */
export interface Struct {
  readonly kind: 'struct';
  readonly span: Span;
  /** What stands before the name, the keyword included. */
  readonly qualifiers: readonly Expression[];
  readonly name: Expression;
  readonly members: Declaration[];
  /** The variable that is declared after the closing brace. */
  readonly instance?: Expression;
}

export function struct(name: Expression, members: Declaration[]): Struct {
  return { kind: 'struct', span: NO_SPAN, qualifiers: [word('struct')], name, members };
}

export interface QualifiedType {
  readonly qualifiers: readonly Expression[];
  readonly type: Expression;
}

export interface FunctionDefinition {
  readonly kind: 'function';
  readonly span: Span;
  readonly name: Expression;
  readonly parameters: readonly Declaration[];
  readonly result: QualifiedType | undefined;
  readonly body: Statement[];
  /** The attributes of an entry point. */
  readonly attributes?: readonly Expression[];
  /** Whether readable code has the body, a single `return`, on the line of the head. */
  readonly isOneLine?: boolean;
}
