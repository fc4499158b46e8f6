/** What the checker, the analyses and the emitter know of a resolved operator, constructor or built-in function. */
import type { Stage } from '../../../ir/interface.js';
import type { WgslIntrinsic } from '../../../ir/opcodes/wgsl-intrinsics.js';
import type { Value } from '../../../ir/values.js';
import type { Span } from '../../../source/files.js';
import type { Recipe } from '../../shared/recipes.js';
import type { Type } from '../types/types.js';

export const EXTENSIONS = [
  'f16',
  'clip_distances',
  'dual_source_blending',
  'subgroups',
  'subgroup_size_control',
  'primitive_index',
  'atomic_vec2u_min_max',
] as const;

/** What an `enable` directive can name. */
export type Extension = (typeof EXTENSIONS)[number];

/** Receives the errors of overload resolution and of constant evaluation. */
export interface Reporter {
  /** Reports an error that leaves no usable result, and abandons the statement. */
  fail(span: Span, message: string, hint?: string): never;
  /**
   * Reports a value that WGSL rejects, such as an overflow. It returns, and the caller goes on with any value of the
   * right type. It is silent in an operand that `&&` or `||` does not evaluate.
   */
  rejectValue(span: Span, message: string, hint?: string): void;
}

/** An overload with all its types settled. */
export interface Overload {
  /** The function's or the type's name, or the operator's symbol. */
  readonly name: string;
  readonly form: 'operator' | 'constructor' | 'function';
  /** One type for each argument. The checker converts the arguments to them. */
  readonly parameters: readonly Type[];
  readonly result: Type;
  readonly mustUse: boolean;
  /** The extension that must be enabled to call it. The checker tests this. */
  readonly extension: Extension | undefined;
  /** The stages that may call it, or undefined for all. The checker tests this for each entry point. */
  readonly stages: readonly Stage[] | undefined;
  /** The parameters whose arguments must be const-expressions, with bit `i` for parameter `i`. The checker tests this. */
  readonly constantParameters: number;
  /** Computes the result, if WGSL allows the overload in const-expressions. */
  readonly evaluate: ((args: readonly Value[], span: Span, reporter: Reporter) => Value) | undefined;
  /**
   * Rejects known arguments that are out of range, such as a divisor of zero. The others are undefined. It runs before
   * `evaluate`, whenever at least one argument is known, and again when the overrides have their values.
   */
  readonly check: ((args: readonly (Value | undefined)[], span: Span, reporter: Reporter) => void) | undefined;
  /** Builds the IR, with no guards. The functions on buffers have none, since they depend on the buffer's variable. */
  readonly recipe: Recipe | undefined;
  /** For a target that has this intrinsic, it replaces the recipe. */
  readonly intrinsic: WgslIntrinsic | undefined;
}
