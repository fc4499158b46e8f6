/** The names that every module has, unless it declares them itself. */
import { isBuiltinFunction } from '../builtins/index.js';
import { channelTypeOf, TEXTURE_NAMES, textureOf, textureShape } from '../types/textures.js';
import {
  BOOL,
  COMPARISON_SAMPLER,
  F16,
  F32,
  I32,
  matrixOf,
  SAMPLER,
  type Type,
  U32,
  vectorOf,
} from '../types/types.js';
import type { Meaning } from './checker.js';

export const ADDRESS_SPACES = ['function', 'private', 'workgroup', 'uniform', 'storage', 'immediate'] as const;
export const ACCESS_MODES = ['read', 'write', 'read_write'] as const;

const GENERATOR: Meaning = { kind: 'generator' };
const BUILTIN: Meaning = { kind: 'builtin' };
const TEXEL_FORMAT: Meaning = { kind: 'texel format' };

let table: Map<string, Meaning> | undefined;

/** The types, the generators of types, the address spaces and the access modes. */
export function predeclaredNames(): ReadonlyMap<string, Meaning> {
  if (table) return table;
  const names = new Map<string, Meaning>();
  const addType = (name: string, type: Type): unknown => names.set(name, { kind: 'type', type });
  for (const type of [BOOL, I32, U32, F32, F16, SAMPLER, COMPARISON_SAMPLER]) addType(type.name, type);
  for (const name of ['array', 'atomic', 'buffer', 'ptr']) names.set(name, GENERATOR);
  for (const length of [2, 3, 4]) {
    names.set(`vec${length}`, GENERATOR);
    for (const [suffix, scalar] of Object.entries({ f: F32, h: F16, i: I32, u: U32 }))
      addType(`vec${length}${suffix}`, vectorOf(scalar, length));
    for (const rows of [2, 3, 4]) {
      names.set(`mat${length}x${rows}`, GENERATOR);
      addType(`mat${length}x${rows}f`, matrixOf(F32, length, rows));
      addType(`mat${length}x${rows}h`, matrixOf(F16, length, rows));
    }
  }
  for (const name of TEXTURE_NAMES) {
    const { usage } = textureShape(name);
    if (usage === 'depth' || usage === 'external') addType(name, textureOf(name));
    else names.set(name, GENERATOR);
  }
  for (const name of ADDRESS_SPACES) names.set(name, { kind: 'address space' });
  for (const name of ACCESS_MODES) names.set(name, { kind: 'access mode' });
  table = names;
  return names;
}

export function predeclared(name: string): Meaning | undefined {
  const listed = predeclaredNames().get(name);
  if (listed) return listed;
  if (isBuiltinFunction(name)) return BUILTIN;
  return channelTypeOf(name) && TEXEL_FORMAT;
}
