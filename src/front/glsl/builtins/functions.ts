/** Finds the overloads of a built-in function. Nothing is built until a shader calls something. */
import type { Type } from '../../../ir/types.js';
import { imageOverloads, isImageFunction } from './images.js';
import { invocationFunctions } from './invocations.js';
import { mathFunctions } from './math.js';
import { expandFamily, type Family, type Overload } from './overload.js';

let families: Map<string, Family[]> | undefined;
const expanded = new Map<string, readonly Overload[]>();
const expandedByImage = new Map<Type, Map<string, readonly Overload[]>>();

function familiesNamed(name: string): Family[] | undefined {
  if (!families) {
    families = new Map();
    for (const family of [...mathFunctions(), ...invocationFunctions()]) {
      for (const key of Object.keys(family.recipes)) families.set(key, [...(families.get(key) ?? []), family]);
    }
  }
  return families.get(name);
}

export function isBuiltinFunction(name: string): boolean {
  return familiesNamed(name) !== undefined || isImageFunction(name);
}

/** The overloads in any GLSL that might take a first argument of type `first`; undefined if there is no such function. */
export function builtinOverloads(name: string, first: Type | undefined): readonly Overload[] | undefined {
  let cache = expanded;
  if (first?.kind === 'image') {
    cache = expandedByImage.get(first) ?? new Map();
    expandedByImage.set(first, cache);
  }
  let overloads = cache.get(name);
  if (!overloads && isBuiltinFunction(name)) {
    overloads = familiesNamed(name)?.flatMap((family) => expandFamily(name, family));
    overloads ??= first?.kind === 'image' ? imageOverloads(name, first) : [];
    cache.set(name, overloads);
  }
  return overloads;
}
