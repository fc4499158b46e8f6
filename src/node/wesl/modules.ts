/** Finds the modules that a WESL shader imports: files under the package's root, and libraries from npm. */
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { ModuleResolver, WeslAST, WeslBundle } from 'wesl/core';
import { type GlslSource, IncludeRefusal } from '../../front/glsl/language/options.js';
import { getOrInsert } from '../../ir/collections.js';
import { attempt, parseJson } from '../files.js';
import { type IncludeObserver, includeFrom, type Permission } from '../includes.js';
import { loadNow, type Wesl } from './packages.js';
import { packageRootOf } from './root.js';

export interface FileAccess {
  readonly observe?: IncludeObserver;
  readonly mayRead?: Permission;
  /** Hears of each file that is read, and gives the name that diagnostics and source maps use for it. */
  readonly nameOf?: (path: string) => string;
}

const EXTENSIONS = ['.wesl', '.wgsl'];

/** A library is JavaScript, so no module but one with the name that WESL's packager gives it is ever loaded. */
const BUNDLE_NAME = /weslBundle\.js$/;

export class Modules implements ModuleResolver {
  readonly main: WeslAST;
  /** The folder that `package::` stands for, relative if the shader's path is. */
  readonly root: string;
  /** The modules that may not be read, by paths such as `package::lights`. */
  readonly refusals = new Map<string, IncludeRefusal>();
  private readonly loaded = new Map<string, WeslAST | undefined>();
  private readonly libraries: ModuleResolver[] = [];

  constructor(
    private readonly wesl: Wesl,
    private readonly path: string,
    text: string,
    constants: Record<string, string | number>,
    private readonly access: FileAccess,
  ) {
    const root = packageRootOf(path, access.observe);
    this.root = isAbsolute(path) ? root : relative('', root) || '.';
    const parts = relative(root, resolve(path)).split(sep);
    const modulePath = ['package', ...parts].join('::').replace(/\.w[eg]sl$/i, '');
    this.main = this.parse(modulePath, { name: path, text });
    this.loaded.set(modulePath, this.main);
    this.libraries.push(new wesl.ConstantsResolver(constants));
  }

  /** Lists the modules that have been found, starting with the shader's own. */
  all(): WeslAST[] {
    return [...this.loaded.values()].filter((module) => module !== undefined);
  }

  resolveModule(modulePath: string): WeslAST | undefined {
    return getOrInsert(this.loaded, modulePath, () => {
      const [first, ...rest] = modulePath.split('::');
      try {
        if (first === 'package') return this.readModule(modulePath, rest.join('/') || 'lib');
        return this.inLibraries(modulePath) ?? this.loadLibrary(modulePath);
      } catch (error) {
        if (!(error instanceof IncludeRefusal)) throw error;
        this.refusals.set(modulePath, error);
        return undefined;
      }
    });
  }

  private parse(modulePath: string, { name, text }: GlslSource): WeslAST {
    return this.wesl.parseSrcModule({ modulePath, debugFilePath: this.access.nameOf?.(name) ?? name, src: text });
  }

  /** Looks for a file as `#include <path>` does, so the same files are allowed and watched. */
  private find(path: string, folders: readonly string[] = []): GlslSource | undefined {
    return includeFrom(folders, this.access.observe, this.access.mayRead)(path, this.path, 'system');
  }

  private readModule(modulePath: string, stem: string): WeslAST | undefined {
    for (const extension of EXTENSIONS) {
      const file = this.find(`./${stem}${extension}`, [this.root]);
      if (file) return this.parse(modulePath, file);
    }
    return undefined;
  }

  private inLibraries(modulePath: string): WeslAST | undefined {
    return this.wesl.composeResolvers(...this.libraries).resolveModule(modulePath);
  }

  private loadLibrary(modulePath: string): WeslAST | undefined {
    const [first, ...rest] = modulePath.split('::');
    for (const name of first ? this.wesl.npmNameVariations(first) : []) {
      const manifest = this.find(`${name}/package.json`);
      const entry = manifest && bundleIn(manifest, rest);
      const file = entry && this.find(entry, [dirname(manifest.name)]);
      if (!file) continue;
      this.access.nameOf?.(file.name);
      const bundle = attempt('load', file.name, () => loadNow<{ default: WeslBundle }>(resolve(file.name)).default);
      this.libraries.push(...this.wesl.createLibraryResolvers([bundle], ''));
      return this.inLibraries(modulePath);
    }
    return undefined;
  }

  /** Says where a module that is missing should have been. */
  hintFor(modulePath: string): string {
    const [first, ...rest] = modulePath.split('::');
    if (first === 'package') return `there is no ${join(this.root, ...rest)}.wesl or .wgsl`;
    if (first === '') return `it would lie above ${this.root}: set 'root' in wesl.toml`;
    return `no installed npm package has it; a path to your own file starts with 'package::' or 'super::'`;
  }
}

/** Finds the bundle that holds a module. A large library exports one for each module, and a small one has only one. */
function bundleIn(manifest: GlslSource, parts: readonly string[]): string | undefined {
  const { exports } = loadNow<typeof import('resolve.exports')>('resolve.exports');
  const settings = Object(parseJson(manifest.name, manifest.text));
  for (let length = parts.length; length >= 0; length--) {
    try {
      const [entry = ''] = exports(settings, ['.', ...parts.slice(0, length)].join('/')) ?? [];
      if (BUNDLE_NAME.test(entry)) return entry;
    } catch {
      // The package does not export this path, but it may export a shorter one.
    }
  }
  return undefined;
}
