/** Reads the files of one shader, has their directives carried out, and gives the parser its tokens with macros expanded. */
import { intTable } from '../../../ir/tables.js';
import type { Diagnostics } from '../../../source/diagnostics.js';
import { isUtf16, UTF16_HINT, UTF16_MESSAGE } from '../../../source/encoding.js';
import { NO_SPAN, type SourceFile, type Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import type { UnsupportedFeature } from '../language/extensions.js';
import { Language } from '../language/language.js';
import type { GlslOptions, GlslSource } from '../options.js';
import { type Conditional, continueConditional, openConditional } from './conditionals.js';
import { define, defineOption, predefineMacros, undefine } from './definitions.js';
import { Expander, type WordSource } from './expander.js';
import { include, renumber } from './files.js';
import { Lexer } from './lexer.js';
import {
  type ExtensionChange,
  extension,
  type KeptDirective,
  pragma,
  readVersion,
  refuseUnsupported,
} from './settings.js';
import { describe, END, NEWLINE, Tok, type Word, Words } from './words.js';

export interface Preprocessed {
  readonly language: Language;
  readonly words: Words;
  /** The last is `END`. */
  readonly tokens: readonly Word[];
  readonly spans: ArrayLike<Span>;
  readonly extensionChanges: readonly ExtensionChange[];
  readonly directives: readonly KeptDirective[];
  /** Where `#pragma STDGL invariant(all)` stands. */
  readonly invariantAll: Span | undefined;
}

interface OpenFile {
  readonly file: SourceFile;
  readonly lexer: Lexer;
  readonly conditionals: Conditional[];
}

/** Each reads the rest of its line. */
const DIRECTIVES = new Map<string, (p: Preprocessor, name: string) => void>(
  Object.entries({
    define,
    undef: undefine,
    if: openConditional,
    ifdef: openConditional,
    ifndef: openConditional,
    elif: continueConditional,
    else: continueConditional,
    endif: continueConditional,
    include,
    line: renumber,
    extension,
    pragma,
    error: (p: Preprocessor) => p.fatal(`#error ${p.lexer.restOfLine()}`),
    version: (p: Preprocessor) => p.fatal('#version must come before everything but comments'),
  }),
);

/** Few shaders have more tokens for their length. */
const CHARACTERS_PER_TOKEN = 4;

/** Mesa and ANGLE continue a comment in every version. glslang does so only in those that have line continuation. */
function continuesComments(language: Language): boolean {
  return language.api === 'opengl' || language.has('420 es300');
}

/** Drops a byte order mark, and the NULs at the end of a source that was saved from a C string. */
function trimmed(text: string): string {
  let end = text.length;
  for (let at = end - 1; at >= 0 && '\0\r\n'.includes(text[at]); at--) if (text[at] === '\0') end = at;
  return text.slice(text.startsWith('\uFEFF') ? 1 : 0, end);
}

export function preprocess(source: GlslSource, options: GlslOptions, diagnostics: Diagnostics): Preprocessed {
  return new Preprocessor(source, options, diagnostics).run();
}

export class Preprocessor implements WordSource {
  readonly words = new Words();
  readonly tokens: Word[];
  spans: Int32Array;
  /** How many of `tokens` and `spans` are filled. */
  count = 0;
  readonly expander: Expander;
  readonly language: Language;
  /** The file being read is the last. */
  readonly files: OpenFile[] = [];
  lexer!: Lexer;
  /** Of the directive at hand. */
  at: Span = NO_SPAN;
  readonly extensionChanges: ExtensionChange[] = [];
  readonly directives: KeptDirective[] = [];
  readonly unsupported = new Set<UnsupportedFeature>();
  invariantAll: Span | undefined = undefined;
  /** How many tokens have been searched for braces, and how many of those are open. */
  readonly braces = { counted: 0, open: 0 };
  readonly includedOnce = new Set<string>();
  includes = 0;
  private sourceSize = 0;
  private atLineStart = true;

  constructor(
    source: GlslSource,
    readonly options: GlslOptions,
    readonly diagnostics: Diagnostics,
  ) {
    this.expander = new Expander(this, this.words, diagnostics);
    this.open(source);
    this.spans = intTable(Math.min(1 + Math.floor(source.text.length / CHARACTERS_PER_TOKEN), LIMITS.tokens));
    this.tokens = new Array(this.spans.length);
    this.language = new Language(readVersion(this), options.stage, options.dialect, options.apiChoice);
    this.lexer.continuesComments = continuesComments(this.language);
    predefineMacros(this);
    for (const [name, value] of Object.entries(options.defines ?? {})) defineOption(this, name, value);
  }

  get span(): Span {
    return this.lexer.span;
  }

  get current(): OpenFile {
    return this.files[this.files.length - 1];
  }

  run(): Preprocessed {
    const { expander, tokens, language, words, extensionChanges, directives } = this;
    for (let word: Word | undefined; word !== END; ) {
      word = expander.next();
      if (this.count === tokens.length) this.makeRoom();
      this.spans[this.count] = expander.span;
      tokens[this.count++] = word.standsFor ?? word;
    }
    const { spans, count, invariantAll } = this;
    tokens.length = count;
    if (count > 1) spans[count - 1] = spans[count - 2];
    this.diagnostics.throwIfFailed();
    refuseUnsupported(this);
    return { language, words, tokens, spans, extensionChanges, directives, invariantAll };
  }

  /** A store that may have to grow its array is several times as slow as one that never does. */
  private makeRoom(): void {
    const { spans, count } = this;
    if (count >= LIMITS.tokens) {
      this.diagnostics.fatal(this.expander.span, `the shader is longer than the limit of ${LIMITS.tokens} tokens`);
    }
    this.tokens.length = Math.min(count * 2, LIMITS.tokens);
    this.spans = intTable(this.tokens.length);
    this.spans.set(spans);
  }

  nextWord(): Word {
    for (;;) {
      const word = this.lexer.next();
      if (word === NEWLINE) this.atLineStart = true;
      else if (word === END) {
        if (!this.close()) return END;
      } else if (this.atLineStart && word.kind === Tok.hash) this.directive();
      else {
        this.atLineStart = false;
        return word;
      }
    }
  }

  private directive(): void {
    this.at = this.lexer.span;
    const name = this.lexer.next();
    const carryOut = DIRECTIVES.get(name.text);
    if (carryOut) carryOut(this, name.text);
    else if (name !== NEWLINE) {
      this.error(`there is no directive '#${name.text}'`);
      this.lexer.skipLine();
    }
  }

  open({ name, text }: GlslSource): void {
    this.sourceSize += text.length;
    const tooLarge = this.sourceSize > LIMITS.sourceSize;
    const file = this.read(name, tooLarge ? '' : trimmed(text));
    if (isUtf16(text)) this.diagnostics.fatal(file.base, UTF16_MESSAGE, UTF16_HINT);
    if (tooLarge) this.fatal(`the source is larger than the limit of ${LIMITS.sourceSize} characters`);
    if (this.files.length > 0) this.lexer.continuesComments = continuesComments(this.language);
    this.files.push({ file, lexer: this.lexer, conditionals: [] });
  }

  /** Turns the lexer to a new text. */
  read(name: string, text: string): SourceFile {
    const file = this.diagnostics.sources.add(name, text);
    this.lexer = new Lexer(text, file.base, this.words, this.diagnostics);
    return file;
  }

  /** Goes back to the including file; false if there is none. */
  private close(): boolean {
    const unclosed = this.current.conditionals.at(-1);
    if (unclosed) this.diagnostics.fatal(unclosed.span, 'this conditional has no #endif');
    if (this.files.length === 1) return false;
    this.files.pop();
    this.lexer = this.current.lexer;
    this.atLineStart = true;
    return true;
  }

  /** The words up to the line's end, which is read too. */
  readLine(): Word[] {
    const line: Word[] = [];
    for (let word = this.lexer.next(); word.kind > Tok.newline; word = this.lexer.next()) line.push(word);
    return line;
  }

  /** Reads the end of a directive. Desktop drivers let words there pass, and shaders have come to hold them. */
  endLine(): void {
    const [extra] = this.readLine();
    if (!extra) return;
    const message = `unexpected ${describe(extra)} at the end of the directive`;
    if (this.language.es) this.error(message);
    else this.diagnostics.warn(this.at, message);
  }

  fatal(message: string, hint?: string): never {
    return this.diagnostics.fatal(this.at, message, hint);
  }

  error(message: string, hint?: string): void {
    this.diagnostics.error(this.at, message, hint);
  }
}
