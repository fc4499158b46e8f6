/**
 * Reads passages: runs of source with no directive and no macro, whose tokens go to the parser as they stand.
 *
 * Most of a shader is such passages, and its variants differ only in which of them they take. So the variants share a
 * `LexedTexts`, in which the first to lex a passage records it for the others.
 */
import { getOrInsert } from '../../../ir/collections.js';
import type { LexedText, LexedTexts, Passage } from '../language/lexed-texts.js';
import { END, NEWLINE, Tok, type Word, Words } from '../language/words.js';
import type { Lexer } from './lexer.js';
import { spliceLines } from './spliced-text.js';
import type { TokenList } from './token-list.js';

/** Lexing a shorter passage takes less time than recording it. */
const FEWEST_RECORDED = 4;

/** Reads the passage that starts at the lexer's position. It may be empty. */
export function readPassage(lexer: Lexer, out: TokenList): void {
  for (;;) {
    const { position } = lexer;
    const word = lexer.next();
    if (word === END || word.kind === Tok.hash || word.macro !== undefined) {
      lexer.position = position;
      return;
    }
    lexer.atLineStart = word === NEWLINE;
    if (word !== NEWLINE) out.add(word, lexer.span);
  }
}

/** The passages of one open file, in a compilation that shares them. */
export class SharedPassages {
  readonly text: LexedText;
  /** The compilation's own word for each of the text's spellings, by id. */
  private readonly own: (Word | undefined)[];

  constructor(source: string, texts: LexedTexts) {
    const create = (): LexedText => ({ spliced: spliceLines(source), passages: new Map(), spellings: new Words() });
    this.text = getOrInsert(texts, source, create);
    this.own = new Array(this.text.spellings.all.length);
  }

  /** Does what `readPassage` does, from a recording if there is one that holds. */
  read(lexer: Lexer, out: TokenList): void {
    const { passages, spellings } = this.text;
    const { position, base, continuedComments } = lexer;
    const first = out.count;
    const recorded = passages.get(position);
    if (recorded && this.replay(recorded, lexer, out)) return;
    out.count = first;
    readPassage(lexer, out);
    // A comment that ends in a backslash gives a warning, and where it ends depends on the version of GLSL.
    if (out.count - first < FEWEST_RECORDED || lexer.continuedComments > continuedComments) return;
    passages.set(position, {
      words: out.words.slice(first, out.count).map((word) => (word.id < 0 ? word : spellings.copyOf(word))),
      offsets: out.spans.slice(first, out.count).map((span) => span - base),
      end: lexer.position,
      endsLine: lexer.atLineStart,
    });
  }

  /** Returns false if one of the passage's words is a macro in this compilation. */
  private replay({ words, offsets, end, endsLine }: Passage, lexer: Lexer, out: TokenList): boolean {
    const { own } = this;
    for (let i = 0; i < words.length; i++) {
      let word = words[i];
      if (word.id >= 0) word = own[word.id] ??= lexer.words.copyOf(word);
      if (word.macro !== undefined) return false;
      out.add(word, lexer.base + offsets[i]);
    }
    lexer.position = end;
    lexer.atLineStart = endsLine;
    return true;
  }
}
