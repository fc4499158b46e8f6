/** Carries out the directives of one shader, and gives the parser its tokens with macros expanded. */
import type { Diagnostics } from '../../../source/diagnostics.js';
import type { SourceFile, Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import { extensionGate, type UnsupportedFeature, unsupportedFeature } from '../language/extensions.js';
import { Language, parseVersion, type Version } from '../language/language.js';
import type { GlslOptions, GlslSource } from '../options.js';
import { ConditionReader, describe } from './condition.js';
import { createMacro, Expander, type WordSource } from './expander.js';
import { Lexer, lexFragment } from './lexer.js';
import { predefineMacros } from './predefined.js';
import { END, type Macro, NEWLINE, Tok, type Word, Words } from './words.js';

export interface ExtensionChange {
  /** The index of the first token that it holds for. */
  readonly position: number;
  /** Without `GL_`, or `all`. */
  readonly name: string;
  readonly on: boolean;
}

/** A `#version`, `#extension` or `#pragma`, which preprocessed text has to keep. */
export interface KeptDirective {
  /** The index of the token that follows it. */
  readonly position: number;
  readonly span: Span;
  readonly text: string;
}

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
  readonly conditionals: { readonly span: Span; taken: boolean; sawElse: boolean }[];
}

const DEFAULT_VERSIONS = { vulkan: '450', opengl: '110', es: '100' };

export function preprocess(source: GlslSource, options: GlslOptions, diagnostics: Diagnostics): Preprocessed {
  return new Preprocessor(source, options, diagnostics).run();
}

class Preprocessor implements WordSource {
  private readonly words = new Words();
  private readonly tokens: Word[];
  /** How many of `tokens` are filled. */
  private count = 0;
  private readonly extensionChanges: ExtensionChange[] = [];
  private readonly directives: KeptDirective[] = [];
  private readonly unsupported = new Map<string, UnsupportedFeature>();
  private readonly files: OpenFile[] = [];
  private readonly includedOnce = new Set<string>();
  private readonly expander: Expander;
  private readonly language: Language;
  private lexer!: Lexer;
  private readonly braces = { counted: 0, open: 0 };
  private atLineStart = true;
  private sourceSize = 0;
  private includes = 0;
  private invariantAll: Span | undefined = undefined;
  /** Of the directive at hand. */
  private at: Span = 0;

  constructor(
    source: GlslSource,
    private readonly options: GlslOptions,
    private readonly diagnostics: Diagnostics,
  ) {
    this.expander = new Expander(this, this.words, diagnostics);
    this.open(source);
    this.tokens = new Array(Math.min(1 + (source.text.length >> 2), LIMITS.tokens));
    this.language = new Language(this.readVersion(), options.stage, options.dialect);
    predefineMacros(this.words, this.language, diagnostics);
    for (const [name, value] of Object.entries(options.defines ?? {})) this.defineOption(name, value);
  }

  get span(): Span {
    return this.lexer.span;
  }

  private get current(): OpenFile {
    return this.files[this.files.length - 1];
  }

  run(): Preprocessed {
    const { expander, tokens, language, words, extensionChanges, directives } = this;
    let spans = new Int32Array(tokens.length);
    for (let word: Word | undefined; word !== END; ) {
      word = expander.next();
      if (this.count === spans.length) spans = this.widened(spans);
      spans[this.count] = expander.span;
      tokens[this.count++] = word.standsFor ?? word;
    }
    tokens.length = this.count;
    if (tokens.length > 1) spans[tokens.length - 1] = spans[tokens.length - 2];
    this.diagnostics.throwIfFailed();
    for (const feature of this.unsupported.values()) this.refuseUse(feature, spans);
    return { language, words, tokens, spans, extensionChanges, directives, invariantAll: this.invariantAll };
  }

