/**
 * What the checker asks about the extensions in `vulkan/`, when its own tables lack a name. The driver passes them in,
 * so that the entries for WebGPU need not bundle them.
 */

import type { Modes } from '../../../ir/interface.js';
import type { Type } from '../../../ir/types.js';
import type { Diagnostics } from '../../../source/diagnostics.js';
import type { Recipe } from '../../shared/recipes.js';
import type { BuiltinName } from '../builtins/declarations.js';
import type { Overload } from '../builtins/overload.js';
import type { AddedExtensions } from '../language/extensions.js';
import type { Gate } from '../language/gates.js';
import type { Keyword } from '../language/keywords.js';
import type { VariableSymbol } from '../tree/tree.js';

export interface ExtensionLayout {
  readonly gate: Gate;
  /** The field of `LayoutQualifiers` that the word sets. */
  readonly field: string;
  readonly takesNumber: boolean;
  /** For a word that declares execution modes, as in `layout(word) in;`: the storage qualifier, and the modes. */
  readonly declares?: readonly [storage: 'in' | 'out' | undefined, modes: Modes];
}

export interface Extensions extends AddedExtensions {
  /** Looks up a qualifier or a type. */
  keyword(text: string): Keyword | undefined;
  /** Returns the overloads that might take arguments of these types, or undefined if there is no such function. */
  overloads(name: string, types: readonly Type[]): readonly Overload[] | undefined;
  /** Returns the recipe that builds a function of the core as one intrinsic, if there is one. */
  nativeRecipe(name: string): Recipe | undefined;
  /** Returns the meanings of a `gl_` name across all stages. */
  meanings(name: string): readonly BuiltinName[];
  layout(word: string): ExtensionLayout | undefined;
  /** Reports what breaks a rule about a linked stage as a whole. */
  checkStage(modes: Modes, variables: readonly VariableSymbol[], diagnostics: Diagnostics): void;
}
