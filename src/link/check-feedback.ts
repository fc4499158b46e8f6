/** Warns of the outputs that transform feedback is to capture, for a target whose code cannot ask for that. */

import { interfaceName } from '../interface/resources.js';
import type { Module } from '../ir/module.js';
import type { Pass, Reporter } from '../pass/pass.js';

export interface FeedbackOptions {
  /** How the application can get the values instead. */
  readonly hint: string;
}

export function checkFeedback(module: Module, { hint }: FeedbackOptions, report: Reporter): boolean {
  for (const variable of module.variables) {
    if (!variable.decorations.feedback?.offsets.some((offset) => offset !== null)) continue;
    const message = `${report.targetName} has no 'xfb_offset', so '${interfaceName(variable)}' is not captured`;
    report.diagnostics.warn(variable.span, message, hint);
  }
  return false;
}

export const CHECK_FEEDBACK: Pass<FeedbackOptions> = { name: 'check-feedback', run: checkFeedback };
