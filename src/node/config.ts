/** A config file: a JavaScript module that exports a user's passes, rules and targets, for the command line and the plugin. */
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { checkChoice, checkOptions, listMadeBy, type OptionTable } from '../driver/option-checks.js';
import {
  type AnyTarget,
  COMPILE_OPTIONS,
  type CompileOptions,
  TARGETS,
  type TargetName,
  type UserRule,
} from '../driver/options.js';
import type { UserTarget } from '../targets/target.js';
import { blamingFile, FileError, readBytes } from './files.js';

export interface Config extends Pick<CompileOptions, 'passes' | 'rules'> {
  targets?: readonly UserTarget[];
}

const CONFIG: OptionTable<Config> = {
  passes: COMPILE_OPTIONS.passes,
  rules: COMPILE_OPTIONS.rules,
  targets: listMadeBy('defineTarget', 'extension'),
};

const loaded = new Map<string, Config>();

/**
 * Runs a config file, and returns its default export, or else those of its named exports that a config has.
 *
 * @throws {FileError} if the file cannot be run, or exports something else.
 */
export async function loadConfig(path: string): Promise<Config> {
  if (loaded.has(path)) return loadedConfig(path);
  // Node's own error for a missing file would name the file of tepui that imports it.
  readBytes(path);
  const url = pathToFileURL(resolve(path)).href;
  const exports = await import(/* @vite-ignore */ /* webpackIgnore: true */ url).catch((error: unknown) => {
    const { message = String(error), stack = '' } = Object(error) as Partial<Error>;
    const line = Number(/^:(\d+)/.exec(stack.split(url)[1] ?? '')?.[1] ?? 0);
    throw new FileError(path, `cannot load it: ${message}`, line);
  });
  const given = exports.default ?? Object.fromEntries(Object.entries(exports).filter(([name]) => name in CONFIG));
  // A file that holds only rules may export their list.
  const config = Array.isArray(given) ? { rules: given } : given;
  blamingFile(path, () => checkOptions('a config', config, CONFIG));
  if (Object.keys(config).length === 0)
    throw new FileError(path, `it exports none of ${Object.keys(CONFIG).join(', ')}`);
  loaded.set(path, config);
  return config;
}

/** Runs a config file for its rules. An empty list is an error, so that proving nothing cannot pass for a proof. */
export async function loadRules(path: string): Promise<readonly UserRule[]> {
  const { rules = [] } = await loadConfig(path);
  if (rules.length === 0) throw new FileError(path, 'it exports no rules');
  return rules;
}

/** Finds a target by name among a config's and the built-in ones. */
export function findTarget(name: string, { targets = [] }: Config): AnyTarget {
  checkChoice('target', name, [...TARGETS, ...targets.map((target) => target.name)]);
  return targets.find((target) => target.name === name) ?? (name as TargetName);
}

/** Returns a config that this thread has loaded before. Importing is asynchronous, but compiling is not. */
export function loadedConfig(path: string | undefined): Config {
  if (path === undefined) return {};
  const config = loaded.get(path);
  if (!config) throw new Error(`${path} has not been loaded`);
  return config;
}
