/**
 * What the author wrote that has no meaning to the IR, and that readable output gives back: the texts with their
 * comments, and the names of constants.
 *
 * Constants are interned, so a name cannot be on the constant: `SAMPLES` and `4` are one value. Instead the front end
 * lists where each constant is mentioned, and how it is spelled there. The printer looks an operand up by the span of
 * the instruction that uses it. No pass has to maintain any of this, and none can make it wrong, since a spelling is
 * only ever used for the value that it has.
 */
import type { SourceFile, Span } from '../source/files.js';
import type { Inst } from './nodes.js';
import type { ScalarType } from './types.js';
import type { Value } from './values.js';

/** A constant expression with a name in it, or a literal in such an expression. Its value is a scalar, vector or matrix. */
export interface Spelling {
  /**
   * - `name`: the only operand is the definition.
   * - `operator`: arithmetic on one or two operands.
   * - `construct`: a conversion, or a vector made of its operands.
   */
  readonly form: 'literal' | 'name' | 'operator' | 'construct' | 'swizzle';
  /** The name, the operator, or the letters of the swizzle. */
  readonly text: string;
  readonly operands: readonly Spelling[];
  /** For WGSL's abstract numbers this is the type that they default to, and `value` is not yet rounded to it. */
  readonly scalar: ScalarType;
  readonly value: Value;
  /** Where a name is defined. */
  readonly span: Span;
  /** Whether it is or has a name that is defined in a function. */
  readonly isLocal: boolean;
  /** The number of operations, those in the definitions of names included. */
  readonly size: number;
}

export interface Mention {
  readonly constant: Inst;
  readonly span: Span;
  /** It is undefined for a literal. */
  readonly spelling: Spelling | undefined;
}

export interface SourceText {
  readonly file: SourceFile;
  readonly isWgsl: boolean;
}

export class Wording {
  texts: SourceText[] = [];
  readonly mentions: Mention[] = [];
  /** The spans of the source's statements, in no order. */
  readonly statements: Span[] = [];
}
