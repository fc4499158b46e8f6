/** What a command finds out about a shader before compiling it: the names of its files, and its stage. */
import { basename, dirname, join, posix, relative, sep } from 'node:path';
import type { CompileOptions } from '../driver/options.js';
import { glslOptionsForTarget } from '../driver/targets.js';
import type { GlslSource, IncludeResolver } from '../front/glsl/language/options.js';
import { preprocess } from '../front/glsl/preprocess/preprocess.js';
import type { Stage } from '../ir/interface.js';
import { type FileCache, type IncludeObserver, includeFrom } from '../node/includes.js';
import { stageImpliedBy, stageNamedBy, stageOf } from '../node/stages.js';
import { Diagnostics } from '../source/diagnostics.js';
import { GLSLC_STAGES } from './glslc.js';

/**
 * The names by which the compiler knows files. They end up in debug information, so none reveals where a file is: the
 * shader is named by its base name, and an included file by the path that `#include` took to it.
 */
export class PortableNames {
  readonly root: string;
  readonly include: IncludeResolver;
  /** The path for each name, in the order that the files were read. */
  readonly paths = new Map<string, string>();
  private readonly names = new Map<string, string>();

  constructor(path: string, folders: readonly string[], observe?: IncludeObserver, cache?: FileCache) {
    const find = includeFrom(folders, observe, undefined, cache);
    this.root = this.name(path, basename(path));
    this.include = (written, from, kind) => {
      const includer = this.pathOf(from);
      const found = find(written, includer, kind) as GlslSource | undefined;
      const isBeside = kind === 'quoted' && found?.name === join(dirname(includer), written);
      return (
        found && { ...found, name: this.name(found.name, posix.join(isBeside ? posix.dirname(from) : '', written)) }
      );
    };
  }

  /** Names a file that WESL imports, by the way to it from the shader's folder. */
  imported(path: string): string {
    return this.name(path, relative(dirname(this.pathOf(this.root)), path).replaceAll(sep, '/'));
  }

  /** Returns the path for a name. An unknown name, such as one from `#line`, is returned unchanged. */
  pathOf(name: string): string {
    return this.paths.get(name) ?? name;
  }

  private name(path: string, wanted: string): string {
    let name = this.names.get(path);
    if (name !== undefined) return name;
    for (name = wanted; this.paths.has(name); ) name = `./${name}`;
    this.names.set(path, name);
    this.paths.set(name, path);
    return name;
  }
}

/**
 * Returns the stage that `#pragma shader_stage` names. The source is preprocessed, since that may be under an `#if`.
 */
function declaredStage(source: GlslSource, options: CompileOptions): Stage | undefined {
  if (!source.text.includes('shader_stage')) return undefined;
  const diagnostics = new Diagnostics();
  const { directives } = preprocess(source, { ...glslOptionsForTarget(options), stage: 'vertex' }, diagnostics);
  let declared: Stage | undefined;
  for (const { text, span } of directives) {
    const name = /^#pragma shader_stage\s*\(\s*(\w+)\s*\)$/.exec(text)?.[1];
    if (name === undefined) continue;
    const stage = GLSLC_STAGES.get(name) ?? diagnostics.fatal(span, `the stage '${name}' is not supported`);
    if (stage !== (declared ?? stage)) diagnostics.fatal(span, `an earlier pragma makes this a ${declared} shader`);
    declared = stage;
  }
  return declared;
}

/** Finds the stage of GLSL, which only a library may lack. `fallback` applies if nothing else gives one. */
export function glslStageOf(
  path: string,
  source: GlslSource,
  options: CompileOptions,
  fallback?: Stage,
): Stage | undefined {
  const stated = options.stage ?? declaredStage(source, options);
  if (stated || options.exports) return stated ?? stageNamedBy(path);
  return stageImpliedBy(path, source.text) ?? fallback ?? stageOf(path);
}
