/** `tepui/node`: compiles and runs shaders that are files, with all that they include or import. */
import { fileURLToPath } from 'node:url';
import {
  type LoadOptions,
  loadShader,
  loadShadertoy,
  type Shader,
  type Shadertoy,
  type ShadertoyOptions,
} from '../cpu/index.js';
import { checkOptions, OptionError, refuseMisspelled, STRING, STRINGS } from '../driver/option-checks.js';
import type { AnyTarget } from '../driver/options.js';
import { named } from '../driver/sources.js';
import type { CodeFor } from '../driver/targets.js';
import { type CompileOptions, type CompileResult, compile, type IncludeResolver, type Stage } from '../index.js';
import { CompileError } from '../source/diagnostics.js';
import { FileError, readSource } from './files.js';
import { includeFrom } from './includes.js';
import { readShadertoy, type ShadertoyFileOptions } from './shadertoy/index.js';
import { prepareSource } from './sources.js';
import { stageImpliedBy } from './stages.js';

/** A path from the working folder, or a `file:` URL. */
export type ShaderPath = string | URL;

export interface FileOptions {
  /** Where `#include` looks, after the including file's folder and before npm packages. */
  includePaths?: readonly string[];
}

/** Returns a value for the option `include`, which looks beside `fileName`, in `includePaths`, and in npm packages. */
export function includeResolver(includePaths: readonly string[] = []): IncludeResolver {
  checkOptions('includeResolver', { includePaths }, { includePaths: STRINGS });
  return includeFrom(includePaths);
}

/** Tests for a field, since a URL may come from another realm. */
const isPath = (path: unknown): path is ShaderPath => typeof path === 'string' || 'href' in Object(path);

function fileNameOf(path: ShaderPath): string {
  if (!isPath(path) || String(path).includes('\n')) throw new OptionError("expected a shader's path or file: URL");
  return /^file:/.test(String(path)) ? fileURLToPath(String(path)) : String(path);
}

function rethrowForCaller(error: unknown): never {
  throw error instanceof FileError ? new CompileError([error.diagnostic]) : error;
}

/** Reads a shader, and returns it with the options that follow from its name and text. */
function readShader(path: ShaderPath, options: CompileOptions): [string | Uint8Array, CompileOptions] {
  const fileName = fileNameOf(path);
  try {
    const { source, ...reading } = prepareSource(fileName, readSource(fileName), options);
    if (reading.language !== 'glsl' || options.stage) return [source, { ...reading, fileName }];
    return [source, { ...reading, fileName, stage: stageImpliedBy(fileName, `${source}`) }];
  } catch (error) {
    return rethrowForCaller(error);
  }
}

/** Replaces `includePaths` with a resolver. A caller's own `include` is asked first. */
function withResolver<Options extends CompileOptions>({ includePaths, ...options }: Options & FileOptions) {
  const unknown = Object.keys(options).filter((name) => name !== 'include');
  refuseMisspelled('the options', unknown, ['includePaths']);
  const [own, files] = [options.include, includeResolver(includePaths)];
  const include: IncludeResolver = (...request) => own?.(...request) ?? files(...request);
  return { ...options, include };
}

/**
 * Like `compile`, for a file. The stage of GLSL comes from the file's name.
 *
 * @throws {CompileError} if the file cannot be read, or as `compile` does.
 */
export function compileFile<T extends AnyTarget = 'wgsl'>(
  path: ShaderPath,
  options: Omit<CompileOptions<T>, 'fileName'> & FileOptions = {},
): CompileResult<CodeFor<T>> {
  const [source, reading] = readShader(path, options);
  return compile(source, { ...withResolver(options), ...reading } as CompileOptions<T>);
}

/**
 * Like `loadShader`, for a file or for the files of a program.
 *
 *     loadShaderFile('src/noise.glsl').call('noise', [0.5, 0.5]);
 *     await loadShaderFile({ vertex: 'src/water.vert', fragment: 'src/water.frag' }).render(scene);
 */
export function loadShaderFile(
  paths: ShaderPath | { readonly [S in Stage]?: ShaderPath },
  options: Omit<LoadOptions, 'fileName'> & FileOptions = {},
): Shader {
  if (isPath(paths) || Object(paths) !== paths) {
    const [source, reading] = readShader(paths as ShaderPath, options);
    return loadShader(source, { ...withResolver(options), ...reading });
  }
  const stages = Object.entries(paths).map(([stage, path]) => {
    const [source, { fileName = '', origins }] = readShader(path, { ...options, stage: stage as Stage });
    return [stage, { ...named(source, fileName), origins }];
  });
  return loadShader(Object.fromEntries(stages), withResolver(options));
}

/** Like `loadShadertoy`, for a folder of passes or for the JSON that the site exports. Media are read from local files. */
export async function loadShadertoyFile(
  path: ShaderPath,
  options: ShadertoyOptions & FileOptions & ShadertoyFileOptions,
): Promise<Shadertoy> {
  const { shader, mediaPaths, ...rest } = options ?? {};
  checkOptions('loadShadertoyFile', { shader, mediaPaths }, { shader: STRING, mediaPaths: STRINGS });
  const { project, warnings } = await readShadertoy(fileNameOf(path), { shader, mediaPaths }).catch(rethrowForCaller);
  const toy = loadShadertoy(project, withResolver(rest));
  return Object.assign(toy, { diagnostics: [...warnings, ...toy.diagnostics] });
}
