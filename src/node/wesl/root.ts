/** Finds the folder that `package::` stands for in a WESL import. */
import { basename, dirname, join, resolve, sep } from 'node:path';
import { FileError, readText, statOf } from '../files.js';
import { ancestors, type IncludeObserver } from '../includes.js';
import { loadNow } from './packages.js';

const DEFAULT_ROOT = 'shaders';

function rootNamedIn(settings: string): string {
  const { parse, TomlError } = loadNow<typeof import('smol-toml')>('smol-toml');
  try {
    const { root = DEFAULT_ROOT } = parse(readText(settings));
    if (typeof root !== 'string') throw new FileError(settings, "'root' must be a string");
    return resolve(dirname(settings), root);
  } catch (error) {
    throw error instanceof TomlError ? new FileError(settings, 'this is not valid TOML', error.line) : error;
  }
}

/**
 * The root is the one that the project's `wesl.toml` names, or else the nearest folder called `shaders`. A shader that
 * lies outside both has its own folder as the root. The result is an absolute path.
 */
export function packageRootOf(shader: string, observe?: IncludeObserver): string {
  const above = ancestors(dirname(resolve(shader)));
  const project = above.findIndex((folder) => statOf(join(folder, 'package.json')));
  const folders = project < 0 ? above : above.slice(0, project + 1);
  for (const folder of folders) {
    const settings = join(folder, 'wesl.toml');
    const found = statOf(settings)?.isFile() ?? false;
    observe?.(settings, found);
    const root = found && rootNamedIn(settings);
    if (root && resolve(shader).startsWith(join(root, sep))) return root;
  }
  return folders.find((folder) => basename(folder) === DEFAULT_ROOT) ?? folders[0];
}
