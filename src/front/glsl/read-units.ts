/**
 * Reads the shaders of one stage, all as of one API.
 *
 * The macro `VULKAN` and some rules depend on the API, which with no dialect only the declarations tell. So reading
 * starts on a guess, and starts again at the first declaration that contradicts it. That one is near the top of a
 * shader, and each new start has better evidence than the last, so there are few. It also starts again if a limit that
 * was left to the device must be known after all, as in the length of an array or the label of a case.
 */
import { type ApiChoice, betterChoice, Evidence, NO_HINT, OPENGL_HABIT } from '../../ir/conventions.js';
import { CompileError, Diagnostics } from '../../source/diagnostics.js';
import { Program, ReadAgain } from './check/checker.js';
import type { GlslOptions, GlslSource } from './language/options.js';
import { parseUnit } from './parse/unit.js';
import { preprocess } from './preprocess/preprocess.js';
import type { Unit } from './tree/tree.js';

interface Reading {
  readonly program: Program;
  readonly units: Unit[];
}

export function readUnits(
  sources: readonly GlslSource[],
  options: GlslOptions,
  diagnostics: Diagnostics,
  read: typeof preprocess,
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

function readOnce(
  sources: readonly GlslSource[],
  options: GlslOptions,
  diagnostics: Diagnostics,
  read: typeof preprocess,
): Reading {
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

/** An `#error` or an `#include` under `#ifdef VULKAN` may stop a reading before it comes to a form of OpenGL's. */
function asOpenGl(
  sources: readonly GlslSource[],
  options: GlslOptions,
  read: typeof preprocess,
): Partial<GlslOptions> | undefined {
  if (options.dialect || options.apiChoice || !sources.some(({ text }) => text.includes('VULKAN'))) return undefined;
  const apiChoice = findApi(sources, { ...options, apiChoice: OPENGL_HABIT }, read);
  return apiChoice?.evidence === Evidence.openGlForm ? { apiChoice } : undefined;
}

/** The API that the shaders turn out to be for, unless they cannot be read that far. It reports nothing. */
export function findApi(
  sources: readonly GlslSource[],
  options: GlslOptions,
  read = preprocess,
): ApiChoice | undefined {
  try {
    return bestChoice(readUnits(sources, options, new Diagnostics(), read).units);
  } catch (error) {
    if (error instanceof CompileError) return undefined;
    throw error;
  }
}
