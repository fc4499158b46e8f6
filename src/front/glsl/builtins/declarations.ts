/** The kinds of built-in names, and the notation in which the tables declare built-in variables. */

import type { Builtin, Decorations } from '../../../ir/interface.js';
import { arrayOf, type Space, type StructType, type Type } from '../../../ir/types.js';
import type { Value } from '../../../ir/values.js';
import type { Recipe } from '../../shared/recipes.js';
import type { Gate } from '../language/gates.js';
import { builtinType } from '../language/type-names.js';
import type { BuiltinDeclaration } from '../tree/tree.js';

export const MAX = {
  drawBuffers: 8,
  clipDistances: 8,
  textureCoords: 8,
  patchVertices: 32,
  vertexStreams: 4,
  /** The largest texel offset. The smallest is -8. */
  texelOffset: 7,
} as const;

export interface BuiltinVariable extends BuiltinDeclaration {
  readonly kind: 'variable';
  readonly gate: Gate;
}

export type BuiltinName =
  | BuiltinVariable
  | { readonly kind: 'constant'; readonly gate: Gate; readonly type: Type; readonly value: Value }
  | { readonly kind: 'struct'; readonly gate: Gate; readonly type: StructType }
  /** A subgroup mask, computed from `gl_SubgroupInvocationID` and `gl_SubgroupSize`. */
  | { readonly kind: 'mask'; readonly gate: Gate; readonly type: Type; readonly recipe: Recipe };

/**
 * A row of a table of built-in variables. The declaration is written as in GLSL, without `gl_`, and `[<=8]` marks an
 * array that the shader sizes.
 */
export type Row = [declaration: string, gate: Gate, meaning?: Builtin | Decorations];

export function namesIn([declaration]: Row): string[] {
  return declaration
    .split(' ')
    .slice(1)
    .map((name) => `gl_${name}`);
}

export function variableOf(
  [declaration, gate, meaning = {}]: Row,
  space: Space,
  typeNamed = builtinType,
): BuiltinVariable {
  const [, base, open, length] = /^(\w+)(?:\[(<=)?(\d+)\])?/.exec(declaration) as string[];
  const type = length ? arrayOf(typeNamed(base), open ? 0 : Number(length)) : typeNamed(base);
  const decorations = typeof meaning === 'string' ? { builtin: meaning } : meaning;
  return { kind: 'variable', gate, type, space, decorations, maxLength: open ? Number(length) : undefined };
}
