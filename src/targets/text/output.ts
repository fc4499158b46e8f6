/** The buffer that renderers write to. */

import { NO_SPAN, type Span } from '../../source/files.js';
import type { Expression } from './expression.js';

/** Where a piece of the output came from. The piece runs up to the offset of the next mapping. */
export interface Mapping {
  readonly offset: number;
  readonly span: Span;
  /** The readable name of a symbol that the minifier has renamed. */
  readonly name: string | undefined;
}

/** The comments around a statement or declaration, as lines. An empty string is an empty line. */
export interface Remark {
  above: readonly string[];
  beside: string;
  below: readonly string[];
}

/** Collects the text that a renderer writes. This class keeps the layout, and the minifier's subclass drops it. */
export class Output {
  readonly isCompact: boolean = false;
  text = '';
  /** The span of the innermost node that is being written. */
  span: Span = NO_SPAN;
  /** If a source map is wanted, the list that gets a mapping for each piece of the text. */
  mappings: Mapping[] | undefined = undefined;
  /** If comments are wanted, those of each node that has any. */
  remarks: ReadonlyMap<object, Remark> | undefined = undefined;

  /** Starts a node, and returns the span to go back to at its end. */
  enter(span: Span): Span {
    const outer = this.span;
    if (span !== NO_SPAN) this.span = span;
    return outer;
  }

  /**
   * Writes a token with its surrounding white space, or white space alone. Any line break must come first in `text`.
   */
  write(text: string, span: Span = this.span, name?: string): void {
    this.mappings?.push({ offset: this.text.length, span, name });
    this.text += text;
  }

  leaf({ text }: Expression): void {
    this.write(text);
  }

  /** Writes a line break that the language needs. */
  endLine(): void {
    this.write('\n');
  }
}
