/** The descriptor of a pass. Each pass's file exports one beside the function that does the work. */

import type { Module } from '../ir/module.js';
import type { Diagnostics } from '../source/diagnostics.js';
import type { Form } from './forms.js';

/** Where a pass reports errors and warnings. */
export interface Reporter {
  readonly diagnostics: Diagnostics;
  /** The target's name, for use in messages only. A pass must not branch on it. */
  readonly targetName: string;
}

/** A pass over one module. */
export interface Pass<Options = void> {
  /** The name of the pass's file, which `--print-after` takes. */
  readonly name: string;
  /** The forms that each module must be in before the pass runs. */
  readonly needs?: readonly Form[];
  /** A pass that must run just before this one. The runner runs it with the same options, as a step of its own. */
  readonly requires?: Pass<Options> | ProgramPass<Options>;
  /** Returns whether it changed anything. */
  readonly run: (module: Module, options: Options, report: Reporter) => boolean;
}

/** A pass over all the stages of a program, which it is given in the order that they run. */
export interface ProgramPass<Options = void> extends Omit<Pass<Options>, 'run'> {
  readonly runOnProgram: (modules: readonly Module[], options: Options, report: Reporter) => boolean;
}
