/** What the checks of a target's limits share. */

import type { Need } from '../../features/needs.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { walkModule } from '../../ir/walk.js';
import type { Span } from '../../source/files.js';
import type { Context } from '../../target/context.js';

/** What follows the target's name in a message, the way out, and the capability that would do too. */
export type Fault = readonly [message: string, hint?: string, need?: Need];

export function report(fault: Fault | undefined, span: Span, { diagnostics, targetName }: Context): void {
  if (!fault) return;
  const [message, hint, need] = fault;
  const ways = [hint, need && `use a target with the capability '${need}'`].filter(Boolean);
  diagnostics.error(span, `${targetName} ${message}`, ways.join(', or ') || undefined);
}

/** Reports the fault of each instruction, and that of each variable where it is first used. Gives the variables that are. */
export function reportFaults(
  module: Module,
  context: Context,
  ofVariable: (variable: Variable) => Fault | undefined,
  ofInstruction: (inst: Inst) => Fault | undefined,
): Set<Variable> {
  const used = new Set<Variable>();
  walkModule(module, (inst) => {
    for (const { op, variable } of inst.args) {
      if (op !== Op.global || used.has(variable)) continue;
      used.add(variable);
      report(ofVariable(variable), inst.span, context);
    }
    report(ofInstruction(inst), inst.span, context);
  });
  return used;
}