  private widened(full: Int32Array): Int32Array<ArrayBuffer> {
    if (full.length >= LIMITS.tokens) {
      this.diagnostics.fatal(this.expander.span, `the shader is longer than the limit of ${LIMITS.tokens} tokens`);
    }
    const spans = new Int32Array(Math.min(full.length * 4, LIMITS.tokens));
    spans.set(full);
    return spans;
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

  private open({ name, text }: GlslSource): void {
    this.sourceSize += text.length;
    const tooLarge = this.sourceSize > LIMITS.sourceSize;
    const file = this.diagnostics.sources.add(name, tooLarge ? '' : text);
    if (tooLarge) this.fatal(`the source is larger than the limit of ${LIMITS.sourceSize} characters`);
    this.lexer = new Lexer(text, file.base, this.words, this.diagnostics);
    this.files.push({ file, lexer: this.lexer, conditionals: [] });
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

  private readVersion(): Version {
    const { lexer, options } = this;
    const { file } = this.current;
    let first = lexer.next();
    while (first === NEWLINE) first = lexer.next();
    this.at = lexer.span;
    const written = first.kind === Tok.hash && lexer.next().text === 'version';
    const text = written ? this.keep('version') : (options.defaultVersion ?? DEFAULT_VERSIONS[options.dialect ?? 'es']);
    if (!written) {
      this.lexer = new Lexer(file.text, file.base, this.words, this.diagnostics);
      this.files[0] = { file, lexer: this.lexer, conditionals: [] };
    }
    const version = parseVersion(text);
    if (typeof version === 'string') this.fatal(version);
    if (options.dialect === 'es' && !version.es) this.fatal(`version ${version.number} is not GLSL ES`);
    if (options.dialect === 'vulkan' && (version.compatibility || (version.es && version.number < 310))) {
      this.fatal('Vulkan needs GLSL 1.40 or GLSL ES 3.10 or later, in the core profile');
    }
    return version;
  }

  /** `name` may have parameters, as in `-D 'SQUARE(x)=x*x'`. */
  private defineOption(name: string, value: string | number | boolean): void {
    const { lexer } = this;
    const text = `${name} ${typeof value === 'boolean' ? Number(value) : value}`.replace(/[\r\n]/g, ' ');
    const file = this.diagnostics.sources.add('<defines>', text);
    this.lexer = new Lexer(text, file.base, this.words, this.diagnostics);
    this.at = file.base;
    this.define();
    this.lexer = lexer;
  }

  private fatal(message: string, hint?: string): never {
    return this.diagnostics.fatal(this.at, message, hint);
  }

  private error(message: string, hint?: string): void {
    this.diagnostics.error(this.at, message, hint);
  }

  /** The words up to and with the line's end. */
  private readLine(): Word[] {
    const line: Word[] = [];
    for (let word = this.lexer.next(); word.kind > Tok.newline; word = this.lexer.next()) line.push(word);
    return line;
  }

  /** Reads the rest of a directive that is meant for the compiler. */
  private keep(name: string): string {
    const rest = this.lexer.restOfLine();
    this.directives.push({ position: this.count, span: this.at, text: `#${name} ${rest}` });
    return rest;
  }

  private directive(): void {
    this.at = this.lexer.span;
    const name = this.lexer.next();
    switch (name.text) {
      case NEWLINE.text:
        break;
      case 'define':
        this.define();
        break;
      case 'undef':
        this.undefine();
        break;
      case 'if':
      case 'ifdef':
      case 'ifndef': {
        const span = this.at;
        const taken = name.text === 'if' ? this.condition() : this.isDefined() === (name.text === 'ifdef');
        this.current.conditionals.push({ span, taken, sawElse: false });
        if (!taken) this.skipGroups();
        break;
      }
      case 'elif':
      case 'else':
      case 'endif':
        if (!this.nextGroup(name.text)) this.skipGroups();
        break;
      case 'include':
        this.include();
        break;
      case 'extension':
        this.extension();
        break;
      case 'line':
        this.renumber();
        break;
      case 'pragma':
        this.pragma();
        break;
      case 'error':
        this.fatal(`#error ${this.lexer.restOfLine()}`);
        break;
      case 'version':
        this.fatal('#version must come before everything but comments');
        break;
      default:
        this.error(`there is no directive '#${name.text}'`);
        this.lexer.skipLine();
    }
  }

  // Macros

  private macroName(name: Word | undefined = NEWLINE): Word {
    return name.kind === Tok.identifier ? name : this.fatal(`expected the name of a macro, found ${describe(name)}`);
  }

  private mayRedefine({ text, macro }: Word): boolean {
    if (!macro?.predefined && !text.startsWith('GL_') && text !== 'defined') return true;
    this.error(`the macro name '${text}' is reserved`);
    return false;
  }

  private define(): void {
    const name = this.macroName(this.lexer.next());
    const parameters = this.lexer.touches('(') ? this.readParameters() : undefined;
    const body = this.readLine();
    if (body[0]?.kind === Tok.paste || body.at(-1)?.kind === Tok.paste) this.fatal("'##' needs a token on each side");
    if (this.language.dialect === 'opengl' && body.some((word) => word.kind === Tok.hash))
      this.error("GLSL has no '#' operator");
    const macro = createMacro(body, { parameters });
    if (!this.mayRedefine(name)) return;
    if (name.macro && !sameMacro(name.macro, macro) && name.text !== 'VULKAN') {
      this.error(`the macro '${name.text}' is already defined as something else`, `put '#undef ${name.text}' first`);
    }
    name.macro = macro;
  }

  private readParameters(): Word[] {
    const parameters = new Set<Word>();
    this.lexer.next();
    for (let word = this.lexer.next(); word.kind !== Tok.rightParen; word = this.lexer.next()) {
      const separated = parameters.size === 0 || word.kind === Tok.comma;
      const name = parameters.size > 0 && separated ? this.lexer.next() : word;
      if (!separated || name.kind !== Tok.identifier) this.fatal(`unexpected ${describe(name)} among the parameters`);
      if (parameters.has(name)) this.fatal(`the macro has two parameters named '${name.text}'`);
      parameters.add(name);
    }
    return [...parameters];
  }

  private undefine(): void {
    const name = this.soleName();
    if (name.text.startsWith('GL_') && !this.language.es) name.macro = undefined;
    else if (this.mayRedefine(name)) name.macro = undefined;
  }

  private soleName(): Word {
    const [name, extra] = this.readLine();
    if (extra) this.stray(extra);
    return this.macroName(name);
  }

  /** Desktop drivers let words at the end of a directive pass, and shaders have come to hold them. */
  private stray(word: Word): void {
    const message = `unexpected ${describe(word)} at the end of the directive`;
    if (this.language.es) this.error(message);
    else this.diagnostics.warn(this.at, message);
  }

  // Conditionals

  private isDefined(): boolean {
    return this.soleName().macro !== undefined;
  }

  private expressions(isCondition: boolean): ConditionReader {
    return new ConditionReader(this.expander.expandLine(this.readLine(), this.at, isCondition), {
      fail: (message) => this.fatal(message),
      undefinedName: (name) => {
        if (this.language.es || !isCondition) this.error(`'${name}' is not a macro`, `test 'defined(${name})' first`);
      },
    });
  }

  private condition(): boolean {
    const reader = this.expressions(true);
    const value = reader.expression();
    if (reader.next !== NEWLINE) this.fatal(`unexpected ${describe(reader.next)} in the condition`);
    return value !== 0n;
  }

  /** Carries out `#elif`, `#else` or `#endif`, and says whether the lines after it count. */
  private nextGroup(directive: string): boolean {
    const { conditionals } = this.current;
    const conditional = conditionals.at(-1) ?? this.fatal(`#${directive} has no #if`);
    if (conditional.sawElse && directive !== 'endif') this.fatal(`#${directive} cannot follow #else`);
    let live = !conditional.taken;
    if (directive !== 'elif') {
      const [extra] = this.readLine();
      if (extra) this.stray(extra);
    } else if (live) live = this.condition();
    else this.readLine();
    if (directive === 'endif') return conditionals.pop() !== undefined;
    conditional.sawElse = directive === 'else';
    conditional.taken ||= live;
    return live;
  }

  private skipGroups(): void {
    for (let depth = 0; this.lexer.skipToDirective(); ) {
      this.at = this.lexer.span;
      const name = this.lexer.next();
      const { text } = name;
      if (depth === 0 && (text === 'elif' || text === 'else' || text === 'endif')) {
        if (this.nextGroup(text)) return;
        continue;
      }
      if (text === 'if' || text === 'ifdef' || text === 'ifndef') depth++;
      else if (text === 'endif') depth--;
      if (name !== NEWLINE) this.lexer.skipLine();
    }
  }

  // Files and lines

  private include(): void {
    let text = this.lexer.restOfLine();
    if (/^\w/.test(text)) {
      const line = lexFragment(text, this.at, this.words, this.diagnostics);
      text = this.expander.expandLine(line, this.at, false).reduce((joined, word) => joined + word.text, '');
    }
    const [, quoted, system] = /^(?:"(.+)"|<(.+)>)$/.exec(text) ?? this.fatal('#include takes "a path" or <a path>');
    const path = quoted ?? system;
    if (++this.includes > LIMITS.includes) this.fatal(`there are more includes than the limit of ${LIMITS.includes}`);
    const { include } = this.options;
    const found = include?.(path, this.current.file.name, quoted ? 'quoted' : 'system');
    if (found === undefined) {
      this.fatal(`cannot find the included file '${path}'`, include ? undefined : "set the 'include' option");
    }
    const source = typeof found === 'string' ? { name: path, text: found } : found;
    if (this.includedOnce.has(source.name)) return;
    if (this.files.length > LIMITS.includeDepth) {
      this.fatal(`includes are nested deeper than the limit of ${LIMITS.includeDepth}`, 'does a file include itself?');
    }
    this.open(source);
  }

  /** Before GLSL 3.30 the number is that of the directive's own line. */
  private renumber(): void {
    const reader = this.expressions(false);
    const line = Number(reader.expression()) + (this.language.has('330 es100') ? 0 : 1);
    let name: string | undefined;
    if (reader.next.kind === Tok.string) name = reader.next.text.slice(1, -1);
    else if (reader.next !== NEWLINE) name = String(reader.expression());
    const { file } = this.current;
    file.renumber(this.lexer.here - file.base, line, name === '0' ? file.name : name);
  }

  private pragma(): void {
    const text = this.keep('pragma');
    if (text === 'once') this.includedOnce.add(this.current.file.name);
    else if (/^STDGL\s+invariant\s*\(\s*all\s*\)$/.test(text)) this.invariantAll = this.at;
    else if (
      /^(debug|optimize)\s*\(\s*(on|off)\s*\)$/.test(text) &&
      this.language.dialect === 'opengl' &&
      this.inBraces()
    ) {
      this.error('this pragma belongs outside functions');
    }
  }

  private inBraces(): boolean {
    const { tokens, braces } = this;
    for (; braces.counted < this.count; braces.counted++) {
      const { kind } = tokens[braces.counted];
      braces.open += Number(kind === Tok.leftBrace) - Number(kind === Tok.rightBrace);
    }
    return braces.open > 0;
  }

  // Extensions

  private extension(): void {
    const [, fullName, behavior] =
      /^(\w+)\s*:\s*(require|enable|warn|disable)$/.exec(this.keep('extension')) ??
      this.fatal("expected '#extension name : behavior', with require, enable, warn or disable");
    const { language } = this;
    const name = fullName.replace(/^GL_/, '');
    const on = behavior !== 'disable';
    if (this.count > 0 && language.dialect && language.has('es300')) {
      this.error('in GLSL ES, #extension must come before all declarations');
    }
    const isSupported = fullName !== name && language.supports(name);
    const feature = isSupported ? undefined : unsupportedFeature(name);
    if (fullName === 'all' && (behavior === 'require' || behavior === 'enable')) {
      this.error(`all extensions can be set to 'warn' or 'disable', but not to '${behavior}'`);
    } else if (fullName === 'all' || isSupported) {
      this.extensionChanges.push({ position: this.count, name, on });
    } else if (feature) {
      if (on) this.unsupported.set(feature.feature, feature);
    } else {
      const message = `the extension ${fullName} is not supported${extensionGate(name) ? ` in ${language.name}` : ''}`;
      if (behavior === 'require') this.error(message);
      else if (on) this.diagnostics.warn(this.at, message);
    }
  }

  private refuseUse({ feature, words }: UnsupportedFeature, spans: ArrayLike<Span>): void {
    const uses = new Set(this.words.all.filter((word) => words.test(word.text)));
    const index = this.tokens.findIndex((word) => uses.has(word));
    if (index < 0) return;
    this.diagnostics.fatal(spans[index], `'${this.tokens[index].text}' needs ${feature}, which tepui does not support`);
  }
}

function sameMacro(a: Macro, b: Macro): boolean {
  const spelling = ({ parameters, body }: Macro): string =>
    [parameters?.length, ...[...(parameters ?? []), ...body].map((word) => word.text)].join(' ');
  return spelling(a) === spelling(b);
}
