/** The parser's position in the tokens, and its recovery from errors. */

import { type Type, VOID } from '../../../ir/types.js';
import type { Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import { ABANDONED } from '../../shared/abandoned.js';
import type { Checker, Name } from '../check/checker.js';
import { extensionNames } from '../language/extensions.js';
import { describe, END, Tok, type Word } from '../language/words.js';
import type { Preprocessed } from '../preprocess/preprocessor.js';
import type { Expr } from '../tree/tree.js';

export class Parser {
  position = 0;
  word: Word;
  /** How many loops, and how many loops or switches, enclose the current statement. */
  loops = 0;
  breakables = 0;
  /** Caches the value of each numeric literal, by word id. */
  readonly literals: (Expr | undefined)[];
  depth = 0;
  private readonly tokens: readonly Word[];
  private readonly spans: ArrayLike<Span>;
  private appliedChanges = 0;

  constructor(
    private readonly input: Preprocessed,
    readonly c: Checker,
  ) {
    this.tokens = input.tokens;
    this.spans = input.spans;
    this.word = input.tokens[0];
    this.literals = new Array<Expr | undefined>(input.words.all.length).fill(undefined);
    this.classifyKeywords();
  }

  get span(): Span {
    return this.spans[this.position];
  }

  /** The type that the current keyword names. */
  get builtinType(): Type {
    return this.c.keywords[this.word.id]?.type as Type;
  }

  /** Whether the current word is the name of a type that parameters follow. */
  get atTemplate(): boolean {
    return this.word.kind === Tok.type && this.word.text === 'coopmat';
  }

  /** Reads the name of a type, which is one word but for `unsigned int`. */
  skipTypeName(): void {
    if (this.advance().text === 'unsigned') this.expectText('int');
  }

  at(kind: Tok): boolean {
    return this.word.kind === kind;
  }

  peek(distance: number): Word {
    return this.tokens[this.position + distance] ?? END;
  }

  advance(): Word {
    const word = this.word;
    if (word !== END) this.word = this.tokens[++this.position];
    return word;
  }

  accept(kind: Tok): boolean {
    if (this.word.kind !== kind) return false;
    this.word = this.tokens[++this.position];
    return true;
  }

  expect(kind: Tok, what: string): void {
    if (!this.accept(kind)) this.unexpected(what);
  }

  /** A `;` that is missing at the end of a line is reported there, and not at the next token, which may be far below. */
  expectSemicolon(): void {
    if (this.accept(Tok.semicolon)) return;
    const end = this.at(Tok.invalid) || this.at(Tok.reserved) ? undefined : this.endOfPreviousLine();
    if (end === undefined) this.unexpected("';'");
    this.c.fail(end, `expected ';', found ${describe(this.word)}`);
  }

  /** Where the previous token ends, if it is the last of its line. This is slow, and meant for errors. */
  endOfPreviousLine(): Span | undefined {
    const { sources } = this.c.program.diagnostics;
    const span = this.spans[this.position - 1];
    const [previous, current] = [sources.locate(span), sources.locate(this.span)];
    if (this.word !== END && previous.line === current.line && previous.file === current.file) return undefined;
    // A token from a macro has the span of the macro's name, so the line tells where the code ends.
    return span + previous.lineText.slice(previous.column - 1).replace(/\s*\/[/*].*/, '').length;
  }

  /**
   * At the end of the author's tokens, goes on to those that tepui has added, such as Shadertoy's `main`. After an error
   * it does not, since they could only repeat that error.
   */
  enterEpilogue(): boolean {
    if (this.position === this.tokens.length - 1 || this.c.program.diagnostics.failed) return false;
    this.word = this.tokens[++this.position];
    return true;
  }

  expectText(text: string): void {
    if (this.word.text !== text) this.unexpected(`'${text}'`);
    this.advance();
  }

  name(): Name {
    const name: Name = { word: this.word, span: this.span };
    this.expect(Tok.identifier, 'a name');
    return name;
  }

  unexpected(expected: string): never {
    const { word, span, c } = this;
    if (word.text === 'subroutine')
      c.program.diagnostics.fatal(span, "'subroutine' needs subroutines, which tepui does not support");
    if (word.kind === Tok.invalid) c.fail(span, `the character ${describe(word)} has no place in GLSL`);
    if (word.kind !== Tok.reserved) c.fail(span, `expected ${expected}, found ${describe(word)}`);
    const closed = c.keywords[word.id]?.gates.find((gate) => !c.has(gate));
    const reason = closed ? `: as a keyword it ${c.language.explain(closed)}` : '';
    return c.fail(span, `'${word.text}' is a reserved word${reason}`);
  }

  /** Counts one level of nesting against the limit. Each call must be paired with `ascend`. */
  descend(): void {
    if (++this.depth > LIMITS.nesting) {
      this.c.program.diagnostics.fatal(this.span, `this is nested deeper than the limit of ${LIMITS.nesting}`);
    }
  }

  ascend(levels = 1): void {
    this.depth -= levels;
  }

  /** Applies the `#extension` directives that precede the current token. */
  applyExtensions(): void {
    const changes = this.input.extensionChanges;
    const { language } = this.c;
    const first = this.appliedChanges;
    while (this.appliedChanges < changes.length && changes[this.appliedChanges].position <= this.position) {
      const { name, on } = changes[this.appliedChanges++];
      for (const one of name === 'all' ? extensionNames() : [name])
        language.setExtension(one, on && language.supports(one));
    }
    if (this.appliedChanges > first) this.classifyKeywords();
  }

  private classifyKeywords(): void {
    const { c } = this;
    for (const word of this.input.words.all) {
      const keyword = c.keywords[word.id];
      if (!keyword) continue;
      const { kind, gates, reserved } = keyword;
      word.kind = c.language.hasAll(gates) ? kind : reserved && c.has(reserved) ? Tok.reserved : Tok.identifier;
    }
  }

  /** Skips the `void` of `f(void)`. */
  skipVoid(): void {
    if (this.at(Tok.type) && this.builtinType === VOID && this.peek(1).kind === Tok.rightParen) this.advance();
  }

  /** Runs `parse`. If it throws `ABANDONED`, restores the parser's state and calls `skip` to resynchronize. */
  attempt<A, R>(
    parse: (p: Parser, argument: A) => R,
    argument: A,
    skip: (p: Parser, start: number) => void,
  ): R | undefined {
    const { position, depth, loops, breakables } = this;
    const scope = this.c.scopes.depth;
    try {
      return parse(this, argument);
    } catch (thrown) {
      if (thrown !== ABANDONED) throw thrown;
      if (this.word === END) this.c.program.diagnostics.throwIfFailed();
      const failedAt = this.position;
      Object.assign(this, { position, depth, loops, breakables });
      this.word = this.tokens[position];
      this.c.scopes.leave(scope);
      this.c.writeonlyReads.clear();
      skip(this, failedAt);
      return undefined;
    }
  }
}

/** Skips a token. If the next one looks like a name being declared, errors about that name are suppressed. */
function skipWord(p: Parser): Word {
  const word = p.advance();
  const declares =
    word.kind >= Tok.identifier ||
    word.kind === Tok.comma ||
    word.kind === Tok.rightBrace ||
    word.kind === Tok.rightBracket;
  if (declares && p.at(Tok.identifier)) p.c.poisoned.add(p.word);
  return word;
}

/** Skips the statement or declaration that starts here and went wrong at `failedAt`. */
export function skipStatement(p: Parser, failedAt: number): void {
  const start = p.position;
  let braces = 0;
  let isBody = false;
  while (p.word !== END && !(braces === 0 && p.at(Tok.rightBrace) && p.position > start)) {
    const { kind } = skipWord(p);
    if (braces === 0 && kind === Tok.rightParen) isBody = p.at(Tok.leftBrace);
    if (kind === Tok.leftBrace) braces++;
    else if (kind === Tok.rightBrace) braces = Math.max(0, braces - 1);
    const ends = kind === Tok.semicolon || (kind === Tok.rightBrace && (isBody || p.position === start + 1));
    if (ends && braces === 0 && p.position >= failedAt && !p.at(Tok.else)) return;
  }
}

/** Skips the parenthesized head of a control statement, which starts here. */
export function skipParentheses(p: Parser): void {
  for (let depth = 0; p.word !== END && !p.at(Tok.leftBrace) && !p.at(Tok.rightBrace); ) {
    const { kind } = skipWord(p);
    if (kind === Tok.leftParen) depth++;
    else if (kind === Tok.rightParen && --depth <= 0) return;
  }
}
