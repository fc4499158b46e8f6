/** Compiles the shader that an import names, giving JavaScript or diagnostics. Nothing here depends on a bundler. */
import { existsSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import {
  BOOLEAN,
  FUNCTION,
  type OptionTable,
  RECORD,
  REGEXP,
  refuseMisspelled,
  STRING,
  STRINGS,
  without,
} from '../driver/option-checks.js';
import { type AnyTarget, COMPILE_OPTIONS, OptionError } from '../driver/options.js';
import type { CompileOptions } from '../index.js';
import { findTarget, loadedConfig } from '../node/config.js';
import { FileError, readText, stampOf, writeOutput } from '../node/files.js';
import type { Permission } from '../node/includes.js';
import { readVariants, type Variant, type VariantMatrix, variantsOf } from '../node/variants/matrix.js';
import { aboutFile, CompileError, type Diagnostic } from '../source/diagnostics.js';
import { ExtensionError } from '../source/extension-error.js';
import type { UserTarget } from '../targets/target.js';
import { ShaderFile } from './compile-file.js';
import type { ShaderModule } from './fields.js';
import { printJavaScript, printTextModule, printTypes, TYPES_HEADING } from './print-module.js';
import { printVariants } from './print-variants.js';
import { nameOf, ShaderFiles } from './shader-files.js';
import { loadText } from './text.js';
import { compileVariants } from './variants.js';

export interface PluginOptions extends Omit<CompileOptions, 'fileName' | 'include' | 'target' | 'pointSprites'> {
  /** As for `compile`, or the paths of the shaders that draw points. Both stages of a pair must match. */
  pointSprites?: boolean | RegExp;
  /** As for `compile`, the name of a target in the config, or `text`, which only resolves includes. */
  target?: AnyTarget | 'text' | (string & {});
  /** Which imports are shaders, by their paths. By default those with an extension of GLSL, WGSL, WESL or SPIR-V. */
  files?: RegExp;
  /** Where `#include` looks, after the including file's folder and before npm packages. */
  includePaths?: readonly string[];
  /** Given the path of a fragment shader, the vertex shader to link it with: a path from the same folder, or none. */
  link?: (fragment: string) => string | undefined;
  /** Given the path of a shader, the matrix of its variants: as data, as a JSON file's path from the same folder, or none. */
  variants?: (shader: string) => VariantMatrix | readonly VariantMatrix[] | string | undefined;
  /** Writes `water.frag.d.ts` beside `water.frag`. `true` by default. */
  types?: boolean;
  /** The file that `--config` takes. Its passes and rules come first, and `target` may name its targets. */
  config?: string;
}

export const PLUGIN_OPTIONS: OptionTable<PluginOptions> = {
  ...without(COMPILE_OPTIONS, 'fileName', 'include'),
  target: { wanted: 'a target or its name', accepts: (value) => STRING.accepts(value) || RECORD.accepts(value) },
  pointSprites: {
    wanted: 'true, false or a regular expression',
    accepts: (value) => BOOLEAN.accepts(value) || REGEXP.accepts(value),
  },
  files: REGEXP,
  includePaths: STRINGS,
  link: FUNCTION,
  variants: FUNCTION,
  types: BOOLEAN,
  config: STRING,
};

export interface Loaded {
  /** The JavaScript module, or undefined if there are errors. */
  code?: string;
  diagnostics: Diagnostic[];
  /** The absolute path of each file that was looked for, and whether it was there. */
  paths: Map<string, boolean>;
  /** Whether loading the import again would give the same, and write nothing. */
  isCurrent(): boolean;
}

export function splitId(id: string): [path: string, query: URLSearchParams] {
  const [path, ...rest] = id.split('?');
  // A plus is an operator in a macro, and not a space.
  return [path, new URLSearchParams(rest.join('?').replaceAll('+', '%2B'))];
}

/** The options that a query sets under their own names. */
const QUERY_OPTIONS = ['target', 'stage', 'entryPoint'];

/** Reads the options in a query such as `?target=glsl-es&stage=vertex&define=LIGHTS=4`. Other keys are ignored. */
function overridesIn(query: URLSearchParams, { defines }: PluginOptions): PluginOptions {
  const overrides: PluginOptions = Object.fromEntries([...query].filter(([key]) => QUERY_OPTIONS.includes(key)));
  const exports = query.getAll('exports').flatMap((names) => names.split(','));
  if (exports.length > 0) overrides.exports = exports.includes('all') ? 'all' : exports;
  const variants = query.get('variants');
  if (variants !== null) overrides.variants = () => variants;
  const macros = query.getAll('define').map((macro) => (macro.includes('=') ? macro.split(/=(.*)/s) : [macro, 1]));
  return macros.length > 0 ? { ...overrides, defines: { ...defines, ...Object.fromEntries(macros) } } : overrides;
}

/** Takes the options of `compile` out of the plugin's, and adds what the config has. */
function compileOptions(path: string, options: PluginOptions): CompileOptions {
  const { files, includePaths, link, variants, types, config, target, pointSprites, ...given } = options;
  const loaded = loadedConfig(config);
  return {
    ...given,
    pointSprites:
      typeof pointSprites === 'object' ? path.replaceAll('\\', '/').search(pointSprites) >= 0 : pointSprites,
    target: typeof target === 'string' ? findTarget(target, loaded) : target,
    passes: [...(loaded.passes ?? []), ...(given.passes ?? [])],
    rules: [...(loaded.rules ?? []), ...(given.rules ?? [])],
  };
}

function writesJavaScript(target: CompileOptions['target']): target is UserTarget {
  return typeof target === 'object' && ['js', 'mjs'].includes(target.extension);
}

/** A user's target that writes JavaScript has made the imported module itself. */
function ownModule(shader: ShaderModule, { target }: CompileOptions): string | undefined {
  if (!writesJavaScript(target)) return undefined;
  const parts = shader.kind === 'entry-points' ? shader.parts : [shader.compiled];
  if (parts.length > 1)
    throw new OptionError(`${target.name} writes one entry point as a module: add ?entryPoint=NAME`);
  return String(parts[0].code);
}

interface Built {
  code: string;
  types?: string;
  diagnostics?: Diagnostic[];
}

function variantsFor(path: string, options: PluginOptions, sources: ShaderFiles): Variant[] | undefined {
  const given = sources.dependOn('variants', () => options.variants?.(path));
  if (typeof given === 'string') return readVariants(sources.admit(resolve(dirname(path), given)));
  return given ? variantsOf(given) : undefined;
}

function buildModule(path: string, options: PluginOptions, sources: ShaderFiles): Built {
  const variants = variantsFor(path, options, sources);
  if (variants && options.target === 'text') throw new OptionError('the target text has no variants');
  if (options.target === 'text') return printTextModule(loadText(path, options, sources));
  const settings = compileOptions(path, options);
  if (variants) {
    if (writesJavaScript(settings.target)) throw new OptionError('a target that writes JavaScript has no variants');
    const { shaders, diagnostics } = compileVariants(path, variants, settings, options.link, sources);
    return { ...printVariants(shaders), diagnostics };
  }
  const shader = new ShaderFile(path, settings, options.link, sources).compile();
  const { diagnostics } = shader;
  const own = ownModule(shader, settings);
  return own ? { code: own, diagnostics } : { code: printJavaScript(shader), types: printTypes(shader), diagnostics };
}

/** Writes a `.d.ts` file only if its contents change, since a watcher would otherwise rebuild endlessly. */
function writeTypes(path: string, types: string): void {
  const old = existsSync(path) ? readText(path).replaceAll('\r\n', '\n') : TYPES_HEADING;
  if (old !== types && old.startsWith(TYPES_HEADING)) writeOutput(path, types);
}

export function loadModule(id: string, options: PluginOptions, mayRead?: Permission): Loaded {
  const [path, query] = splitId(id);
  const overrides = overridesIn(query, options);
  const sources = new ShaderFiles(options.includePaths ?? [], mayRead);
  const loaded: Loaded = { diagnostics: [], paths: sources.paths, isCurrent: () => sources.isCurrent() };
  try {
    refuseMisspelled('the query', [...query.keys()], [...QUERY_OPTIONS, 'define', 'exports', 'variants']);
    const { code, types, diagnostics = [] } = buildModule(path, { ...options, ...overrides }, sources);
    Object.assign(loaded, { code, diagnostics });
    const isPlain = Object.keys(overrides).length === 0 && !/[\\/]node_modules[\\/]/.test(path);
    if (isPlain && types && options.types !== false) {
      const file = `${nameOf(path)}.d.ts`;
      try {
        writeTypes(file, types);
      } finally {
        sources.dependOn('types', () => stampOf(file));
      }
    }
  } catch (error) {
    if (error instanceof CompileError) loaded.diagnostics = error.diagnostics;
    else if (error instanceof FileError || error instanceof OptionError || error instanceof ExtensionError) {
      const diagnostic = error instanceof FileError ? error.diagnostic : aboutFile(nameOf(path), error.message);
      // Failing to write the types is only a warning, since the build does not need them.
      loaded.diagnostics.push({ ...diagnostic, severity: loaded.code ? 'warning' : 'error' });
    } else throw error;
  }
  return loaded;
}
