/**
 * Compiles WGSL to WGSL, with all of the module's entry points and its interface as the author declared it.
 *
 * Two things can make the optimizer's result invalid where the source was valid. It may need a built-in that a name of
 * the interface hides, such as `saturate`, or a barrier may no longer be provably in uniform control flow. Both are
 * rare and cheap to rule out. Where they cannot be, the front end checks the output, and a more careful attempt follows.
 */
import { checkWgsl } from '../front/wgsl/index.js';
import { CHECK_PROGRAM, inStageOrder } from '../link/check-program.js';
import { CHECK_SPECIALIZATION } from '../link/check-specialization.js';
import { SELECT_ENTRY_POINT } from '../link/select-entry-point.js';
import { hasUnprovenBarrier } from '../lower/control/barriers.js';
import { SIGNATURE_TO_GLOBALS } from '../lower/io/signature-to-globals.js';
import { checkForms } from '../pass/forms.js';
import { createRunner } from '../pass/runner.js';
import { reflectEntryPoints } from '../reflect/entry-points.js';
import { CompileError, Diagnostics } from '../source/diagnostics.js';
import { NO_SPAN } from '../source/files.js';
import type { Context } from '../targets/target.js';
import { minifyWgsl } from '../targets/wgsl/emit/minify.js';
import { WGSL_TARGET } from '../targets/wgsl/index.js';
import { moduleFeatures } from '../targets/wgsl/modules/features.js';
import { legalizeModule } from '../targets/wgsl/modules/legalize.js';
import { printModule } from '../targets/wgsl/modules/print.js';
import { LOWER_BUFFER_LAYOUT } from '../targets/wgsl/passes/lower-buffer-layout.js';
import { requiredLimits } from '../targets/wgsl/required-limits.js';
import { type CompiledStage, type CompileResult, type ProgramResult, refuseExports } from './compile.js';
import { languageOf } from './language.js';
import { reflectLibrary, withUserPasses } from './legalize.js';
import { type CompileOptions, createContext } from './options.js';
import { moduleOfThisCopy } from './read-ir.js';
import {
  type FrontEnd,
  isText,
  type NamedSource,
  type ProgramSources,
  readStages,
  type StageSources,
} from './sources.js';
import { styleOf } from './targets.js';

/** These options change the interface, or lower what it is made of, so they need the schedule for one entry point. */
const FOR_ONE_ENTRY_POINT = [
  'flipY',
  'depthRange',
  'clipPlanes',
  'twoSidedColor',
  'drawBuffers',
  'lower',
  'capabilities',
] as const;

/** An empty list or record asks for nothing. */
const isSet = (value: unknown): boolean => Boolean(typeof value === 'object' ? Object.keys(value ?? {}).length : value);

const TARGET = { ...WGSL_TARGET, frontEnd: { takesBareBuffers: true } };

/** Whether this file compiles these sources, which must be WGSL, or IR that was read from it. */
export function keepsInterface(sources: readonly NamedSource[], options: CompileOptions): boolean {
  const isWgsl = (source: NamedSource): boolean => isText(source) && languageOf(source, options.language) === 'wgsl';
  const isPlain = (options.target ?? 'wgsl') === 'wgsl' && !FOR_ONE_ENTRY_POINT.some((name) => isSet(options[name]));
  const fits = sources.every(isWgsl) || (sources.length === 1 && isWholeModule(sources[0], options));
  return isPlain && fits;
}

/** Whether a source is IR that has several entry points of WGSL's kind, none of which the options choose. */
function isWholeModule(source: NamedSource, { language, stage, entryPoint }: CompileOptions): boolean {
  if (stage || entryPoint || 'words' in source) return false;
  if ('module' in source)
    return moduleOfThisCopy(source.module).entryPoints.filter(({ signature }) => signature).length > 1;
  return languageOf(source, language) === 'ir' && (source.text.match(/^signature /gm) ?? []).length > 1;
}

export function compileModule(source: NamedSource, options: CompileOptions, frontEnd: FrontEnd): CompileResult {
  const context = createContext(options, TARGET);
  const compiled = compileCarefully([source], options, frontEnd, context);
  return Object.assign(compiled, { diagnostics: context.diagnostics.list });
}

