import type { Diagnostics } from '../../../source/diagnostics.js';
import type { Span } from '../../../source/files.js';
import { END, hashStep, NEWLINE, PUNCTUATION, Tok, Word, type Words } from './words.js';

enum Char {
  lineFeed = 10,
  carriageReturn = 13,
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

  noBreakSpace = 0xa0,
  byteOrderMark = 0xfeff,
}

const LOWER_CASE_BIT = 32;

enum Class {
  other,
  blank,
  lineEnd,
  letter,
  digit,
}

const CLASSES = Uint8Array.from({ length: 128 }, (_, code) => {
  const char = String.fromCharCode(code);
  if (/[\r\n]/.test(char)) return Class.lineEnd;
  return /\d/.test(char) ? Class.digit : /\w/.test(char) ? Class.letter : /\s/.test(char) ? Class.blank : Class.other;
});

/** By first character, the longest first. */
const PUNCTUATION_BY_START: Word[][] = Array.from({ length: 128 }, () => []);
for (const word of PUNCTUATION.toSorted((a, b) => b.text.length - a.text.length)) {
  PUNCTUATION_BY_START[word.text.charCodeAt(0)].push(word);
}

const CONTINUATION = /\\(?:\r\n?|\n)/g;

function classOf(code: number): Class {
  if (code < 128) return CLASSES[code];
  return code === Char.byteOrderMark || code === Char.noBreakSpace ? Class.blank : Class.other;
}

/** Cuts a text into words. Line ends are words too, since they end directives. */
export class Lexer {
  /** Of the last word. */
  span: Span;
  /** The source with continued lines joined, and a line end added so that no loop needs to look for the end. */
  private readonly text: string;
  private position = 0;
  /** Pairs: a position in `text` at which lines were joined, and how many characters went there. */
  private readonly joints: number[] = [];
  private nextJoint = 0;

  /** `base` is the span of the first character. */
  constructor(
    source: string,
    private base: Span,
    private readonly words: Words,
    private readonly diagnostics: Diagnostics,
  ) {
    let removed = 0;
    const join = (continuation: string, at: number): string => {
      this.joints.push(at - removed, continuation.length);
      removed += continuation.length;
      return '';
    };
    // `join` makes a flat string, which is faster to read than the rope that `+` makes.
    this.text = [source.includes('\\') ? source.replace(CONTINUATION, join) : source, '\n'].join('');
    this.span = base;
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
    const text = this.text;
    let at = this.position;
    let code = 0;
    let charClass: Class;
    for (; ; at++) {
      if (at >= text.length) return END;
      code = text.charCodeAt(at);
      if (code === Char.space) continue;
      charClass = classOf(code);
      if (code === Char.slash && this.startsComment(at)) at = this.commentEnd(at) - 1;
      else if (charClass !== Class.blank) break;
    }
    this.span = this.spanAt(at);

    if (charClass === Class.letter) {
      let end = at;
      let hash = 0;
      do {
        hash = hashStep(hash, code);
        code = text.charCodeAt(++end);
      } while (code < 128 && CLASSES[code] >= Class.letter);
      this.position = end;
      return this.words.intern(text, at, end, hash, Tok.identifier);
    }
    if (charClass === Class.lineEnd) {
      this.position = at + (code === Char.carriageReturn && text.charCodeAt(at + 1) === Char.lineFeed ? 2 : 1);
      return NEWLINE;
    }
    if (charClass === Class.digit || (code === Char.dot && classOf(text.charCodeAt(at + 1)) === Class.digit)) {
      return this.number(at);
    }
    return code === Char.quote ? this.string(at) : this.punctuation(at, code);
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
    const text = this.text;
    while (this.position < text.length) {
      const code = text.charCodeAt(this.position);
      const charClass = classOf(code);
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
    const text = this.text;
    let at = this.position;
    for (; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code > Char.slash) continue;
      if (code === Char.lineFeed || code === Char.carriageReturn) break;
      if (code === Char.slash && this.startsComment(at)) at = this.commentEnd(at) - 1;
    }
    this.position = at;
  }

  /** Positions must be asked for in rising order. */
  private spanAt(position: number): Span {
    const joints = this.joints;
    for (; this.nextJoint < joints.length && joints[this.nextJoint] <= position; this.nextJoint += 2) {
      this.base += joints[this.nextJoint + 1];
    }
    return this.base + position;
  }

  private startsComment(slash: number): boolean {
    const second = this.text.charCodeAt(slash + 1);
    return second === Char.slash || second === Char.star;
  }

  private commentEnd(start: number): number {
    const text = this.text;
    if (text.charCodeAt(start + 1) === Char.star) {
      const close = text.indexOf('*/', start + 2);
      return close < 0 ? this.diagnostics.fatal(this.spanAt(start), 'this comment has no end', "add '*/'") : close + 2;
    }
    for (let at = start + 2; ; at++) {
      const code = text.charCodeAt(at);
      if (code === Char.lineFeed || code === Char.carriageReturn) return at;
    }
  }

  /** Takes in any letters that follow, so that a bad suffix is a bad number and not a second token. */
  private number(start: number): Word {
    const text = this.text;
    const hexadecimal = (text.charCodeAt(start + 1) | LOWER_CASE_BIT) === Char.x;
    let onlyDigits = true;
    let hash = 0;
    let end = start;
    for (let previous = 0; ; end++) {
      const code = text.charCodeAt(end);
      const charClass = classOf(code);
      const signsExponent =
        (code === Char.plus || code === Char.minus) && !hexadecimal && (previous | LOWER_CASE_BIT) === Char.e;
      if (charClass < Class.letter && !signsExponent && !(code === Char.dot && onlyDigits)) break;
      if (charClass !== Class.digit) onlyDigits = false;
      hash = hashStep(hash, code);
      previous = code;
    }
    this.position = end;
    return this.words.intern(text, start, end, hash, Tok.number);
  }

  private string(start: number): Word {
    const text = this.text;
    let end = start + 1;
    for (; classOf(text.charCodeAt(end)) !== Class.lineEnd; end++) {
      if (text.charCodeAt(end) === Char.backslash && end + 2 < text.length) end++;
      else if (text.charCodeAt(end) === Char.quote) {
        this.position = end + 1;
        return new Word(text.slice(start, end + 1), Tok.string);
      }
    }
    this.position = end;
    return new Word('"', Tok.invalid);
  }

  private punctuation(start: number, code: number): Word {
    const text = this.text;
    if (code < 128) {
      const candidates = PUNCTUATION_BY_START[code];
      const second = text.charCodeAt(start + 1);
      for (let i = 0; i < candidates.length; i++) {
        const spelling = candidates[i].text;
        if (spelling.length > 1 && spelling.charCodeAt(1) !== second) continue;
        if (spelling.length > 2 && spelling.charCodeAt(2) !== text.charCodeAt(start + 2)) continue;
        this.position = start + spelling.length;
        return candidates[i];
      }
    }
    const char = String.fromCodePoint(text.codePointAt(start) as number);
    this.position = start + char.length;
    return new Word(char, Tok.invalid);
  }
}

/** The words of a text that has no place in a file, such as two pasted tokens. Errors point at `span`. */
export function lexFragment(text: string, span: Span, words: Words, diagnostics: Diagnostics): Word[] {
  const lexer = new Lexer(text, span, words, diagnostics);
  const result: Word[] = [];
  for (let word = lexer.next(); word !== END; word = lexer.next()) if (word !== NEWLINE) result.push(word);
  return result;
}
