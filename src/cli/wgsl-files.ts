/** What the plan of a build needs to know of WGSL files, whose names say neither their stages nor who wrote them. */
import { languageNamedBy } from '../driver/language.js';
import { type EntryPointName, entryPointsIn } from '../front/wgsl/outline.js';
import { FileError, isStream, readSource, readUtf8 } from '../node/files.js';
import { entryPointsOf, prepareSource } from '../node/sources.js';
import { CompileError } from '../source/diagnostics.js';
import { type CompileFlags, optionsFromFlags } from './compile-flags.js';
import { applyShaderFlags, type GlslcFlags, type Input } from './glslc.js';
import { isOwnText } from './overwriting.js';

export function isWgslName(path: string): boolean {
  return languageNamedBy(path) === 'wgsl';
}

/** Gives undefined if the file cannot be read or linked. Its job reports why. */
function unlessBroken<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof FileError || error instanceof CompileError) return undefined;
    throw error;
  }
}

/** Lists the entry points that the flags leave to compile. A pipe lists none, since it can be read only once. */
export function entryPointsAt({ path, stage }: Input, flags: CompileFlags & GlslcFlags): EntryPointName[] {
  if (isStream(path)) return [];
  const options = { ...optionsFromFlags(flags), stage };
  applyShaderFlags(options, flags, false);
  return unlessBroken(() => entryPointsOf(prepareSource(path, readSource(path), options), options)) ?? [];
}

/**
 * Picks the shaders to build from the files that a search has found. WGSL without an entry point is a part of other
 * shaders, as an included file is. Beside sources, the WGSL that a build has made is not a source itself, and
 * neither is the `water.frag.glsl` that it has made from `water.frag`.
 */
export function sourcesAmong(found: readonly string[], { language }: CompileFlags): string[] {
  const files = language ? found.filter((path) => languageNamedBy(path) === language) : found;
  const glsl = new Set(files.filter((path) => !isWgslName(path)).map((path) => path.replace(/\.glsl$/i, '')));
  const all = new Set(files);
  const isBesideItsSource = (path: string): boolean => path.endsWith('.glsl') && all.has(path.replace(/\.glsl$/, ''));
  const shaders = files.filter((path) => {
    if (!isWgslName(path)) return !(isBesideItsSource(path) && unlessBroken(() => isOwnText(path)));
    return !glsl.has(path.replace(/\.wgsl$/, '')) && unlessBroken(() => entryPointsIn(readUtf8(path)).length) !== 0;
  });
  const handwritten = shaders.filter((path) => !isWgslName(path) || !unlessBroken(() => isOwnText(path)));
  return handwritten.length > 0 ? handwritten : shaders;
}
