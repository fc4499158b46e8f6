/** The GLSL front end: preprocess, parse and check each shader; link those of one stage; emit what `main` reaches. */
import type { Module } from '../../ir/module.js';
import type { Diagnostics } from '../../source/diagnostics.js';
import { NO_SPAN } from '../../source/files.js';
import { emitModule } from './emit/module.js';
import { hintingAtDialect } from './hint-at-dialect.js';
import { extensionGate } from './language/extensions.js';
import { Language, parseVersion } from './language/language.js';
import { link } from './link.js';
import type { GlslOptions, GlslSource } from './options.js';
import { preprocess } from './preprocess/preprocessor.js';
import { readUnits } from './read-units.js';
import { checkRecursion } from './recursion.js';

export type { Dialect, GlslOptions, GlslSource, IncludeResolver } from './options.js';

const readValidUnits: typeof readUnits = (sources, givenOptions, givenDiagnostics, read) =>
  hintingAtDialect(sources, givenOptions, givenDiagnostics, (options, diagnostics) => {
    const reading = readUnits(sources, options, diagnostics, read);
    diagnostics.throwIfFailed();
    return reading;
  });

/** Compiles and links the shaders of one stage, whose tokens `read` gives. Throws `CompileError`. */
export function glslToIr(
  sources: readonly GlslSource[],
  options: GlslOptions,
  diagnostics: Diagnostics,
  read = preprocess,
): Module {
  if (sources.length === 0) diagnostics.fatal(NO_SPAN, 'there is no shader to compile');
  const { program, units } = readValidUnits(sources, options, diagnostics, read);
  const module = emitModule(link(units, program), program);
  module.specialized = program.specialized;
  return module;
}

/** Finds the faults of one shader alone, as `glCompileShader` does. Throws `CompileError`. */
export function checkGlsl(source: GlslSource, options: GlslOptions, diagnostics: Diagnostics, read = preprocess): void {
  const [{ functions }] = readValidUnits([source], options, diagnostics, read).units;
  checkRecursion(functions, diagnostics);
  diagnostics.throwIfFailed();
}

/** Whether an extension, such as `GL_ARB_gpu_shader5`, is supported: in a version such as `300 es`, or in any. */
export function supportsExtension(name: string, version?: string): boolean {
  const bare = name.replace(/^GL_/, '');
  if (version === undefined) return extensionGate(bare) !== undefined;
  const parsed = parseVersion(version);
  return typeof parsed !== 'string' && new Language(parsed, 'vertex', undefined).supports(bare);
}