/** The stages need no linking, since their author has matched them, but they get the link checks. */
export function compileModules<Sources extends ProgramSources>(
  stages: StageSources,
  options: CompileOptions,
  frontEnd: FrontEnd,
): ProgramResult<Sources> {
  refuseExports(options);
  const context = Object.assign(createContext(options, TARGET), { program: true });
  const start = context.diagnostics.mark();
  const run = createRunner(inStageOrder(readStages(stages, options, frontEnd, context)), context);
  run(SELECT_ENTRY_POINT, context);
  run(SIGNATURE_TO_GLOBALS);
  run(CHECK_PROGRAM, context);
  run(CHECK_SPECIALIZATION, context);
  context.diagnostics.rollBack(start);
  // A value for an override has been checked against all the stages together.
  const apart = { ...context, specialization: undefined };
  const compiled = stages.map(([stage, shaders]) => [
    stage,
    compileCarefully(shaders, { ...options, stage }, frontEnd, apart),
  ]);
  return { ...Object.fromEntries(compiled), diagnostics: context.diagnostics.list };
}

const ATTEMPTS = [
  { optimize: true, unhidesBuiltins: false },
  { optimize: true, unhidesBuiltins: true },
  { optimize: false, unhidesBuiltins: true },
];

function compileCarefully(
  shaders: readonly NamedSource[],
  options: CompileOptions,
  frontEnd: FrontEnd,
  given: Context,
): CompiledStage {
  const style = styleOf(options, minifyWgsl);
  const start = given.diagnostics.mark();
  const isIr = isWholeModule(shaders[0], options);
  // Nothing here lowers the types that WGSL lacks, and a user's pass or rule may have made one.
  const isExtended = Boolean(options.passes?.length || options.rules?.length) || isIr;
  let problem: string | undefined;
  for (const { optimize, unhidesBuiltins } of ATTEMPTS) {
    given.diagnostics.rollBack(start);
    const context = optimize ? given : { ...given, optimize };
    const module = frontEnd(shaders, options, context);
    context.afterPass?.('front-end', module);
    const run = createRunner([module], context, context.afterPass);
    // A module that was read for any target has plain integers where its source had atomics.
    if (isIr) run(LOWER_BUFFER_LAYOUT, { atomicsOnly: true });
    withUserPasses(run, context, (extended) => legalizeModule(run, extended));
    if (context.afterPass) checkForms([module], ['noMergedValues', 'structuredJumps'], 'the emitter for WGSL');
    const features = moduleFeatures(module);
    const { emitted, hidesBuiltins, misdirected } = printModule(module, features, context, {
      unhidesBuiltins,
      ...style,
    });
    const mayBeInvalid = hidesBuiltins || isExtended || hasUnprovenBarrier(module);
    const clash = misdirected && `the function '${misdirected}' hides a built-in that the code needs`;
    const error = clash ?? (mayBeInvalid ? firstErrorIn(emitted.code) : undefined);
    if (error === undefined) {
      const remedy = optimize ? 'names that hide built-ins have been changed' : 'the module is not optimized';
      if (problem) given.diagnostics.warn(NO_SPAN, `${remedy}, since the output would be invalid: ${problem}`);
      const reflection = reflectEntryPoints(module, features, (one, entry) =>
        requiredLimits(one, module, entry, context),
      );
      if (options.exports) Object.assign(reflection, reflectLibrary(module));
      return Object.assign(emitted, { reflection });
    }
    problem = error;
  }
  const hint = isExtended
    ? 'a pass or a rule of yours may have built what WGSL cannot express'
    : 'rename the function or override that has the name of a built-in';
  return given.diagnostics.fatal(NO_SPAN, `the output would be invalid: ${problem}`, hint);
}

function firstErrorIn(text: string): string | undefined {
  try {
    checkWgsl({ name: 'output', text }, {}, new Diagnostics());
    return undefined;
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    return error.diagnostics.find(({ severity }) => severity === 'error')?.message;
  }
}
