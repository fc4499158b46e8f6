/** Finds the overloads of a built-in function. Each group of functions is built when a shader first calls one. */
import { getOrInsert } from '../../../ir/collections.js';
import type { Type } from '../../../ir/types.js';
import { BIT_FUNCTIONS } from './bits.js';
import { imageOverloads, isImageFunction } from './images.js';
import { mathFunctions } from './math.js';
import { MEMORY_FUNCTIONS } from './memory.js';
import { expandFamily, type Family, type Group, type Overload } from './overload.js';
import { STAGE_FUNCTIONS } from './stages.js';
import { SUBGROUP_FUNCTIONS } from './subgroups.js';

/** A name belongs to the first group whose pattern matches it, and otherwise to the math functions. */
export const GROUPS: readonly Group[] = [SUBGROUP_FUNCTIONS, MEMORY_FUNCTIONS, STAGE_FUNCTIONS, BIT_FUNCTIONS];

const built = new Map<Group['families'], Map<string, Family[]>>();
const expanded = new Map<string, readonly Overload[]>();
const byFirstParameter = new Map<Type | undefined, Map<string, readonly Overload[]>>();

function familiesNamed(name: string): Family[] | undefined {
  const families = GROUPS.find(({ pattern }) => pattern.test(name))?.families ?? mathFunctions;
  return getOrInsert(built, families, () => {
    const byName = new Map<string, Family[]>();
    for (const family of families()) for (const key in family.recipes) getOrInsert(byName, key, () => []).push(family);
    return byName;
  }).get(name);
}

export function isBuiltinFunction(name: string): boolean {
  return isImageFunction(name) || familiesNamed(name) !== undefined;
}

/**
 * Returns the overloads, of all GLSL versions, that might take a first argument of type `first`, or undefined if there
 * is no such function.
 */
export function builtinOverloads(name: string, first: Type | undefined): readonly Overload[] | undefined {
  if (isImageFunction(name)) return overloadsStartingWith(name, first);
  const overloads = expanded.get(name) ?? familiesNamed(name)?.flatMap((family) => expandFamily(name, family));
  if (overloads) expanded.set(name, overloads);
  return overloads;
}

/** Returns the overloads whose first parameter has exactly the type `first`. Most calls match one of these few. */
export function overloadsStartingWith(name: string, first: Type | undefined): readonly Overload[] {
  const known = byFirstParameter.get(first);
  let overloads = known?.get(name);
  if (overloads) return overloads;
  if (isImageFunction(name)) overloads = first?.kind === 'image' ? imageOverloads(name, first) : [];
  else overloads = builtinOverloads(name, first)?.filter(({ parameters }) => parameters[0]?.type === first) ?? [];
  if (overloads.length > 0) byFirstParameter.set(first, (known ?? new Map()).set(name, overloads));
  return overloads;
}
