/**
 * A shader with no `#version` is read as GLSL ES 1.00, so an old desktop shader fails for lack of a precision or of a
 * built-in. Mending that one error would only lead to the next, so the error points at the dialect instead.
 */

import { CompileError, type Diagnostic, Diagnostics } from '../../source/diagnostics.js';
import type { ProgramOptions } from './check/checker.js';
import type { GlslSource } from './language/options.js';

const HINT = "with no #version this is GLSL ES 1.00; for desktop GLSL, set dialect: 'opengl' (--dialect opengl)";

const isError = ({ severity }: Diagnostic): boolean => severity === 'error';

function comesBefore(a: Diagnostic, b: Diagnostic): boolean {
  return a.file === b.file && (a.line - b.line || a.column - b.column) < 0;
}

/** Calls `read`. If it fails where desktop GLSL would get further, the first error suggests that dialect. */
export function hintingAtDialect<Result>(
  sources: readonly GlslSource[],
  options: ProgramOptions,
  diagnostics: Diagnostics,
  read: (options: ProgramOptions, diagnostics: Diagnostics) => Result,
): Result {
  try {
    return read(options, diagnostics);
  } catch (error) {
    if (!(error instanceof CompileError) || options.dialect || options.defaultVersion) throw error;
    if (sources.some(({ text }) => /#[ \t]*version/.test(text))) throw error;
    let desktopError: Diagnostic | undefined;
    try {
      read({ ...options, dialect: 'opengl' }, new Diagnostics());
    } catch (other) {
      if (!(other instanceof CompileError)) throw other;
      desktopError = other.diagnostics.find(isError);
    }
    const onlyInEs = error.diagnostics.filter(
      (one) => isError(one) && (!desktopError || comesBefore(one, desktopError)),
    );
    for (const one of onlyInEs) delete one.hint;
    if (onlyInEs.length > 0) onlyInEs[0].hint = HINT;
    throw new CompileError(error.diagnostics);
  }
}
