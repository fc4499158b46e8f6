/** `tepui/plugin`: lets Vite, Rollup, esbuild and webpack import shaders. These exports are a stable API. */
import { extname, resolve } from 'node:path';
import { createUnplugin, type UnpluginBuildContext, type UnpluginInstance, type UnpluginOptions } from 'unplugin';
import { checkOptions } from '../driver/option-checks.js';
import { findTarget, loadConfig } from '../node/config.js';
import type { Permission } from '../node/includes.js';
import { type Diagnostic, formatDiagnostic } from '../source/diagnostics.js';
import type { Location } from '../source/files.js';
import { ModuleCache } from './cache.js';
import { Claims, hasWebpackRule, SHADERS } from './claims.js';
import { type Loaded, loadModule, PLUGIN_OPTIONS, type PluginOptions, splitId } from './load.js';

export type { VariantMatrix } from '../node/variants/matrix.js';
export type { PluginOptions };

const isError = ({ severity }: Diagnostic): boolean => severity === 'error';

/** Converts a diagnostic's location for a bundler, which counts columns from 0 and needs a line for a whole file too. */
function locationOf({ file, line, column }: Location): { file: string; line: number; column: number } {
  return { file: resolve(file), line: Math.max(line, 1), column: Math.max(column - 1, 0) };
}

/** esbuild also shows the line, and counts its columns in bytes. */
function remarkForEsbuild(remark: Location & { message: string }) {
  const { message, lineText } = remark;
  const place = locationOf(remark);
  return {
    text: message,
    location: { ...place, column: Buffer.byteLength(lineText.slice(0, place.column)), lineText },
  };
}

function messageForEsbuild(diagnostic: Diagnostic) {
  const { hint, notes = [] } = diagnostic;
  return {
    ...remarkForEsbuild(diagnostic),
    notes: [...(hint ? [{ text: hint }] : []), ...notes.map(remarkForEsbuild)],
  };
}

function resultOf(context: { warn(message: string): void }, { code, diagnostics, paths }: Loaded) {
  if (code === undefined) {
    const errors = diagnostics.filter(isError);
    // Vite opens the file at `loc` and quotes it. A `#line` can name any file, so only one that was read is passed on.
    const loc = locationOf(errors[0]);
    const origin = paths.get(loc.file) ? { id: loc.file, loc } : {};
    // The stack would be tepui's, and of no use to the shader's author.
    throw Object.assign(new Error(errors.map(formatDiagnostic).join('\n')), origin, { stack: '' });
  }
  for (const warning of diagnostics) context.warn(formatDiagnostic(warning));
  return { code, map: { version: 3, sources: [], names: [], mappings: '' } };
}

/** Lists the files to watch. After a failure that includes missing files, since creating one may fix the build. */
function worthWatching({ code, paths }: Loaded): string[] {
  return [...paths].flatMap(([path, found]) => (found || code === undefined ? [path] : []));
}

function watch(context: UnpluginBuildContext, loaded: Loaded): void {
  const native = context.getNativeBuildContext?.();
  for (const path of worthWatching(loaded)) {
    if (native?.framework === 'webpack' && !loaded.paths.get(path)) native.loaderContext?.addMissingDependency(path);
    else context.addWatchFile(path);
  }
}

