/** The state of preprocessing one shader: its open files and its output. Directive handlers take it as an argument. */
import type { Diagnostics } from '../../../source/diagnostics.js';
import { isUtf16, UTF16_HINT, UTF16_MESSAGE } from '../../../source/encoding.js';
import { NO_SPAN, type SourceFile, type Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import type { UnsupportedFeature } from '../language/extensions.js';
import { existsInVulkan, Language, parseVersion, type Version } from '../language/language.js';
import type { GlslOptions, GlslSource } from '../language/options.js';
import { describe, END, NEWLINE, Tok, type Word, Words } from '../language/words.js';
import { Expander, type WordSource } from './expander.js';
import { Lexer } from './lexer.js';
import { readPassage, SharedPassages } from './passages.js';
import { spliceLines } from './spliced-text.js';
import { TokenList } from './token-list.js';

/** A directive that preprocessed text has to keep. */
export interface KeptDirective {
  /** The index of the token that follows it. */
  readonly position: number;
  readonly span: Span;
  readonly text: string;
}

export interface ExtensionChange {
  /** The index of the first token that the change applies to. */
  readonly position: number;
  /** The extension's name without `GL_`, or `all`. */
  readonly name: string;
  readonly on: boolean;
}

export interface Preprocessed {
  readonly language: Language;
  readonly words: Words;
  /** The tokens, ending with `END`. If tepui adds an epilogue, another `END` parts it from the author's tokens. */
  readonly tokens: readonly Word[];
  readonly spans: ArrayLike<Span>;
  readonly extensionChanges: readonly ExtensionChange[];
  readonly directives: readonly KeptDirective[];
  /** Where `#pragma STDGL invariant(all)` stands. */
  readonly invariantAll: Span | undefined;
}

interface Conditional {
  readonly span: Span;
  /** Whether one of the conditional's groups has been active. */
  taken: boolean;
  sawElse: boolean;
}

interface OpenFile {
  readonly file: SourceFile;
  readonly lexer: Lexer;
  readonly conditionals: Conditional[];
  /** What other compilations have lexed of the file, if this one shares their work. */
  readonly passages: SharedPassages | undefined;
}

/** Carries out a directive, and reads the rest of its line. */
export type Directive = (p: Preprocessor, name: string) => void;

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

const DEFAULT_VERSIONS = { vulkan: '450', opengl: '110', es: '100' };

function readVersion(p: Preprocessor): Version {
  const { lexer } = p;
  const { dialect, defaultVersion } = p.options;
  let first = lexer.next();
  while (first === NEWLINE) first = lexer.next();
  p.at = lexer.span;
  const written = first.kind === Tok.hash && lexer.next().text === 'version';
  if (!written) lexer.rewind();
  const version = parseVersion(written ? p.keep('version') : (defaultVersion ?? DEFAULT_VERSIONS[dialect ?? 'es']));
  if (typeof version === 'string') p.fatal(version);
  if (dialect === 'es' && !version.es) p.fatal(`version ${version.number} is not GLSL ES`);
  if (dialect === 'vulkan' && !existsInVulkan(version)) {
    p.fatal('Vulkan needs GLSL 1.40 or GLSL ES 3.10 or later, in the core profile');
  }
  return version;
}

export class Preprocessor implements WordSource {
  readonly words = new Words();
  readonly output: TokenList;
  readonly expander: Expander;
  readonly language: Language;
  /** The include stack, with the current file last. */
  readonly files: OpenFile[] = [];
  lexer!: Lexer;
  /** The span of the current directive. */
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

  constructor(
    source: GlslSource,
    readonly options: GlslOptions,
    readonly diagnostics: Diagnostics,
    private readonly known: ReadonlyMap<string, Directive>,
  ) {
    this.expander = new Expander(this, this.words, diagnostics);
    this.open(source);
    this.output = new TokenList(source.text.length, diagnostics);
    this.language = new Language(
      readVersion(this),
      options.stage,
      options.dialect,
      options.apiChoice,
      options.extensions,
    );
    this.lexer.continuesComments = continuesComments(this.language);
  }

  get span(): Span {
    return this.lexer.span;
  }

  get current(): OpenFile {
    return this.files[this.files.length - 1];
  }

  run(): Preprocessed {
    this.readTokens();
    const { words: tokens, spans, count } = this.output;
    const { language, words, extensionChanges, directives, invariantAll } = this;
    tokens.length = count;
    if (count > 1) spans[count - 1] = spans[count - 2];
    this.diagnostics.throwIfFailed();
    return { language, words, tokens, spans, extensionChanges, directives, invariantAll };
  }

  /** V8 optimizes this loop while it runs, and would discard the result at any code after it that had not run yet. */
  private readTokens(): void {
    const { expander, output } = this;
    for (let word: Word | undefined; word !== END; ) {
      if (expander.isIdle) {
        const { lexer, passages } = this.current;
        if (passages) passages.read(lexer, output);
        else readPassage(lexer, output);
      }
      word = expander.next();
      output.add(word.original ?? word, expander.span);
    }
  }

  nextWord(): Word {
    for (;;) {
      const { lexer } = this;
      const word = lexer.next();
      if (word === NEWLINE) lexer.atLineStart = true;
      else if (word === END) {
        if (!this.close()) return END;
      } else if (lexer.atLineStart && word.kind === Tok.hash) this.directive();
      else {
        lexer.atLineStart = false;
        return word;
      }
    }
  }

  private directive(): void {
    this.at = this.lexer.span;
    const name = this.lexer.next();
    const carryOut = this.known.get(name.text);
    if (carryOut) carryOut(this, name.text);
    else if (name !== NEWLINE) {
      this.error(`there is no directive '#${name.text}'`);
      this.lexer.skipLine();
    }
  }

  open({ name, text }: GlslSource): void {
    this.sourceSize += text.length;
    const tooLarge = this.sourceSize > LIMITS.sourceSize;
    const code = tooLarge ? '' : trimmed(text);
    const { lexedTexts } = this.options;
    const passages = lexedTexts && new SharedPassages(code, lexedTexts);
    const file = this.read(name, code, passages?.text.spliced);
    if (isUtf16(text)) this.diagnostics.fatal(file.base, UTF16_MESSAGE, UTF16_HINT);
    if (tooLarge) this.fatal(`the source is larger than the limit of ${LIMITS.sourceSize} characters`);
    if (this.files.length > 0) this.lexer.continuesComments = continuesComments(this.language);
    this.files.push({ file, lexer: this.lexer, conditionals: [], passages });
  }

  /** Registers a text as a source file, and points the lexer at it. */
  read(name: string, text: string, spliced = spliceLines(text)): SourceFile {
    const file = this.diagnostics.sources.add(name, text);
    this.lexer = new Lexer(spliced, file.base, this.words, this.diagnostics);
    return file;
  }

  /** Returns to the including file. The result is false if there is none. */
  private close(): boolean {
    const unclosed = this.current.conditionals.at(-1);
    if (unclosed) this.diagnostics.fatal(unclosed.span, 'this conditional has no #endif');
    if (this.files.length === 1) return false;
    this.files.pop();
    this.lexer = this.current.lexer;
    return true;
  }

  /** Reads the tokens up to the end of the line, and consumes the line end. */
  readLine(): Word[] {
    const line: Word[] = [];
    for (let word = this.lexer.next(); word.kind > Tok.newline; word = this.lexer.next()) line.push(word);
    return line;
  }

  /** Reads the rest of a directive that preprocessed text has to keep. */
  keep(name: string): string {
    const rest = this.lexer.restOfLine();
    this.directives.push({ position: this.output.count, span: this.at, text: `#${name} ${rest}` });
    return rest;
  }

  /** Reads the end of a directive. Extra tokens are only a warning in desktop GLSL, because drivers accept them. */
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
