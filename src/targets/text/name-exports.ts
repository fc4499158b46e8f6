/**
 * Gives a library's functions the names that they have in the target's language, and that reflection reports.
 *
 *   export @noise (vec2);  export @noise (vec3);  export @filter   =>   @noise_vec2f;  @noise_vec3f;  @filter_
 *
 * A text library is joined to other code, and shares one scope with it. So all its other names at module scope get an
 * export's name as a prefix: two libraries with different exports then have no name in common.
 */
import { mustGet } from '../../ir/collections.js';
import type { Module } from '../../ir/module.js';
import type { Func } from '../../ir/nodes.js';
import type { Pass } from '../../pass/pass.js';
import { Names } from './names.js';

export interface ExportNaming {
  /** Whether functions may share a name if their parameters differ. */
  readonly hasOverloads: boolean;
  /** The words that a function may not be called, which include the built-ins that it would hide. */
  readonly isReserved: (word: string) => boolean;
  readonly legal?: (name: string) => string;
}

export function nameExports(module: Module, { hasOverloads, isReserved, legal }: ExportNaming): boolean {
  const { exports, overloadNames } = module;
  if (exports.length === 0) return false;
  const names = new Names(isReserved, legal);
  const given = new Map<string, string>();
  const isRenamed = (fn: Func): boolean => !hasOverloads && overloadNames.has(fn);
  const last = exports[exports.length - 1];
  module.privatePrefix = `${(overloadNames.get(last) ?? last.name).replace(/_+$/, '')}_`;
  // The author's own names are claimed first, so that no overload's name pushes one aside.
  for (const fn of exports.filter((one) => !isRenamed(one))) {
    if (!given.has(fn.name)) given.set(fn.name, names.claimForGood(fn.name));
    fn.name = mustGet(given, fn.name);
  }
  for (const fn of exports.filter(isRenamed)) fn.name = names.claimForGood(mustGet(overloadNames, fn));
  return true;
}

export const NAME_EXPORTS: Pass<ExportNaming> = { name: 'name-exports', run: nameExports };
