/** Runs passes on the stages of a program. A function that takes a runner and calls it in some order is a schedule. */

import type { Module } from '../ir/module.js';
import type { Pass, ProgramPass, Reporter } from './pass.js';

export interface Runner {
  /**
   * Runs a pass on every stage, and returns whether it changed any.
   *
   * @throws {CompileError} if the pass reported an error.
   */
  <Options>(pass: Pass<Options> | ProgramPass<Options>, options: NoInfer<Options>): boolean;
  (pass: Pass | ProgramPass): boolean;
  /** Runs a schedule on each stage apart, so that one stage's progress does not decide what runs on another. */
  perModule(schedule: (run: Runner) => void): void;
}

/** Called for each module after each pass. Tests validate here, and the benchmark takes its times. */
export type AfterPass = (name: string, module: Module) => void;

export function createRunner(modules: readonly Module[], report: Reporter, afterPass?: AfterPass): Runner {
  function run<Options>(pass: Pass<Options> | ProgramPass<Options>, given?: Options): boolean {
    const options = given as Options;
    let changed = false;
    if ('runOnProgram' in pass) changed = pass.runOnProgram(modules, options, report) === true;
    else for (const module of modules) changed = pass.run(module, options, report) === true || changed;
    report.diagnostics.throwIfFailed();
    if (afterPass) for (const module of modules) afterPass(pass.name, module);
    return changed;
  }
  run.perModule = (schedule: (run: Runner) => void): void => {
    for (const module of modules) schedule(createRunner([module], report, afterPass));
  };
  return run;
}
