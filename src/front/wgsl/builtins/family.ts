/** The rows of the table of built-ins. A name has one or more families, and each offers overloads for a call. */
import type { Stage } from '../../../ir/interface.js';
import type { WgslIntrinsic } from '../../../ir/opcodes/wgsl-intrinsics.js';
import type { Value } from '../../../ir/values.js';
import type { Span } from '../../../source/files.js';
import type { Recipe } from '../../shared/recipes.js';
import type { Extension } from '../tree/overload.js';
import type { Type } from '../types/types.js';

export interface Call {
  readonly span: Span;
  /** The types of the arguments, after loading. */
  readonly types: readonly Type[];
  /** Unless every argument is a const-expression, no parameter may be abstract. */
  readonly allConstant: boolean;
}

export interface Signature {
  readonly parameters: readonly Type[];
  readonly result: Type;
}

/** Returns an error message if the arguments that are known break a rule. The others are undefined. */
export type Check = (args: readonly (Value | undefined)[], signature: Signature) => string | undefined;

/** What an overload means, whatever its types. `Overload` explains the fields that it has too. */
export interface Meaning {
  readonly recipe: Recipe | undefined;
  /** The overload is allowed in const-expressions, where it is computed by running `recipe` on constants. */
  readonly isConst?: boolean;
  /** Computes the result of a const-expression in place of `recipe`, and may throw a `ValueError`. */
  readonly fold?: (args: readonly Value[], signature: Signature) => Value;
  readonly check?: Check;
  /** The overload has a result, but a call may ignore it. */
  readonly mayIgnore?: boolean;
  readonly extension?: Extension;
  readonly stages?: readonly Stage[];
  readonly constantParameters?: number;
  readonly intrinsic?: WgslIntrinsic;
}

export interface Candidate extends Signature {
  readonly meaning: Meaning;
}

export interface Family {
  /** Lists the overloads that have about the shape of the arguments. Resolution then ranks them. */
  readonly candidates: (types: readonly Type[], template: Type | undefined) => Candidate[];
  /** Describes the parameters that the family takes, for the hint of an error. */
  readonly usage: (types: readonly Type[]) => string;
  /** The function's name is followed by a type, as in `bitcast<u32>`. */
  readonly takesTemplate?: boolean;
}

/** A family, and the function or operator that it belongs to. */
export type Row = readonly [name: string, family: Family];

/** Lists alternatives as a sentence does: `a, b or c`. */
export function alternatives(words: readonly string[]): string {
  return words.length > 1 ? `${words.slice(0, -1).join(', ')} or ${words.at(-1)}` : words[0];
}
