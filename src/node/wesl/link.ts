/**
 * Turns WESL, which is WGSL with `import` and `@if`, into WGSL. The package `wesl` does the linking. tepui finds the
 * files for it, reports its errors as its own, and keeps track of where each part of the result came from.
 */
import type { SrcMap, SrcModule, UnboundRef } from 'wesl/core';
import type { CompileOptions } from '../../driver/options.js';
import { usesWesl } from '../../front/wgsl/outline.js';
import { getOrInsert } from '../../ir/collections.js';
import { CompileError, Diagnostics } from '../../source/diagnostics.js';
import type { Origins, SourceFile, Span } from '../../source/files.js';
import { FileError } from '../files.js';
import { type FileAccess, Modules } from './modules.js';
import { loadWesl, type Wesl } from './packages.js';

export interface Linked {
  readonly text: string;
  readonly origins?: Origins;
}

/** The values of a macro that make it false as a condition. */
const FALSE = ['0', 'false'];

/**
 * Links the shader at `path`. Plain WGSL is returned as it is, and needs no package. Each of `defines` is both a
 * condition for `@if` and a constant in the module `constants`.
 */
export function linkWesl(path: string, text: string, defines: CompileOptions['defines'], access: FileAccess): Linked {
  if (!usesWesl(text)) return { text };
  const wesl = loadWesl(path);
  const macros = Object.entries(defines ?? {}).filter(([name]) => wesl.validWgslIdent(name));
  const conditions = Object.fromEntries(macros.map(([name, value]) => [name, !FALSE.includes(`${value}`)]));
  const constants = Object.fromEntries(macros.map(([name, value]) => [name, `${value}` || 'true']));
  // A condition with the name of an inherited property, such as `valueOf`, must not be true by default.
  Object.setPrototypeOf(conditions, null);

  const diagnostics = new Diagnostics();
  const files = new Map<SrcModule, SourceFile>();
  const spanOf = (module: SrcModule, offset: number): Span =>
    getOrInsert(files, module, () => diagnostics.sources.add(module.debugFilePath, module.src)).base + offset;
  let modules: Modules | undefined;
  try {
    modules = new Modules(wesl, path, text, constants, access);
    const { main } = modules;
    // Linking stops at the first error and prints it. Binding the names first finds them all, and prints nothing.
    const settings = { resolver: modules, conditions };
    const { unbound = [] } = wesl.bindIdents({ ...settings, rootAst: main, accumulateUnbound: true, lenient: true });
    for (const module of modules.all())
      for (const { severity, start, message } of module.diagnostics)
        if (severity === 'error') diagnostics.error(spanOf(module.srcModule, start), message);
    diagnostics.throwIfFailed();
    for (const name of unbound)
      diagnostics.error(spanOf(name.srcModule, name.start), ...whyUnbound(name, modules, wesl));
    diagnostics.throwIfFailed();

    const map = wesl.linkRegistry({ ...settings, rootModuleName: main.srcModule.modulePath });
    const sources = modules.all().map(({ srcModule }) => srcModule);
    return { text: map.dest.text, origins: originsOf(map, sources) };
  } catch (error) {
    if (error instanceof CompileError || error instanceof FileError) throw error;
    const { message, weslLocation } = error as Error & { weslLocation?: { file: string; offset: number } };
    const module = modules?.all().find(({ srcModule }) => srcModule.debugFilePath === weslLocation?.file);
    if (!module || !weslLocation) throw new FileError(path, `cannot link it: ${message}`);
    return diagnostics.fatal(spanOf(module.srcModule, weslLocation.offset), message.replace(/ *in file: .*/, ''));
  }
}

function whyUnbound({ path, srcModule }: UnboundRef, modules: Modules, wesl: Wesl): [message: string, hint?: string] {
  const name = path[path.length - 1];
  if (path.length === 1) return [`'${name}' is not declared or imported`];
  const modulePath = wesl.resolveModulePath(path, srcModule.modulePath.split('::')).slice(0, -1).join('::');
  const refusal = modules.refusals.get(modulePath);
  if (refusal) return [refusal.message, refusal.hint];
  const written = path.slice(0, -1).join('::');
  if (modules.resolveModule(modulePath)) return [`the module '${written}' does not declare '${name}'`];
  return [`cannot find the module '${written}'`, modules.hintFor(modulePath)];
}

/** Text that the linker has made up counts as the start of the first file. */
function originsOf(map: SrcMap, sources: readonly SrcModule[]): Origins {
  const indices = new Map(sources.map(({ debugFilePath }, i) => [debugFilePath, i]));
  return {
    files: sources.map(({ debugFilePath, src }) => ({ name: debugFilePath, text: src })),
    at(offset) {
      const { src, position } = map.destToSrc(offset);
      const file = indices.get(src.path ?? '');
      return file === undefined ? [0, 0] : [file, Math.min(position, src.text.length)];
    },
  };
}
