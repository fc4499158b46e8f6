/** A token is a `Word` and a span. Each spelling has one `Word`, so tokens compare by identity and carry no text. */

export enum Tok {
  end,
  newline,
  /** Marks the end of a macro's expansion. Only the expander sees it. */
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
  /** A compound assignment, such as `+=`. */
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
  /** It is undefined for an object-like macro. */
  readonly parameters: readonly Word[] | undefined;
  readonly body: readonly Word[];
  /** For each word of a function-like macro's body, the position of the parameter that it names, or -1. */
  readonly uses: readonly number[];
  readonly pastes: boolean;
  /** Computes the text of a macro such as `__LINE__`, which depends on where it is used. */
  compute: ((span: number) => string) | undefined;
  predefined: boolean;
  expanding: boolean;
}

const SMALL_G = 103;

export class Word {
  macro: Macro | undefined = undefined;
  /**
   * A macro name inside its own expansion is "painted blue": it becomes a copy that never expands. This points from the
   * copy to the interned word.
   */
  original: Word | undefined = undefined;
  /** On a copy of the first token of a macro that may stand for a constant: the macro's name, and where it is defined. */
  starts: { readonly name: string; readonly span: number } | undefined = undefined;
  /** The next word in the same hash bucket. */
  chain: Word | undefined = undefined;
  /** Whether the word starts with `gl_`. */
  readonly isBuiltin: boolean;

  constructor(
    readonly text: string,
    public kind: Tok,
    /** The index of an interned word in side tables. */
    readonly id = -1,
    readonly hash = 0,
    /** The precedence of a binary operator. A higher one binds tighter. */
    readonly precedence = 0,
  ) {
    this.isBuiltin = text.charCodeAt(0) === SMALL_G && text.startsWith('gl_');
  }
}

export const END = new Word('the end of the file', Tok.end);
export const NEWLINE = new Word('the end of the line', Tok.newline);

/** Quotes a word for an error message. */
export function describe(word: Word): string {
  return word.kind <= Tok.newline ? word.text : `'${word.text}'`;
}

const BINARY_LEVELS = ['||', '^^', '&&', '|', '^', '&', '== !=', '< > <= >=', '<< >>', '+ -', '* / %'];

/** Punctuation, in the order of `Tok` from `Tok.hash` on. */
const OTHER_PUNCTUATION = '# ## ( ) [ ] { } . , : ; ? ! ~ ++ -- =';

const punctuator = (text: string, kind: Tok, precedence = 0): Word =>
  new Word(text, kind, -1, hashOf(text), precedence);

export function isPunctuation({ kind }: Word): boolean {
  return kind >= Tok.hash && kind <= Tok.binary;
}

export const PUNCTUATION: readonly Word[] = [
  ...OTHER_PUNCTUATION.split(' ').map((text, i) => punctuator(text, Tok.hash + i)),
  ...'+= -= *= /= %= <<= >>= &= |= ^='.split(' ').map((text) => punctuator(text, Tok.compoundAssign)),
  ...BINARY_LEVELS.flatMap((level, i) => level.split(' ').map((text) => punctuator(text, Tok.binary, i + 1))),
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

/** Interns the names and numbers of one shader. The lexer hashes a word as it reads it. */
export class Words {
  readonly all: Word[] = [];
  /** Called for each new word. */
  onNew: ((word: Word) => void) | undefined = undefined;
  private buckets = new Array<Word | undefined>(512).fill(undefined);

  intern(source: string, start: number, end: number, hash: number, kind: Tok): Word {
    const length = end - start;
    for (let word = this.buckets[hash & (this.buckets.length - 1)]; word; word = word.chain) {
      if (word.hash !== hash || word.text.length !== length) continue;
      if (length <= HASHED_EXACTLY || source.slice(start, end) === word.text) return word;
    }
    return this.add(new Word(source.slice(start, end), kind, this.all.length, hash));
  }

  named(text: string, kind = Tok.identifier): Word {
    return this.withHash(text, hashOf(text), kind);
  }

  /** Returns the word that is spelled as one from another table. */
  copyOf({ text, hash, kind }: Word): Word {
    return this.withHash(text, hash, kind);
  }

  private withHash(text: string, hash: number, kind: Tok): Word {
    for (let word = this.buckets[hash & (this.buckets.length - 1)]; word; word = word.chain)
      if (word.hash === hash && word.text === text) return word;
    return this.add(new Word(text, kind, this.all.length, hash));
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
