/** The parser's position in the tokens, the scopes of the function being read, and the recovery from errors. */
import type { Diagnostics } from '../../../source/diagnostics.js';
import type { Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import { ABANDONED } from '../../shared/abandoned.js';
import { hintAtToken } from './habits.js';
import type { Tokens } from './lexer.js';
import type { Local, Name } from './syntax.js';
import { describe, END, Tok, type Word } from './words.js';

export class Parser {
  position = 0;
  word: Word;
  /** The index of the module-scope declaration being read, with the names that it mentions and binds. */
  global = 0;
  mentions: Name[] = [];
  locals: Local[] = [];
  /** For each binding in scope, its word and the binding that it hides. */
  private readonly bound: Word[] = [];
  private readonly hidden: number[] = [];
  /** The index of the first local that the innermost scope may have declared. */
  private firstInScope = 0;
  private depth = 0;
  private readonly tokens: readonly Word[];
  private readonly spans: readonly Span[];

  constructor(
    input: Tokens,
    readonly diagnostics: Diagnostics,
  ) {
    this.tokens = input.tokens;
    this.spans = input.spans;
    this.word = input.tokens[0];
  }

  get span(): Span {
    return this.spans[this.position];
  }

  at(kind: Tok): boolean {
    return this.word.kind === kind;
  }

  atKeyword(text: string): boolean {
    return this.word.kind === Tok.keyword && this.word.text === text;
  }

  peek(distance: number): Word {
    return this.tokens[this.position + distance] ?? END;
  }

  advance(): Word {
    const { word } = this;
    if (word !== END) this.word = this.tokens[++this.position];
    return word;
  }

  accept(kind: Tok): boolean {
    if (this.word.kind !== kind) return false;
    this.word = this.tokens[++this.position];
    return true;
  }

  acceptKeyword(text: string): boolean {
    return this.atKeyword(text) && this.accept(Tok.keyword);
  }

  expect(kind: Tok, what: string, hint?: string): void {
    if (!this.accept(kind)) this.unexpected(what, hint);
  }

  /** A missing `;` is reported where it belongs, which may be lines before the next token. */
  endStatement(): void {
    if (this.accept(Tok.semicolon)) return;
    if (this.at(Tok.invalid) || hintAtToken(this.word, this.peek(1))) this.unexpected("';'");
    const end = this.spans[this.position - 1] + this.peek(-1).text.length;
    this.fail(end, `expected ';', found ${describe(this.word)}`);
  }

  /** Reads a name that is being declared, or the name of a member. */
  name(): Name {
    const name: Name = { word: this.word, span: this.span };
    this.expect(Tok.identifier, 'a name');
    if (name.word.text.startsWith('__')) this.diagnostics.error(name.span, 'a name cannot start with two underscores');
    return name;
  }

  /** Reads a word whose meaning comes from its place, as an attribute's name does. It may be a keyword. */
  contextualName(what: string): Name {
    if (this.word.kind < Tok.keyword) this.unexpected(what);
    const { span } = this;
    return { word: this.advance(), span };
  }

  fail(span: Span, message: string, hint?: string): never {
    this.diagnostics.error(span, message, hint);
    throw ABANDONED;
  }

  unexpected(expected: string, hint?: string): never {
    const { word, span } = this;
    const habit = hintAtToken(word, this.peek(1));
    if (word.kind === Tok.invalid) this.fail(span, `the character ${describe(word)} has no place in WGSL`, habit);
    if (word.kind === Tok.reserved) this.fail(span, `'${word.text}' is a reserved word`, habit);
    return this.fail(span, `expected ${expected}, found ${describe(word)}`, hint ?? habit);
  }

  /** Counts one level of nesting against the limit. Each call must be paired with `ascend`. */
  descend(): void {
    if (++this.depth > LIMITS.nesting)
      this.diagnostics.fatal(this.span, `this is nested deeper than the limit of ${LIMITS.nesting}`);
  }

  ascend(levels = 1): void {
    this.depth -= levels;
  }

  /** Opens a scope, and returns what `closeScope` needs to restore the outer one. */
  openScope(): number {
    const outer = this.firstInScope;
    this.firstInScope = this.locals.length;
    return outer;
  }

  closeScope(outer: number): void {
    this.unbindFrom(this.firstInScope);
    this.firstInScope = outer;
  }

  private unbindFrom(first: number): void {
    const { bound, hidden } = this;
    while (bound.length > 0 && bound[bound.length - 1].local >= first) {
      bound[bound.length - 1].local = hidden[hidden.length - 1];
      bound.pop();
      hidden.pop();
    }
  }

  /** Binds a name in the innermost scope, and returns its index among the function's locals. */
  bind({ word, span }: Name): number {
    this.bound.push(word);
    this.hidden.push(word.local);
    word.local = this.locals.push({ word, span, isDuplicate: word.local >= this.firstInScope }) - 1;
    return word.local;
  }

  /** Runs `parse`. If it is abandoned, skips the statement or declaration that started here. */
  attempt<R>(parse: (p: Parser) => R): R | undefined {
    const { position, depth, firstInScope } = this;
    const bindings = this.locals.length;
    try {
      return parse(this);
    } catch (thrown) {
      if (thrown !== ABANDONED) throw thrown;
      if (this.word === END) this.diagnostics.throwIfFailed();
      const failedAt = this.position;
      this.unbindFrom(bindings);
      Object.assign(this, { position, depth, firstInScope, word: this.tokens[position] });
      this.skipPast(failedAt);
      return undefined;
    }
  }

  /** Skips to the end of the construct that starts here, or to a keyword that surely starts another. */
  private skipPast(failedAt: number): void {
    const start = this.position;
    let braces = 0;
    const isFor = this.word.text === 'for';
    const goesOnWith = this.word.text === 'do' ? 'while' : 'else';
    while (this.word !== END) {
      const isInside = this.position > start;
      if (braces === 0 && isInside && this.at(Tok.rightBrace)) return;
      if (braces === 0 && isInside && !isFor && this.position >= failedAt && this.startsDeclaration()) return;
      const { kind } = this.advance();
      if (kind === Tok.leftBrace) braces++;
      else if (kind === Tok.rightBrace) braces = Math.max(0, braces - 1);
      const ends = kind === Tok.rightBrace || (kind === Tok.semicolon && !isFor);
      if (ends && braces === 0 && this.position >= failedAt && !this.atKeyword(goesOnWith)) return;
    }
  }

  private startsDeclaration(): boolean {
    return /^(let|var|const|fn|struct)$/.test(this.word.text) && this.peek(1).kind === Tok.identifier;
  }
}
