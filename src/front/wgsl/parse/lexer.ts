/**
 * Turns WGSL text into tokens, and finds the template lists on the way.
 *
 * Whether `a < b > c` holds a template list depends on the tokens alone, and not on what `a` is (section 3.9 of the
 * specification). A `<` after a name is a candidate. A later `>` at the same depth of brackets closes it, unless
 * something that cannot be part of a template argument comes first.
 *
 * Names and numbers are matched by patterns. A loop over their characters, as in the GLSL lexer, is no faster once warm,
 * and makes the first check of a 47 kB module take 18% more instructions.
 */
import type { Diagnostics } from '../../../source/diagnostics.js';
import { isUtf16, UTF16_HINT, UTF16_MESSAGE } from '../../../source/encoding.js';
import type { SourceFile, Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import type { Comment } from './syntax.js';
import { END, TEMPLATE_END, TEMPLATE_START, Tok, vocabulary, Word } from './words.js';

export interface Tokens {
  /** The tokens, of which the last is `END`, and the position of each. */
  readonly tokens: readonly Word[];
  readonly spans: readonly Span[];
  /** How many distinct names, keywords and numbers there are. */
  readonly wordCount: number;
  readonly comments: readonly Comment[];
}

enum Char {
  lineFeed = 10,
  space = 32,
  star = 42,
  dot = 46,
  slash = 47,
  zero = 48,
  nine = 57,
  greater = 62,
  underscore = 95,
  a = 97,
  z = 122,
  lastAscii = 127,
  byteOrderMark = 0xfeff,
}

const BLANK = /[\t-\r \u0085\u200e\u200f\u2028\u2029]+/y;
const LINE_COMMENT = /[^\n-\r\u0085\u2028\u2029]*/y;
const COMMENT_DELIMITER = /\/\*|\*\//g;
const ASCII_NAME = /\w+/y;
/** It takes in any letters that follow, so that `1x` is reported as one bad number. */
const NUMBER = /0[xX][\w.]*(?:(?<=[pP])[+-]\w+)?|[\w.]+(?:(?<=[eE])[+-]\w+)?/y;

/** The Unicode tables take time to load, so this pattern is compiled only for a module that needs it. */
let unicodeName: RegExp | undefined;

/** Where the match of a sticky pattern at `start` ends, or `start` if there is none. */
function endOf(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : start;
}

function endOfUnicodeName(text: string, start: number): number {
  // biome-ignore lint/complexity/useRegexLiterals: a literal would be parsed when this file is loaded.
  unicodeName ??= new RegExp('[_\\p{XID_Start}]\\p{XID_Continue}*', 'uy');
  return endOf(unicodeName, text, start);
}

function isDigit(code: number): boolean {
  return code >= Char.zero && code <= Char.nine;
}

class Lexer {
  readonly tokens: Word[] = [];
  readonly spans: Span[] = [];
  readonly comments: Comment[] = [];
  readonly words = new Map<string, Word>();
  private readonly vocabulary = vocabulary();
  /** The `<` tokens that may yet start template lists, and the depth of brackets at each. */
  private readonly candidates: number[] = [];
  private readonly candidateDepths: number[] = [];
  private depth = 0;

  constructor(
    private readonly text: string,
    private readonly base: Span,
    private readonly diagnostics: Diagnostics,
  ) {}

  run(): void {
    const { text, tokens, spans, base } = this;
    let at = text.charCodeAt(0) === Char.byteOrderMark ? 1 : 0;
    while (at < text.length) {
      const code = text.charCodeAt(at);
      const letter = code | 32;
      let word: Word | undefined;
      if (code === Char.space || code === Char.lineFeed) {
        at++;
        continue;
      }
      if ((letter >= Char.a && letter <= Char.z) || code === Char.underscore) word = this.name(at);
      else if (code < Char.space || code > Char.lastAscii) {
        const start = at;
        at = endOf(BLANK, text, start);
        if (at > start) continue;
        word = this.name(at);
      } else if (isDigit(code) || (code === Char.dot && isDigit(this.codeAt(at + 1)))) {
        word = this.intern(text.slice(at, endOf(NUMBER, text, at)), Tok.number);
      } else if (code === Char.slash && (this.codeAt(at + 1) === Char.slash || this.codeAt(at + 1) === Char.star)) {
        at = this.comment(at);
        continue;
      } else word = this.punctuation(code, at);
      if (tokens.length >= LIMITS.tokens) this.refuseLength(at, 'tokens');
      tokens.push(word);
      spans.push(base + at);
      at += word.text.length;
    }
  }

  private refuseLength(at: number, unit: string): never {
    return this.diagnostics.fatal(this.base + at, `the shader is longer than the limit of ${LIMITS.tokens} ${unit}`);
  }

  /** Reading past the end of a string would make V8 discard its optimized code. */
  private codeAt(at: number): number {
    return at < this.text.length ? this.text.charCodeAt(at) : 0;
  }

  private intern(text: string, kind: Tok): Word {
    let word = this.words.get(text);
    if (!word) {
      word = new Word(text, this.vocabulary.keywords.get(text) ?? kind, this.words.size);
      this.words.set(text, word);
    }
    return word;
  }

  private name(start: number): Word {
    const { text } = this;
    let end = endOf(ASCII_NAME, text, start);
    if (this.codeAt(end) > Char.lastAscii) end = endOfUnicodeName(text, start);
    return end > start ? this.intern(text.slice(start, end), Tok.identifier) : this.invalid(start);
  }

  private invalid(at: number): Word {
    return new Word(String.fromCodePoint(this.text.codePointAt(at) ?? 0), Tok.invalid);
  }

  /** Records the comment at `start`, and returns where it ends. Block comments nest. */
  private comment(start: number): number {
    const { text, base } = this;
    let end = start + 2;
    if (text.charCodeAt(start + 1) === Char.slash) end = endOf(LINE_COMMENT, text, end);
    else {
      for (let open = 1; open > 0; end = COMMENT_DELIMITER.lastIndex) {
        COMMENT_DELIMITER.lastIndex = end;
        if (!COMMENT_DELIMITER.test(text)) {
          const hint = end > start + 2 ? "comments nest, so each '/*' in it needs a '*/' too" : undefined;
          this.diagnostics.fatal(base + start, "this comment has no closing '*/'", hint);
        }
        open += text.charCodeAt(COMMENT_DELIMITER.lastIndex - 1) === Char.star ? 1 : -1;
      }
    }
    if (this.comments.length >= LIMITS.tokens) this.refuseLength(start, 'comments');
    this.comments.push({ span: base + start, end: base + end });
    return end;
  }

  private punctuation(code: number, at: number): Word {
    const { candidates, candidateDepths, tokens } = this;
    if (code === Char.greater && candidates.length > 0 && candidateDepths[candidates.length - 1] === this.depth) {
      tokens[candidates[candidates.length - 1]] = TEMPLATE_START;
      candidates.pop();
      candidateDepths.pop();
      return TEMPLATE_END;
    }
    const choices = this.vocabulary.punctuation[code];
    if (!choices) return this.invalid(at);
    let choice = 0;
    while (choice < choices.length - 1 && !this.continuesAs(choices[choice].text, at)) choice++;
    this.trackTemplates(choices[choice]);
    return choices[choice];
  }

  /** Whether the punctuation at `at`, whose first character fits, is `spelling`. */
  private continuesAs(spelling: string, at: number): boolean {
    for (let i = 1; i < spelling.length; i++) if (spelling.charCodeAt(i) !== this.codeAt(at + i)) return false;
    return true;
  }

  private trackTemplates(word: Word): void {
    switch (word.kind) {
      case Tok.leftParen:
      case Tok.leftBracket:
        this.depth++;
        break;
      case Tok.rightParen:
      case Tok.rightBracket:
        this.dropCandidates();
        if (this.depth > 0) this.depth--;
        break;
      case Tok.logical:
        this.dropCandidates();
        break;
      case Tok.semicolon:
      case Tok.leftBrace:
      case Tok.colon:
      case Tok.assign:
      case Tok.compoundAssign:
        this.depth = 0;
        this.dropCandidates();
        break;
      case Tok.relational: {
        const count = this.tokens.length;
        if (word.text !== '<' || count === 0 || !takesTemplate(this.tokens[count - 1])) break;
        this.candidates.push(count);
        this.candidateDepths.push(this.depth);
      }
    }
  }

  /** Rejects the candidates at the current depth of brackets and deeper. */
  private dropCandidates(): void {
    const { candidates, candidateDepths } = this;
    while (candidates.length > 0 && candidateDepths[candidates.length - 1] >= this.depth) {
      candidates.pop();
      candidateDepths.pop();
    }
  }
}

function takesTemplate({ kind, text }: Word): boolean {
  return kind >= Tok.keyword && text !== 'true' && text !== 'false';
}

export function tokenize({ text, base }: SourceFile, diagnostics: Diagnostics): Tokens {
  if (text.length > LIMITS.sourceSize)
    diagnostics.fatal(base, `the source is larger than the limit of ${LIMITS.sourceSize} characters`);
  const nul = text.indexOf('\0');
  if (nul >= 0 && isUtf16(text)) diagnostics.fatal(base, UTF16_MESSAGE, UTF16_HINT);
  if (nul >= 0) diagnostics.fatal(base + nul, 'the character U+0000 has no place in WGSL, even in a comment');
  const lexer = new Lexer(text, base, diagnostics);
  lexer.run();
  lexer.tokens.push(END);
  lexer.spans.push(base + text.trimEnd().length);
  return { tokens: lexer.tokens, spans: lexer.spans, wordCount: lexer.words.size, comments: lexer.comments };
}
