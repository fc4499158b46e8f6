/**
 * Parses the shaders of one stage, all for the same API. The macro `VULKAN` and some rules depend on the API, and with
 * no dialect only the declarations reveal it. So parsing starts on a guess, and restarts at the first declaration that
 * contradicts it. Each restart has stronger evidence than the last, so there are few. Parsing also restarts if a limit
 * that was left to the device is needed as a constant, as in an array length or a case label.
 */
import { type ApiChoice, betterChoice, Evidence, NO_HINT, OPENGL_HABIT } from '../../ir/conventions.js';
import { CompileError, Diagnostics } from '../../source/diagnostics.js';
import { Program, type ProgramOptions, ReadAgain } from './check/checker.js';
import type { GlslSource } from './language/options.js';
import { parseUnit } from './parse/unit.js';
import { preprocess } from './preprocess/preprocess.js';
import type { Unit } from './tree/tree.js';

interface Reading {
  readonly program: Program;
  readonly units: Unit[];
}

type Sources = readonly GlslSource[];
type Preprocess = typeof preprocess;

export function readUnits(
  sources: Sources,
  options: ProgramOptions,
  diagnostics: Diagnostics,
  read: Preprocess,
): Reading {
  const start = diagnostics.mark();
  try {
    return readOnce(sources, options, diagnostics, read);
  } catch (thrown) {
    const isError = thrown instanceof CompileError;
    const changes = thrown instanceof ReadAgain ? thrown.changes : isError && asOpenGl(sources, options, read);
    if (!changes) throw thrown;
    diagnostics.rollBack(start);
    return readUnits(sources, { ...options, ...changes }, diagnostics, read);
  }
}

function readOnce(sources: Sources, options: ProgramOptions, diagnostics: Diagnostics, read: Preprocess): Reading {
  const program = new Program(options, diagnostics);
  const units = sources.map((source) => parseUnit(read(source, options, diagnostics), program));
  if (diagnostics.failed && program.namedLimits.size > 0) throw new ReadAgain({ openLimits: [] });
  const best = bestChoice(units);
  if (units.some(({ language }) => language.api !== best.api)) throw new ReadAgain({ apiChoice: best });
  for (const { language } of units) language.apiChoice = best;
  return { program, units };
}

function bestChoice(units: readonly Unit[]): ApiChoice {
  return units.reduce((best, { language }) => betterChoice(best, language.apiChoice), NO_HINT);
}

/** Retries a failed parse as OpenGL, since an error under `#ifdef VULKAN` may come before any evidence of the API. */
function asOpenGl(sources: Sources, options: ProgramOptions, read: Preprocess): Partial<ProgramOptions> | undefined {
  if (options.dialect || options.apiChoice || !sources.some(({ text }) => text.includes('VULKAN'))) return undefined;
  const apiChoice = findApi(sources, { ...options, apiChoice: OPENGL_HABIT }, read);
  return apiChoice?.evidence === Evidence.openGlForm ? { apiChoice } : undefined;
}

/** Returns the API that the shaders are for, or undefined after a fatal error. It reports no diagnostics. */
export function findApi(sources: Sources, options: ProgramOptions, read = preprocess): ApiChoice | undefined {
  try {
    return bestChoice(readUnits(sources, options, new Diagnostics(), read).units);
  } catch (error) {
    if (error instanceof CompileError) return undefined;
    throw error;
  }
}
