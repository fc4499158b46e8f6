/** Finds what `#include` names, among files and in npm packages. */

import { realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { LexedTexts } from '../front/glsl/language/lexed-texts.js';
import { type GlslSource, IncludeRefusal, type IncludeResolver } from '../front/glsl/language/options.js';
import { getOrInsert } from '../ir/collections.js';
import { readSource, readText, statOf } from './files.js';

/** A callback for each path that is tried. A missing one matters too, since a file created there would be included. */
export type IncludeObserver = (path: string, found: boolean) => void;

/** Says whether the file at an absolute path may be read. Only a development server restricts that. */
export type Permission = (path: string) => boolean;

const PACKAGE_FOLDER = /^.*[/\\]node_modules[/\\](@[^/\\]+[/\\])?[^/\\]+/;

/**
 * Whether a file may be read. Both its path and its real path must be allowed, so that a link cannot reach a denied
 * file. A package that is linked into `node_modules`, as by `npm link`, counts as being there.
 */
export function isPermitted(path: string, mayRead: Permission): boolean {
  const [given, real] = [resolve(path), realpathSync.native(path)];
  const folder = PACKAGE_FOLDER.exec(given)?.[0];
  const realFolder = folder && realpathSync.native(folder) + sep;
  const isInPackage = realFolder && real.startsWith(realFolder);
  return mayRead(given) && mayRead(isInPackage ? join(folder, real.slice(realFolder.length)) : real);
}

/** What has been read for one variant of a shader, so that the next need not read it again. */
export class FileCache {
  readonly includes = new Map<string, { path: string; realPath: string; text: string } | undefined>();
  readonly lexedTexts: LexedTexts = new Map();
  private readonly sources = new Map<string, string | Uint8Array>();

  readSource(path: string, bytes?: Uint8Array): string | Uint8Array {
    return getOrInsert(this.sources, path, () => readSource(path, bytes));
  }
}

/**
 * `"file"` is looked for beside the including file, then in `folders`, then in the `node_modules` above the including
 * file; `<file>` in the last two. Names are relative where `from` and `folders` are.
 *
 * Make one for each compilation: a file keeps the name that it was first reached by, which `#pragma once` goes by.
 */
export function includeFrom(
  folders: readonly string[],
  observe?: IncludeObserver,
  mayRead?: Permission,
  cache?: FileCache,
): (...args: Parameters<IncludeResolver>) => GlslSource | undefined {
  const search = (...[path, from, kind]: Parameters<IncludeResolver>) => {
    for (const folder of searchFolders(path, dirname(from), kind === 'quoted', folders)) {
      const candidate = join(folder, path);
      const found = statOf(candidate)?.isFile() ?? false;
      if (found && mayRead && !isPermitted(candidate, mayRead))
        throw new IncludeRefusal(
          `the development server does not allow '${path}' to be read`,
          "if the page may see it, change Vite's server.fs.allow or server.fs.deny",
        );
      observe?.(candidate, found);
      if (found) return { path: candidate, realPath: realpathSync.native(candidate), text: readText(candidate) };
    }
    return undefined;
  };
  const firstNames = new Map<string, string>();
  return (...request) => {
    const file = cache ? getOrInsert(cache.includes, request.join('\0'), () => search(...request)) : search(...request);
    return file && { name: getOrInsert(firstNames, file.realPath, () => file.path), text: file.text };
  };
}

function* searchFolders(
  path: string,
  beside: string,
  isQuoted: boolean,
  folders: readonly string[],
): Generator<string> {
  if (isAbsolute(path)) return yield '';
  if (isQuoted) yield beside;
  yield* folders;
  if (/^\.\.?[/\\]/.test(path)) return;
  // pnpm links a package into place, and keeps what it depends on beside where it really lies.
  const starts = [resolve(beside), ...(statOf(beside) ? [realpathSync.native(beside)] : [])];
  for (const ancestor of new Set(starts.flatMap(ancestors))) {
    const packages = join(ancestor, 'node_modules');
    if (statOf(packages)) yield isAbsolute(beside) ? packages : relative('', packages);
  }
}

/** Returns a folder and all of its ancestors. */
export function ancestors(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...ancestors(dirname(folder))];
}
