/** Turns whatever goes wrong in a user's code into an error that names the pass, rule or target, and the instruction. */
import type { Func, Inst } from '../ir/nodes.js';
import { describeInst, InvalidIr } from '../ir/validate.js';
import { CompileError } from '../source/diagnostics.js';
import { ExtensionError } from '../source/extension-error.js';
import { NO_SPAN, type SourceFiles, type Span } from '../source/files.js';

/** The instruction that a walk was visiting when each error was thrown. */
const culprits = new WeakMap<object, { readonly description: string; readonly span: Span }>();

/** Notes the innermost instruction for an error on its way out of a walk, and returns the error. */
export function noteCulprit(error: unknown, inst: Inst, fn: Func | undefined): unknown {
  if (error instanceof Object && !culprits.has(error))
    culprits.set(error, { description: describeInst(inst, fn), span: inst.span });
  return error;
}

/** Says where in the source an instruction came from, if that is known. */
export function origin(span: Span, sources: SourceFiles | undefined): string {
  if (!sources || span === NO_SPAN) return '';
  const { file, line, column, wordOffset } = sources.locate(span);
  return ` (from ${wordOffset !== undefined && line === 0 ? `word ${wordOffset} of ${file}` : `${file}:${line}:${column}`})`;
}

/**
 * Runs a user's code. `who` is its name in an error, such as "the pass 'paint'". An error in the shader goes through
 * unchanged, and so does one that a nested call has already explained.
 */
export function guard<Result>(who: string, sources: SourceFiles | undefined, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof CompileError || error instanceof ExtensionError) throw error;
    if (error instanceof InvalidIr)
      throw new ExtensionError(`${who} left invalid IR: ${error.message}${origin(error.span, sources)}`);
    const culprit = error instanceof Object ? culprits.get(error) : undefined;
    const place = culprit ? ` at ${culprit.description}${origin(culprit.span, sources)}` : '';
    const reason = error instanceof Error ? error.message : String(error);
    throw new ExtensionError(`${who} failed${place}: ${reason}`, { cause: error });
  }
}
