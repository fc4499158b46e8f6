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
  /** With the position of each. Undefined for an object-like macro. */
  readonly parameters: ReadonlyMap<Word, number> | undefined;
  readonly body: readonly Word[];
  /** Marks the end of its expansion. Most macros are never used, so it is made when first needed. */
  end: Word | undefined;
  readonly pastes: boolean;
  /** Gives the text of a macro such as `__LINE__`, which depends on where it stands. */
  compute: ((span: number) => string) | undefined;
  predefined: boolean;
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

/** A word as a message quotes it. */
export function describe(word: Word): string {
  return word.kind <= Tok.newline ? word.text : `'${word.text}'`;
}

const BINARY_LEVELS = ['||', '^^', '&&', '|', '^', '&', '== !=', '< > <= >=', '<< >>', '+ -', '* / %'];

/** In the order of their kinds, from `Tok.hash` on. */
const OTHER_PUNCTUATION = '# ## ( ) [ ] { } . , : ; ? ! ~ ++ -- =';

export const PUNCTUATION: readonly Word[] = [
  ...OTHER_PUNCTUATION.split(' ').map((text, i) => new Word(text, Tok.hash + i)),
  ...'+= -= *= /= %= <<= >>= &= |= ^='.split(' ').map((text) => new Word(text, Tok.compoundAssign)),
  ...BINARY_LEVELS.flatMap((level, i) => level.split(' ').map((text) => new Word(text, Tok.binary, -1, 0, i + 1))),
];

/** Up to this length no two ASCII words have one hash, so their letters need no comparing. */
const HASHED_EXACTLY = 4;

export function hashStep(hash: number, code: number): number {
  return (Math.imul(hash, 131) + code) & 0x3fffffff;
}

export function hashOf(text: string): number {
  let hash = 0;
  for (let i = 0; i < text.length; i++) hash = hashStep(hash, text.charCodeAt(i));
  return hash;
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
    return this.intern(text, 0, text.length, hashOf(text), kind);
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
