/** A token is a `Word` and a span. Each spelling has one `Word`, so tokens compare by identity and carry no text. */

export enum Tok {
  end,
  newline,
  /** Closes a macro's expansion, within the expander alone. */
  macroEnd,
  invalid,
  number,
  string,
  hash,
  paste,

  leftParen,
  rightParen,
  leftBracket,
  rightBracket,
  leftBrace,
  rightBrace,
  dot,
  comma,
  colon,
  semicolon,
  question,
  bang,
  tilde,
  increment,
  decrement,
  assign,
  /** `+=` and its kin. */
  compoundAssign,
  /** An operator with a precedence. */
  binary,

  // The preprocessor knows only identifiers. The parser turns some into the keywords that follow.
  identifier,
  reserved,
  type,
  qualifier,
  layout,
  precision,
  struct,
  true,
  false,
  if,
  else,
  switch,
  case,
  default,
  for,
  while,
  do,
  break,
  continue,
  return,
  discard,
}

export interface Macro {
  /** Undefined for an object-like macro. */
  readonly parameters: readonly Word[] | undefined;
  readonly body: readonly Word[];
  /** For each word of the body, the parameter that it is, or -1. */
  readonly slots: readonly number[];
  readonly pastes: boolean;
  /** Marks the end of its expansion. */
  readonly end: Word;
  /** Gives the text of a macro such as `__LINE__`, which depends on where it stands. */
  readonly compute: ((span: number) => string) | undefined;
  readonly predefined: boolean;
  expanding: boolean;
}

const SMALL_G = 103;

export class Word {
  macro: Macro | undefined = undefined;
  /** A name met within its own expansion never expands again. It goes on as a stand-in, which points back here. */
  standsFor: Word | undefined = undefined;
  /** The next in its hash bucket. */
  chain: Word | undefined = undefined;
  /** It starts with `gl_`. */
  readonly isBuiltin: boolean;

  constructor(
    readonly text: string,
    public kind: Tok,
    /** Of an interned word: its index into side tables. */
    readonly id = -1,
    readonly hash = 0,
    /** Of a binary operator: the higher, the tighter. */
    readonly precedence = 0,
  ) {
    this.isBuiltin = text.charCodeAt(0) === SMALL_G && text.startsWith('gl_');
  }
}

export const END = new Word('the end of the file', Tok.end);
export const NEWLINE = new Word('the end of the line', Tok.newline);

const BINARY_LEVELS = ['||', '^^', '&&', '|', '^', '&', '== !=', '< > <= >=', '<< >>', '+ -', '* / %'];

const OTHER_PUNCTUATION: [string, Tok][] = [
  ['#', Tok.hash],
  ['##', Tok.paste],
  ['(', Tok.leftParen],
  [')', Tok.rightParen],
  ['[', Tok.leftBracket],
  [']', Tok.rightBracket],
  ['{', Tok.leftBrace],
  ['}', Tok.rightBrace],
  ['.', Tok.dot],
  [',', Tok.comma],
  [':', Tok.colon],
  [';', Tok.semicolon],
  ['?', Tok.question],
  ['!', Tok.bang],
  ['~', Tok.tilde],
  ['++', Tok.increment],
  ['--', Tok.decrement],
  ['=', Tok.assign],
];

export const PUNCTUATION: readonly Word[] = [
  ...OTHER_PUNCTUATION.map(([text, kind]) => new Word(text, kind)),
  ...'+= -= *= /= %= <<= >>= &= |= ^='.split(' ').map((text) => new Word(text, Tok.compoundAssign)),
  ...BINARY_LEVELS.flatMap((level, i) => level.split(' ').map((text) => new Word(text, Tok.binary, -1, 0, i + 1))),
];

/** Up to this length no two ASCII words have one hash, so their letters need no comparing. */
const HASHED_EXACTLY = 4;

export function hashStep(hash: number, code: number): number {
  return (Math.imul(hash, 131) + code) & 0x3fffffff;
}

/** The names and numbers of one shader. A lookup hashes the source in place, and cuts a string only for a new word. */
export class Words {
  readonly all: Word[] = [];
  /** Told of each new word. */
  onNew: ((word: Word) => void) | undefined = undefined;
  private buckets = new Array<Word | undefined>(512).fill(undefined);

  intern(source: string, start: number, end: number, hash: number, kind: Tok): Word {
    const length = end - start;
    for (let word = this.buckets[hash & (this.buckets.length - 1)]; word; word = word.chain) {
      const text = word.text;
      if (word.hash !== hash || text.length !== length) continue;
      if (length <= HASHED_EXACTLY) return word;
      let i = 0;
      while (i < length && text.charCodeAt(i) === source.charCodeAt(start + i)) i++;
      if (i === length) return word;
    }
    return this.add(new Word(source.slice(start, end), kind, this.all.length, hash));
  }

  named(text: string, kind = Tok.identifier): Word {
    let hash = 0;
    for (let i = 0; i < text.length; i++) hash = hashStep(hash, text.charCodeAt(i));
    return this.intern(text, 0, text.length, hash, kind);
  }

  private add(word: Word): Word {
    this.all.push(word);
    if (this.all.length * 2 > this.buckets.length) {
      this.buckets = new Array<Word | undefined>(this.buckets.length * 4).fill(undefined);
      for (const known of this.all) this.link(known);
    } else {
      this.link(word);
    }
    this.onNew?.(word);
    return word;
  }

  private link(word: Word): void {
    const bucket = word.hash & (this.buckets.length - 1);
    word.chain = this.buckets[bucket];
    this.buckets[bucket] = word;
  }
}
