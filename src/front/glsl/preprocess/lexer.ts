/** Splits GLSL source into preprocessing tokens, and skips its comments. */
import type { Diagnostics } from '../../../source/diagnostics.js';
import { lastAtOrBefore, type Span } from '../../../source/files.js';
import type { SplicedText } from '../language/lexed-texts.js';
import { END, hashStep, NEWLINE, PUNCTUATION, Tok, Word, type Words } from '../language/words.js';
import { spliceLines } from './spliced-text.js';

enum Char {
  lineFeed = 10,
  space = 32,
  quote = 34,
  hash = 35,
  star = 42,
  plus = 43,
  minus = 45,
  dot = 46,
  slash = 47,
  backslash = 92,
  e = 101,
  x = 120,
}

const LOWER_CASE_BIT = 32;

enum Class {
  other,
  blank,
  lineEnd,
  letter,
  digit,
}

const CLASSES = new Uint8Array(128);
for (const [first, last, charClass] of [
  ['\t', '\r', Class.blank],
  [' ', ' ', Class.blank],
  ['\n', '\n', Class.lineEnd],
  ['A', 'Z', Class.letter],
  ['a', 'z', Class.letter],
  ['_', '_', Class.letter],
  ['0', '9', Class.digit],
] as const) {
  CLASSES.fill(charClass, first.charCodeAt(0), last.charCodeAt(0) + 1);
}

/** A node in the trie of punctuators. Every prefix of a punctuator is one too, so each node has a token. */
interface Punctuator {
  readonly word: Word;
  readonly last: number;
  readonly longer: Punctuator[];
}

/** The roots of the trie, by first character. */
const PUNCTUATORS = new Array<Punctuator | undefined>(128).fill(undefined);
const punctuatorsByText = new Map<string, Punctuator>();
for (const word of PUNCTUATION.toSorted((a, b) => a.text.length - b.text.length)) {
  const { text } = word;
  const punctuator: Punctuator = { word, last: text.charCodeAt(text.length - 1), longer: [] };
  punctuatorsByText.set(text, punctuator);
  if (text.length === 1) PUNCTUATORS[punctuator.last] = punctuator;
  else punctuatorsByText.get(text.slice(0, -1))?.longer.push(punctuator);
}

/** The lexer for one text. Line ends are tokens too, because they end directives. */
export class Lexer {
  /** The span of the last token. */
  span: Span;
  /** The index of the next character in `text`. */
  position = 0;
  /** Whether a `#` at the position would start a directive. Those who read the tokens keep this up to date. */
  atLineStart = true;
  /** A backslash at the end of a `//` comment joins the next line to it. */
  continuesComments = true;
  /** Counts the backslashes of that kind. */
  continuedComments = 0;
  private readonly text: string;
  private readonly codes: Uint8Array;
  private readonly splices: SplicedText['splices'];
  /** How many splices the lexer has passed. `origin` is `base` plus the characters that those splices removed. */
  private passed = 0;
  private origin: Span;

  /** `base` is the span of the first character. */
  constructor(
    { text, codes, splices }: SplicedText,
    readonly base: Span,
    readonly words: Words,
    private readonly diagnostics: Diagnostics,
  ) {
    this.text = text;
    // The bytes may be shared, and `continuedCommentEnd` writes to them.
    this.codes = splices.length > 0 ? codes.slice() : codes;
    this.splices = splices;
    this.span = this.origin = base;
  }

  rewind(): void {
    this.position = this.passed = 0;
    this.origin = this.base;
  }

  /** The span of the next character. */
  get here(): Span {
    return this.spanAt(this.position);
  }

  /** Whether `char` follows the last word with no space between. */
  touches(char: string): boolean {
    return this.text[this.position] === char;
  }

  next(): Word {
    const codes = this.codes;
    let at = this.position;
    let code = 0;
    let charClass: Class;
    for (; ; at++) {
      if (at >= codes.length) return END;
      code = codes[at];
      if (code === Char.space) continue;
      charClass = CLASSES[code];
      if (code === Char.slash && this.startsComment(at)) at = this.commentEnd(at) - 1;
      else if (charClass !== Class.blank) break;
    }
    this.span = this.splices.length > 0 ? this.spanAt(at) : this.origin + at;

    if (charClass === Class.letter) {
      let end = at;
      let hash = 0;
      do {
        hash = hashStep(hash, code);
        code = codes[++end];
      } while (CLASSES[code] >= Class.letter);
      this.position = end;
      return this.words.intern(this.text, at, end, hash, Tok.identifier);
    }
    if (charClass === Class.lineEnd) {
      this.position = at + 1;
      return NEWLINE;
    }
    if (charClass === Class.digit || (code === Char.dot && CLASSES[codes[at + 1]] === Class.digit)) {
      return this.number(at);
    }
    const punctuator = PUNCTUATORS[code];
    if (punctuator) return this.punctuation(at, punctuator);
    return code === Char.quote ? this.string(at) : this.stray(at);
  }

