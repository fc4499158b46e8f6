/** The GLSL front end: preprocess, parse and check each shader; link those of one stage; emit what `main` reaches. */

import { isVulkanOnly } from '../../ir/interface.js';
import type { Module } from '../../ir/module.js';
import type { Diagnostics } from '../../source/diagnostics.js';
import { NO_SPAN } from '../../source/files.js';
import type { ProgramOptions } from './check/checker.js';
import { emitModule } from './emit/module.js';
import { hintingAtDialect } from './hint-at-dialect.js';
import type { GlslSource } from './language/options.js';
import { link } from './link/link.js';
import { checkRecursion } from './link/recursion.js';
import { preprocess } from './preprocess/preprocess.js';
import { readUnits } from './read-units.js';

export type { Dialect, GlslOptions, GlslSource, IncludeResolver } from './language/options.js';

const readValidUnits: typeof readUnits = (sources, givenOptions, givenDiagnostics, read) =>
  hintingAtDialect(sources, givenOptions, givenDiagnostics, (options, diagnostics) => {
    const reading = readUnits(sources, options, diagnostics, read);
    diagnostics.throwIfFailed();
    return reading;
  });

/** Compiles and links the shaders of one stage. `read` preprocesses each. Throws `CompileError`. */
export function glslToIr(
  sources: readonly GlslSource[],
  options: ProgramOptions,
  diagnostics: Diagnostics,
  read = preprocess,
): Module {
  if (sources.length === 0) diagnostics.fatal(NO_SPAN, 'there is no shader to compile');
  const { program, units } = readValidUnits(sources, options, diagnostics, read);
  const module = emitModule(link(units, program), program);
  module.mayUseExtensions = units.some(({ language }) => language.usesAdded || isVulkanOnly(language.stage));
  module.specialized = program.specialized;
  return module;
}

/** Checks one shader without linking it, as `glCompileShader` does. Throws `CompileError`. */
export function checkGlsl(
  source: GlslSource,
  options: ProgramOptions,
  diagnostics: Diagnostics,
  read = preprocess,
): void {
  const [{ functions }] = readValidUnits([source], options, diagnostics, read).units;
  checkRecursion(functions, diagnostics);
  diagnostics.throwIfFailed();
}
