/**
 * Reduces a module to one entry point, since later passes and the emitters handle only one.
 *
 *   entry @a { call @f };  entry @b { call @g; load @buffer }   =>   entry @a { call @f }
 *
 * The other entry points are removed, with their inputs and outputs and the functions and globals that only they reach.
 * Exported functions stay, and so does a resource that no code mentions.
 */
import { chooseEntryPoint, type EntryPointChoice } from '../interface/choose-entry-point.js';
import type { Module } from '../ir/module.js';
import { isIo } from '../ir/nodes.js';
import { calleesFirst, globalsReachedBy } from '../ir/walk.js';
import type { Pass, Reporter } from '../pass/pass.js';
import { NO_SPAN } from '../source/files.js';

export function selectEntryPoint(module: Module, choice: EntryPointChoice, { diagnostics }: Reporter): boolean {
  const all = module.entryPoints.map((entry) => ({ name: entry.fn.name, stage: entry.stage, entry }));
  const { entry } = chooseEntryPoint(all, choice, (message, hint) => diagnostics.fatal(NO_SPAN, message, hint));
  const { io } = entry;
  if (all.length === 1 && !io) return false;

  module.entryPoints = [entry];
  entry.io = null;
  const called = new Set(calleesFirst(module.roots));
  const uncalled = module.functions.filter((fn) => !called.has(fn));
  if (uncalled.length === 0 && module.variables.every((one) => !isIo(one) || io?.includes(one))) return true;
  const mentioned = globalsReachedBy(uncalled);
  const used = globalsReachedBy(module.roots);
  module.functions = module.functions.filter((fn) => called.has(fn));
  module.variables = module.variables.filter(
    (variable) => used.has(variable) || (isIo(variable) ? (io?.includes(variable) ?? true) : !mentioned.has(variable)),
  );
  for (const variable of mentioned) if (!used.has(variable)) variable.decorations.referenced = undefined;
  return true;
}

export const SELECT_ENTRY_POINT: Pass<EntryPointChoice> = { name: 'select-entry-point', run: selectEntryPoint };
