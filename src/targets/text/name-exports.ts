/**
 * Gives a library's functions the names that they have in the target's language, and that reflection reports.
 *
 *   export @noise (vec2);  export @noise (vec3);  export @filter   =>   @noise_vec2f;  @noise_vec3f;  @filter_
 *
 * A text library is joined to other code, and shares one scope with it. So all its other names at module scope get an
 * export's name as a prefix: two libraries with different exports then have no name in common.
 */
import { overloadNames } from '../../interface/overload-names.js';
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

/** The overloads whose parameters a lowering has made those of another, as it makes a `float` of a `float16_t`. */
function findClashes({ exports, overloadNames: inSource }: Module): Set<Func> {
  const lowered = overloadNames(exports);
  const counts = new Map<string, number>();
  for (const name of lowered.values()) counts.set(name, (counts.get(name) ?? 0) + 1);
  const clashes = [...lowered].filter(([fn, name]) => counts.get(name) !== 1 && name !== inSource.get(fn));
  return new Set(clashes.map(([fn]) => fn));
}

export function nameExports(module: Module, { hasOverloads, isReserved, legal }: ExportNaming): boolean {
  const { exports, overloadNames: ownNames } = module;
  if (exports.length === 0) return false;
  const names = new Names(isReserved, legal);
  const given = new Map<string, string>();
  const clashing = findClashes(module);
  const isRenamed = (fn: Func): boolean => (hasOverloads ? clashing.has(fn) : ownNames.has(fn));
  const last = exports[exports.length - 1];
  module.privatePrefix = `${(ownNames.get(last) ?? last.name).replace(/_+$/, '')}_`;
  // The author's own names are claimed first, so that no overload's name pushes one aside.
  for (const fn of exports.filter((one) => !isRenamed(one))) {
    if (!given.has(fn.name)) given.set(fn.name, names.claimForGood(fn.name));
    fn.name = mustGet(given, fn.name);
  }
  for (const fn of exports.filter(isRenamed)) fn.name = names.claimForGood(mustGet(ownNames, fn));
  return true;
}

export const NAME_EXPORTS: Pass<ExportNaming> = { name: 'name-exports', run: nameExports };
