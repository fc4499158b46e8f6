/**
 * Reduces a module to one entry point, since later passes and the emitters handle only one.
 *
 *   entry @a { call @f };  entry @b { call @g; load @buffer }   =>   entry @a { call @f }
 *
 * The other entry points are removed, with their inputs and outputs and the functions and globals that only they reach.
 * Exported functions stay, and so does a resource that no code mentions, unless the entry point states its static use.
 * Such a resource may then share its binding with one that is used.
 */
import { chooseEntryPoint, type EntryPointChoice } from '../interface/choose-entry-point.js';
import type { Module } from '../ir/module.js';
import { isIo, type Variable } from '../ir/nodes.js';
import { calleesFirst, globalsReachedBy } from '../ir/walk.js';
import type { Pass, Reporter } from '../pass/pass.js';
import { NO_SPAN } from '../source/files.js';

export function selectEntryPoint(module: Module, choice: EntryPointChoice, { diagnostics }: Reporter): boolean {
  if (module.isLibrary) return false;
  const all = module.entryPoints.map((entry) => ({ name: entry.fn.name, stage: entry.stage, entry }));
  const { entry } = chooseEntryPoint(all, choice, (message, hint) => diagnostics.fatal(NO_SPAN, message, hint));
  const { io, staticUse } = entry;
  if (all.length === 1 && !io && !staticUse) return false;

  module.entryPoints = [entry];
  entry.io = null;
  const called = new Set(calleesFirst(module.roots));
  const uncalled = module.functions.filter((fn) => !called.has(fn));
  if (!staticUse && uncalled.length === 0 && module.variables.every((one) => !isIo(one) || io?.includes(one)))
    return true;
  const mentioned = globalsReachedBy(uncalled);
  const used = globalsReachedBy(module.roots);
  module.functions = module.functions.filter((fn) => called.has(fn));
  for (const variable of staticUse?.variables ?? []) used.add(variable);
  const staysUnused = (variable: Variable): boolean =>
    isIo(variable) ? (io?.includes(variable) ?? true) : !staticUse && !mentioned.has(variable);
  module.variables = module.variables.filter((variable) => used.has(variable) || staysUnused(variable));
  for (const variable of mentioned) if (!used.has(variable)) variable.decorations.referenced = undefined;
  return true;
}

export const SELECT_ENTRY_POINT: Pass<EntryPointChoice> = { name: 'select-entry-point', run: selectEntryPoint };
