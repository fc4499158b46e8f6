/** Users' own passes, and the running of any pass by itself. */
import { checkChoice, checkOptions, FUNCTION, STRING, unknownName } from '../driver/option-checks.js';
import { COMPILE_OPTIONS, type CompileOptions, createContext } from '../driver/options.js';
import { requireValid } from '../driver/read-ir.js';
import type { Capabilities } from '../features/capabilities.js';
import { mustGet } from '../ir/collections.js';
import type { Module } from '../ir/module.js';
import { printModule } from '../ir/print.js';
import type * as Public from '../ir/public.js';
import { InvalidIr, validate } from '../ir/validate.js';
import { type AfterPass, createRunner } from '../pass/runner.js';
import { Diagnostics } from '../source/diagnostics.js';
import { ExtensionError } from '../source/extension-error.js';
import { NO_SPAN, type Span } from '../source/files.js';
import type { Context, SchedulePoint, UserPass } from '../targets/target.js';
import { ownCallback, wrongArgument } from './arguments.js';
import { watchDeadEnds } from './dead-ends.js';
import { settle } from './editing.js';
import { guard, origin } from './errors.js';
import { targetOrNone } from './modules.js';
import { SHARED_PASSES, type Step, type StepContext } from './shared-passes.js';

/** What a pass can know of the compilation that runs it, and do in it. */
export interface PassContext {
  /** The target as messages name it. Ask `capabilities` what it can do. */
  readonly targetName: string;
  readonly capabilities: Readonly<Capabilities>;
  /** Runs a shared pass or one of your own, with the compilation's options, and returns whether it changed anything. */
  run(pass: string | UserPass): boolean;
  /** Reports an error in the shader, at the line that `at` came from. The compilation ends after this pass. */
  error(at: Public.Inst | Public.Variable | Public.Func, message: string, hint?: string): void;
  warn(at: Public.Inst | Public.Variable | Public.Func, message: string, hint?: string): void;
}

export interface PassDefinition {
  /** The name for errors and for `--print-after`. */
  readonly name: string;
  /** Where the option `passes` runs the pass. The default is `start`. */
  readonly at?: SchedulePoint;
  /** Runs once for each stage. It may return false to say that it changed nothing. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a pass need not say whether it changed anything
  readonly run: (module: Public.Module, context: PassContext) => boolean | void;
}

const POINTS: readonly SchedulePoint[] = ['start', 'optimized', 'end'];

/** Makes a pass for the option `passes` and for `runPass`. The module is validated each time that it has run. */
export function definePass(definition: PassDefinition): UserPass {
  checkOptions('definePass', definition, { name: STRING, at: STRING, run: FUNCTION });
  const { name, at = 'start', run } = definition;
  checkChoice('point', at, POINTS);
  if (!name) throw new TypeError('a pass needs a name');
  ownCallback(run);
  const who = `the pass '${name}'`;
  function runChecked(given: Module, context: Context): boolean {
    const module = settle(given);
    // The lowerings are done by the end, so a change there could leave the emitter something that it cannot print.
    const frozen = at === 'end' ? printModule(module) : undefined;
    const findOpenedEnd = watchDeadEnds(module);
    const changed = runUserCode(who, module, context, () => run(module, passContext(module, context))) !== false;
    const opened = findOpenedEnd();
    if (opened) {
      const remedy = 'nothing says what happens there, so replace it, with a return for example';
      throw new ExtensionError(
        `${who} added a path to an unreachable${origin(opened.span, module.sources)}: ${remedy}`,
      );
    }
    if (frozen === undefined) return changed;
    if (printModule(module) === frozen) return false;
    throw new ExtensionError(`${who} changed the module at 'end', where it may only look: run it at 'optimized'`);
  }
  return { name, at, descriptor: { name, run: runChecked } };
}

/** Runs code that may edit a module, and then checks the module. `who` names the code in errors. */
export function runUserCode<Result>(who: string, module: Module, context: Context, work: () => Result): Result {
  module.sources = context.diagnostics.sources;
  return guard(who, module.sources, () => {
    const result = refusePromise(work());
    context.diagnostics.throwIfFailed();
    validate(settle(module));
    return result;
  });
}

export function refusePromise<Result>(result: Result): Result {
  if (!(result instanceof Promise)) return result;
  result.catch(() => {});
  throw new TypeError('it returned a promise, but a compilation cannot wait');
}

function spanOf(at: Public.Inst | Public.Variable | Public.Func): Span {
  if (!at) throw wrongArgument('an instruction, a variable or a function', at);
  return 'span' in at && typeof at.span === 'number' ? at.span : NO_SPAN;
}

export function passContext(module: Module, context: Context): PassContext {
  const { targetName, capabilities, diagnostics } = context;
  return {
    targetName,
    capabilities,
    run(pass) {
      validate(settle(module));
      return runStep([module], pass, context);
    },
    error: (at, message, hint) => diagnostics.error(spanOf(at), message, hint),
    warn: (at, message, hint) => diagnostics.warn(spanOf(at), message, hint),
  };
}

/** The names of the shared passes and schedules. */
export const passNames: readonly string[] = [...SHARED_PASSES.keys()].sort();

/** Finds a pass by its name, among a user's own and then the shared ones. */
export function findPass(name: string, own: readonly UserPass[]): string | UserPass {
  const found = own.find((pass) => pass.name === name) ?? (SHARED_PASSES.has(name) ? name : undefined);
  if (found) return found;
  throw unknownName(`there is no pass '${name}'`, name, [...own.map((pass) => pass.name), ...passNames]);
}

function stepFor(pass: string | UserPass): Step {
  if (typeof pass !== 'string') {
    if (!pass?.descriptor || !pass.at) throw wrongArgument('the name of a pass, or what definePass returns', pass);
    return (run, context) => void run(pass.descriptor, context);
  }
  findPass(pass, []);
  return mustGet(SHARED_PASSES, pass);
}

export function runStep(modules: readonly Module[], pass: string | UserPass, context: StepContext): boolean {
  const step = stepFor(pass);
  const name = typeof pass === 'string' ? pass : pass.name;
  let changed = false;
  // With this hook the runner also checks the forms that each pass needs, so a wrong order is an error.
  const afterPass: AfterPass = (one, module, didChange) => {
    changed ||= didChange === true;
    context.afterPass?.(one, module, didChange);
  };
  return guard(`the pass '${name}'`, modules[0].sources, () => {
    try {
      step(createRunner(modules, context, afterPass), context);
    } catch (error) {
      throw error instanceof InvalidIr ? new ExtensionError(error.message) : error;
    }
    return changed;
  });
}

/**
 * Runs one pass on a module, and returns whether it changed anything. Of `compile`'s options, a pass heeds those that
 * concern it. A lowering removes what `target` lacks, or what `lower` lists.
 *
 * @throws {CompileError} if the module is invalid, or if the pass reports an error.
 */
export function runPass(given: Public.Module, pass: string | UserPass, options: CompileOptions = {}): boolean {
  checkOptions('runPass', options, COMPILE_OPTIONS);
  const module = settle(given);
  const diagnostics = new Diagnostics(module.sources);
  requireValid(module, diagnostics);
  const changed = runStep([module], pass, createContext(options, targetOrNone(options), diagnostics));
  module.warnings.push(...diagnostics.list);
  return changed;
}
