/** The form of the tables in this folder, each of which lists what one feature adds to GLSL. */

import type { Capability } from '../../../features/capabilities.js';
import type { Modes } from '../../../ir/interface.js';
import type { Type } from '../../../ir/types.js';
import type { Span } from '../../../source/files.js';
import type { Recipe } from '../../shared/recipes.js';
import type { Row } from '../builtins/declarations.js';
import type { Family, Overload } from '../builtins/overload.js';
import type { Checker } from '../check/checker.js';
import type { Extensions } from '../check/extensions.js';
import type { Hooks } from '../check/hooks.js';
import type { ScopeSymbol } from '../check/scopes.js';
import type { Gate } from '../language/gates.js';

/** A built-in name, with the code that gives its meaning. */
export type NamedSymbol = readonly [name: string, gate: Gate, meaning: (c: Checker, span: Span) => ScopeSymbol];

/** Lists of names are separated by spaces. The tables that are functions are built when a shader first needs them. */
export interface Feature extends Partial<Omit<Hooks, 'symbol'>> {
  /** The extensions, without `GL_`. There are none if the core has them. */
  readonly extensions?: string;
  /** Where they can be enabled. The default is `140 es310`. */
  readonly gate?: Gate;
  /** For an extension, all the others that it enables, directly or not. */
  readonly implies?: Readonly<Record<string, string>>;
  /** The macros of the extensions are defined only for a target that has this. */
  readonly capability?: Capability;
  /** Qualifiers outside `layout`. Those that `check/qualifiers.ts` puts in no group end up in `Qualifiers.memory`. */
  readonly qualifiers?: readonly (readonly [words: string, gate: Gate])[];
  /** Qualifiers in `layout`, as in `check/layout-qualifiers.ts`. A word of the core may be listed to widen its gate. */
  readonly layouts?: readonly (readonly [words: string, gate: Gate, field?: string])[];
  /** Qualifiers that set execution modes, as in `layout(word) in;`. */
  readonly modes?: readonly (readonly [word: string, gate: Gate, storage: 'in' | 'out' | undefined, modes: Modes])[];
  /** Signatures and declarations in any feature may use these names. */
  readonly types?: () => readonly (readonly [name: string, type: Type, gate: Gate])[];
  readonly functions?: () => readonly Family[];
  /** The overloads that no family can list, since they follow from the types of the arguments. */
  readonly overloads?: (name: string, first: Type | undefined, all: readonly Type[]) => readonly Overload[] | undefined;
  /** Recipes that replace those of the core's subgroup functions, or of its pure ones unless all arguments are constant. */
  readonly nativeRecipes?: Readonly<Record<string, Recipe>>;
  /** Built-in variables. A name of the core may be listed to give it to another stage. */
  readonly inputs?: readonly Row[];
  readonly outputs?: readonly Row[];
  readonly checkStage?: Extensions['checkStage'];
  readonly symbols?: readonly NamedSymbol[];
  /** Built-in constants of one scalar type, by their names without `gl_`. */
  readonly constants?: readonly (readonly [type: string, gate: Gate, values: Readonly<Record<string, number>>])[];
}
