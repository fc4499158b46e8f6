/** The output for minified code. */

import { NO_SPAN } from '../../../source/files.js';
import type { Expression } from '../expression.js';
import { Output } from '../output.js';
import { shortestFloat } from './numbers.js';

/** The last character of one token and the first of the next, where the two would read as one token. */
const FUSED = /^([\w\x80-\uffff]{2}|\+\+|--|&&|>=|\/\*|->)$/;

/** Writes short names and short floats, and white space only where two tokens need it. */
export class CompactOutput extends Output {
  override readonly isCompact = true;
  protected lastToken = '';

  constructor(private readonly names: ReadonlyMap<Expression, string> = new Map()) {
    super();
  }

  override write(text: string): void {
    const token = text.trim();
    if (token) this.token(token);
  }

  override leaf(leaf: Expression): void {
    const short = this.names.get(leaf);
    if (short) this.token(short, leaf.text);
    else this.token(leaf.kind === 'float' ? shortestFloat(leaf.text) : leaf.text);
  }

  override endLine(): void {
    this.token('\n');
  }

  /** `name` is what readable code has in place of the token. */
  protected token(text: string, name?: string): void {
    if (FUSED.test(this.lastToken.slice(-1) + text[0])) super.write(' ', NO_SPAN);
    super.write(text, this.span, name);
    this.lastToken = text;
  }
}
