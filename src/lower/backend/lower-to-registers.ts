/**
 * Leaves SSA for a machine with registers. A register is a `var` at the start of its function, and every value that
 * crosses a jump is moved through one.
 *
 *   loop 0 (%i) { … } continuing { repeat (add %i, 1) }
 *   =>   %i = var;  store %i, 0;  loop { … } continuing { store %i, (add (load %i), 1);  repeat }
 *
 * Afterwards no construct has results or parameters, and no jump has operands. The moves of a jump are already in an
 * order that is right when they run one by one, so a swap needs no care. Values that the source kept in one variable
 * share a register wherever they can. All other values stay in SSA form, for the back end's allocator.
 */
import { insertRange, startOf } from '../../ir/cursor.js';
import type { Module } from '../../ir/module.js';
import { type Inst, Region } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { walk } from '../../ir/walk.js';
import type { Pass } from '../../pass/pass.js';
import { leaveSsa } from '../control/leave-ssa.js';

export function lowerToRegisters(module: Module): boolean {
  const changed = leaveSsa(module, { minify: true, demotesShortCircuits: true });
  return module.functions.map(({ body }) => hoistVariables(body)).includes(true) || changed;
}

/** A variable is undefined wherever it is declared, so declaring it earlier changes no defined result. */
function hoistVariables(body: Region): boolean {
  const variables: Inst[] = [];
  walk(body, (inst) => void (inst.op === Op.var && variables.push(inst)));
  if (variables.every((variable, i) => variable === (i === 0 ? body.first : variables[i - 1].next))) return false;
  const declarations = new Region(null);
  for (const variable of variables) {
    variable.remove();
    declarations.insert(variable, null);
  }
  insertRange(declarations, startOf(body));
  return true;
}

export const LOWER_TO_REGISTERS: Pass = { name: 'lower-to-registers', run: lowerToRegisters };