function createPlugin(options: PluginOptions = {}): UnpluginOptions {
  checkOptions('the tepui plugin', options, PLUGIN_OPTIONS);
  // A config is loaded later, and may have more targets.
  const { target, config } = options;
  if (typeof target === 'string' && target !== 'text' && config === undefined) findTarget(target, {});
  const claims = new Claims(options.files);
  const isShader = (id: string): boolean => claims.includes(id);

  const cache = new ModuleCache(options);
  const load = async (id: string, mayRead?: Permission): Promise<Loaded> => {
    if (config !== undefined) await loadConfig(config);
    // The development server keeps modules itself, and its permissions must be asked each time.
    return mayRead ? loadModule(id, options, mayRead) : cache.load(id);
  };

  // Vite's server forgets what a module that failed was watching, and cannot watch for a file that is not there.
  let server: { watcher: { add(paths: string[]): void } } | undefined;
  const served = new Map<string, Loaded['paths']>();

  return {
    name: 'tepui',
    loadInclude: isShader,
    async load(id) {
      if (server || !isShader(id)) return null;
      const loaded = await load(id);
      watch(this, loaded);
      return resultOf(this, loaded);
    },

    vite: {
      // Vite builds each worker with plugins of its own.
      config: () => ({ worker: { plugins: () => [vite(options)] } }),
      configResolved({ assetsInclude }) {
        claims.deferTo(assetsInclude);
      },
      configureServer(given) {
        server = given;
      },
      // The server must load the file itself, since that is where it refuses those outside the project.
      async transform(_, id) {
        if (!server || !isShader(id)) return null;
        const { isFileLoadingAllowed, normalizePath } = await import('vite');
        // Vite 5 has no environments, and takes the server in their place.
        const rules = this.environment?.config ?? server;
        const mayRead = (path: string): boolean => isFileLoadingAllowed(rules, normalizePath(path));
        const loaded = await load(id, mayRead);
        served.set(id, loaded.paths);
        server.watcher.add(worthWatching(loaded).filter(mayRead));
        return resultOf(this, loaded);
      },
      hotUpdate({ file, modules }) {
        const ids = [...served].flatMap(([id, paths]) => (paths.has(resolve(file)) ? [id] : []));
        const shaders = ids.flatMap((id) => this.environment.moduleGraph.getModuleById(id) ?? []);
        // Vite stops an update at a module that has never loaded, unless it knows that it is not self-accepting.
        for (const shader of shaders) shader.isSelfAccepting ??= false;
        return shaders.length > 0 ? [...new Set([...modules, ...shaders])] : undefined;
      },
    },

    rollup: {
      // Rollup alone cannot resolve an id with a query.
      async resolveId(id: string, importer: string | undefined) {
        const [path] = splitId(id);
        const found = path !== id && isShader(id) && (await this.resolve(path, importer));
        return found ? { ...found, id: found.id + id.slice(path.length) } : null;
      },
    },

    webpack({ options: { module } }) {
      // The first rule is the one that unplugin has just added. `new URL('a.wgsl', import.meta.url)` is not an import.
      const [own, ...others] = module.rules;
      Object.assign(Object(own), { dependency: { not: ['url'] } });
      claims.deferTo((path) => hasWebpackRule(others, path));
    },

    // Through `load`, esbuild would get one message for all errors, and no line of source to show with it.
    esbuild: {
      onLoadFilter: /^$/,
      setup(build) {
        claims.deferTo((path) => build.initialOptions.loader?.[extname(path)] !== undefined);
        build.onLoad(
          { filter: options.files ? /./ : SHADERS, namespace: 'file' },
          async ({ path, suffix, with: attributes }) => {
            if (attributes?.type || !isShader(path + suffix)) return undefined;
            const { code, diagnostics, paths } = await load(path + suffix);
            const errors = diagnostics.filter(isError).map(messageForEsbuild);
            const warnings = diagnostics.filter((one) => !isError(one)).map(messageForEsbuild);
            return { contents: code ?? '', errors, warnings, watchFiles: [...paths.keys()] };
          },
        );
      },
    },
  };
}

type Plugins = Pick<UnpluginInstance<PluginOptions | undefined, false>, 'vite' | 'rollup' | 'esbuild' | 'webpack'>;

/**
 * Each takes `PluginOptions` and gives the plugin for its bundler.
 *
 *     import tepui from 'tepui/plugin';
 *     export default defineConfig({ plugins: [tepui.vite({ target: 'glsl-es' })] });
 */
const plugins: Plugins = createUnplugin<PluginOptions | undefined, false>(createPlugin);

export default plugins;

// These named exports make `require('tepui/plugin').webpack()` work.
export const vite: Plugins['vite'] = plugins.vite;
export const rollup: Plugins['rollup'] = plugins.rollup;
export const esbuild: Plugins['esbuild'] = plugins.esbuild;
export const webpack: Plugins['webpack'] = plugins.webpack;
