/** What a built-in name may be, and the notation in which variables are declared. */
import type { Builtin, Decorations } from '../../../ir/interface.js';
import { arrayOf, type Space, type StructType, type Type } from '../../../ir/types.js';
import type { Value } from '../../../ir/values.js';
import type { Gate } from '../language/gates.js';
import { builtinType } from '../language/type-names.js';
import type { Recipe } from '../tree/tree.js';

export const MAX = {
  drawBuffers: 8,
  clipDistances: 8,
  textureCoords: 8,
  patchVertices: 32,
  vertexStreams: 4,
  /** The least is -8. */
  texelOffset: 7,
} as const;

export interface BuiltinVariable {
  readonly kind: 'variable';
  readonly gate: Gate;
  readonly type: Type;
  readonly space: Space;
  readonly decorations: Decorations;
  /** Of an array whose length the shader decides. */
  readonly maxLength: number | undefined;
}

export type BuiltinName =
  | BuiltinVariable
  | { readonly kind: 'constant'; readonly gate: Gate; readonly type: Type; readonly value: Value }
  | { readonly kind: 'struct'; readonly gate: Gate; readonly type: StructType }
  /** Computed from `gl_SubgroupInvocationID` and `gl_SubgroupSize`. */
  | { readonly kind: 'mask'; readonly gate: Gate; readonly type: Type; readonly recipe: Recipe };

/** Declarations as in GLSL, without `gl_`; `[<=8]` is an array that the shader sizes. Then the gate and the meaning. */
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
