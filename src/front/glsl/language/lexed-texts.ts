/** The work of the lexer that the variants of a shader can share. `preprocess/passages.ts` says how. */
import type { Word, Words } from './words.js';

/** A text that is ready for the lexer. */
export interface SplicedText {
  /** The source with continued lines joined, and a line feed at the end of each line. A carriage return is a blank. */
  readonly text: string;
  /** A byte for each character, which is faster to read than a string. A final line feed is the sentinel. */
  readonly codes: Uint8Array;
  /** The positions in `text` at which lines were spliced, each with the number of characters removed up to there. */
  readonly splices: readonly (readonly [position: number, removed: number])[];
}

/** A run of tokens with no directive and no macro. */
export interface Passage {
  /** The names and numbers among these belong to the text's `spellings`. */
  readonly words: readonly Word[];
  /** The span of each word, less that of the text's first character. */
  readonly offsets: Int32Array;
  /** The lexer's position after the passage, and whether a line starts there. */
  readonly end: number;
  readonly endsLine: boolean;
}

export interface LexedText {
  readonly spliced: SplicedText;
  /** The recorded passages, by the lexer's position before them. */
  readonly passages: Map<number, Passage>;
  /** The words of the passages. Each compilation has words of its own, since they hold its macros and keywords. */
  readonly spellings: Words;
}

/** What earlier compilations have lexed, for each text. */
export type LexedTexts = Map<string, LexedText>;
