/** Runs passes on the stages of a program. A function that takes a runner and calls it in some order is a schedule. */

import type { Module } from '../ir/module.js';
import { checkForms } from './forms.js';
import type { Pass, ProgramPass, Reporter } from './pass.js';

export interface Runner {
  /**
   * Runs a pass on every stage, and returns whether it changed any.
   *
   * @throws {CompileError} if the pass reported an error.
   */
  <Options>(pass: Pass<Options> | ProgramPass<Options>, options: NoInfer<Options>): boolean;
  (pass: Pass | ProgramPass): boolean;
  /**
   * Runs a schedule on each stage separately, so that changes in one stage do not decide what runs on another. If
   * `find` is given, stages for which it returns false are skipped, and the schedule receives its result.
   */
  perModule<Found>(schedule: (run: Runner, found: Found) => void, find?: (module: Module) => Found | false): void;
}

/**
 * Called for each module after each pass. Tests validate here, and the benchmark takes its times. `changed` is what the
 * pass said of this module, or, for a pass over a program, of all its stages.
 */
export type AfterPass = (name: string, module: Module, changed?: boolean) => void;

/**
 * With `afterPass`, the runner also checks the forms that each pass needs. A plain compilation does not pay for that.
 */
export function createRunner(modules: readonly Module[], report: Reporter, afterPass?: AfterPass): Runner {
  function run<Options>(pass: Pass<Options> | ProgramPass<Options>, given?: Options): boolean {
    const options = given as Options;
    const prepared = pass.requires !== undefined && run(pass.requires, options);
    if (afterPass && pass.needs) checkForms(modules, pass.needs, pass.name);
    // Bit `i` says that the pass changed stage `i`.
    let changes = 0;
    if ('runOnProgram' in pass) changes = pass.runOnProgram(modules, options, report) ? -1 : 0;
    else for (let i = 0; i < modules.length; i++) if (pass.run(modules[i], options, report)) changes |= 1 << i;
    report.diagnostics.throwIfFailed();
    for (let i = 0; afterPass && i < modules.length; i++) afterPass(pass.name, modules[i], (changes & (1 << i)) !== 0);
    return prepared || changes !== 0;
  }
  function perModule<Found>(
    schedule: (run: Runner, found: Found) => void,
    find?: (module: Module) => Found | false,
  ): void {
    for (const module of modules) {
      const found = find?.(module);
      if (found !== false) schedule(createRunner([module], report, afterPass), found as Found);
    }
  }
  // V8 allocates a function literal that is assigned to a property in the old generation. There it would keep the
  // modules alive until a full collection.
  return Object.assign(run, { perModule });
}
