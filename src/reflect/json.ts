/** Helpers that keep reflection plain JSON, which has no `undefined`, infinities, NaNs or 64-bit integers. */
import type { Scalar } from '../ir/values.js';
import type { JsonScalar } from './reflection.js';

export function jsonScalar(x: Scalar): JsonScalar {
  return typeof x === 'boolean' || (typeof x === 'number' && Number.isFinite(x)) ? x : String(x);
}

/** Copies the fields that have a value, to the end of `start` if that is given. */
export function defined<T extends object, Start extends object = object>(fields: T, start = {} as Start): Start & T {
  const all = start as T & Start;
  for (const key in fields) if (fields[key] !== undefined) (all as T)[key] = fields[key];
  return all;
}
