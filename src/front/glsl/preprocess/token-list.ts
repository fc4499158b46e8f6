import type { Diagnostics } from '../../../source/diagnostics.js';
import type { Span } from '../../../source/files.js';
import { LIMITS } from '../../../source/limits.js';
import type { Word } from '../language/words.js';

/** An estimate for the initial size of the arrays. Few shaders have shorter tokens on average. */
const CHARACTERS_PER_TOKEN = 4;
/** A long source is mostly comments and code that is left out, and V8 is slow to allocate a longer array than this. */
const MOST_EXPECTED_TOKENS = 16_000;

/** The tokens that the preprocessor has produced so far. */
export class TokenList {
  readonly words: Word[];
  spans: Int32Array;
  /** How many of `words` and `spans` are filled. */
  count = 0;

  constructor(
    characters: number,
    private readonly diagnostics: Diagnostics,
  ) {
    this.spans = new Int32Array(Math.min(1 + Math.floor(characters / CHARACTERS_PER_TOKEN), MOST_EXPECTED_TOKENS));
    this.words = new Array(this.spans.length);
  }

  add(word: Word, span: Span): void {
    if (this.count === this.words.length) this.makeRoom(span);
    this.spans[this.count] = span;
    this.words[this.count++] = word;
  }

  /** Grows the arrays ahead of time, since a store that may grow its array is several times slower. */
  private makeRoom(span: Span): void {
    const { spans, count } = this;
    if (count >= LIMITS.tokens)
      this.diagnostics.fatal(span, `the shader is longer than the limit of ${LIMITS.tokens} tokens`);
    this.words.length = Math.min(count * 3, LIMITS.tokens);
    this.spans = new Int32Array(this.words.length);
    this.spans.set(spans);
  }
}