  /** The text up to the line's end, without comments. The line end is the next word. */
  restOfLine(): string {
    const start = this.position;
    this.skipLine();
    return this.text
      .slice(start, this.position)
      .replace(/("[^"]*")|\/\/.*|\/\*[\s\S]*?\*\//g, (_, quoted) => quoted ?? ' ')
      .trim();
  }

  /** Skips to the next line that starts with `#` and past that sign; false at the end of the text. */
  skipToDirective(): boolean {
    const codes = this.codes;
    while (this.position < codes.length) {
      const code = codes[this.position];
      const charClass = CLASSES[code];
      if (charClass === Class.blank || charClass === Class.lineEnd) this.position++;
      else if (code === Char.slash && this.startsComment(this.position)) this.position = this.commentEnd(this.position);
      else if (code !== Char.hash) this.skipLine();
      else {
        this.span = this.spanAt(this.position++);
        return true;
      }
    }
    return false;
  }

  skipLine(): void {
    const codes = this.codes;
    let at = this.position;
    for (; at < codes.length; at++) {
      const code = codes[at];
      if (code > Char.slash) continue;
      if (code === Char.lineFeed) break;
      if (code === Char.slash && this.startsComment(at)) at = this.commentEnd(at) - 1;
    }
    this.position = at;
  }

  /** Converts a position in `text` to a span. Positions must be given in increasing order. */
  private spanAt(position: number): Span {
    const { splices } = this;
    while (this.passed < splices.length && splices[this.passed][0] <= position)
      this.origin = this.base + splices[this.passed++][1];
    return this.origin + position;
  }

  private startsComment(slash: number): boolean {
    const second = this.codes[slash + 1];
    return second === Char.slash || second === Char.star;
  }

  private commentEnd(start: number): number {
    const { text } = this;
    if (this.codes[start + 1] === Char.slash) {
      const lineEnd = text.indexOf('\n', start);
      const end = lineEnd < 0 ? text.length : lineEnd;
      return this.splices.length > 0 ? this.continuedCommentEnd(start, end) : end;
    }
    const close = text.indexOf('*/', start + 2);
    return close < 0 ? this.diagnostics.fatal(this.spanAt(start), 'this comment has no end', "add '*/'") : close + 2;
  }

  /** A `//` comment that ends in a backslash takes in the next line, which is seldom meant if that holds code. */
  private continuedCommentEnd(start: number, end: number): number {
    const { splices, text } = this;
    const first = lastAtOrBefore(splices, start + 1, ([position]) => position);
    for (let i = first; i < splices.length && splices[i][0] <= end; i++) {
      const [splice] = splices[i];
      if (splice < start + 2) continue;
      this.continuedComments++;
      const line = text.slice(splice, Math.min(end, splices[i + 1]?.[0] ?? end));
      if (!/^\s*(\/\/|$)/.test(line)) this.warnOfBackslash(i);
      if (this.continuesComments) continue;
      // The comment's last character is overwritten with the line end that the splice removed.
      this.codes[splice - 1] = Char.lineFeed;
      return splice - 1;
    }
    return end;
  }

  private warnOfBackslash(index: number): void {
    const [splice] = this.splices[index];
    const span = this.base + splice + (this.splices[index - 1]?.[1] ?? 0);
    const message = this.continuesComments
      ? 'this comment ends in a backslash, so the next line is part of it'
      : 'this comment ends in a backslash, which in other versions of GLSL makes the next line part of it';
    // The second byte of some characters in Shift-JIS, GBK and Big5 is that of a backslash.
    const isHalfACharacter = this.text[splice - 1] === '\uFFFD';
    this.diagnostics.warn(span, message, isHalfACharacter ? 'save the file as UTF-8' : 'remove the backslash');
  }

  /** Lexes a number with any letters after it, so that a bad suffix is an invalid number and not a second token. */
  private number(start: number): Word {
    const codes = this.codes;
    const hexadecimal = (codes[start + 1] | LOWER_CASE_BIT) === Char.x;
    let onlyDigits = true;
    let hash = 0;
    let end = start;
    for (let previous = 0; ; end++) {
      const code = codes[end];
      const charClass = CLASSES[code];
      const signsExponent =
        (code === Char.plus || code === Char.minus) && !hexadecimal && (previous | LOWER_CASE_BIT) === Char.e;
      if (charClass < Class.letter && !signsExponent && !(code === Char.dot && onlyDigits)) break;
      if (charClass !== Class.digit) onlyDigits = false;
      hash = hashStep(hash, code);
      previous = code;
    }
    this.position = end;
    return this.words.intern(this.text, start, end, hash, Tok.number);
  }

  private string(start: number): Word {
    const codes = this.codes;
    let end = start + 1;
    for (; CLASSES[codes[end]] !== Class.lineEnd; end++) {
      if (codes[end] === Char.backslash && end + 2 < codes.length) end++;
      else if (codes[end] === Char.quote) {
        this.position = end + 1;
        return new Word(this.text.slice(start, end + 1), Tok.string);
      }
    }
    this.position = end;
    return new Word('"', Tok.invalid);
  }

  private punctuation(start: number, first: Punctuator): Word {
    let { word, longer } = first;
    let end = start + 1;
    for (let i = 0; i < longer.length; ) {
      const punctuator = longer[i++];
      if (punctuator.last !== this.codes[end]) continue;
      word = punctuator.word;
      longer = punctuator.longer;
      end++;
      i = 0;
    }
    this.position = end;
    return word;
  }

  private stray(start: number): Word {
    // Destructuring a string takes a whole code point.
    const [char] = this.text.slice(start, start + 2);
    this.position = start + char.length;
    return new Word(char, Tok.invalid);
  }
}

/** Lexes a text that is not part of a file, such as two pasted tokens. Errors point at `span`. */
export function lexFragment(text: string, span: Span, words: Words, diagnostics: Diagnostics): Word[] {
  const lexer = new Lexer(spliceLines(text), span, words, diagnostics);
  const result: Word[] = [];
  for (let word = lexer.next(); word !== END; word = lexer.next()) if (word !== NEWLINE) result.push(word);
  return result;
}
