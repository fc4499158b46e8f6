/**
 * Does with plain arithmetic and memory what a GPU has special hardware for. Only an entry that has a target in need of
 * this hands it to the pipeline, so the others' bundles go without.
 */
import type { Module } from '../../ir/module.js';
import { Flag } from '../../ir/nodes.js';
import { F32, scalarOf } from '../../ir/types.js';
import type { Pass } from '../../pass/pass.js';
import type { Context } from '../../target/context.js';
import { lowerOperations } from '../operations/lower-operations.js';
import { type Expansion, expandOperations } from '../operations/lowering.js';
import { type Formula, terms } from '../operations/term.js';
import { lowerImages } from './lower-images.js';
import { PAIRS } from './pairs.js';
import { TRANSCENDENTALS } from './transcendentals.js';

/** These formulas count on each rounding, so only exact rules may touch them. Halves are computed as singles. */
function exactly(formula: Formula): Expansion {
  return (b, { type }, ...args) => {
    b.flags = Flag.precise;
    const operands = terms(b, args).map((x) => (x.scalar.class === 'float' ? x.to(F32) : x));
    return formula(...operands).to(scalarOf(type)).inst;
  };
}

export function lowerInSoftware(module: Module, context: Context): void {
  const { imageUnits, transcendentals, pack2x16 } = context.capabilities;
  if (imageUnits && transcendentals && pack2x16) return;
  if (!imageUnits) lowerImages(module, context);
  const formulas = { ...(!transcendentals && TRANSCENDENTALS), ...(!pack2x16 && PAIRS) };
  expandOperations(module, ({ op }) => formulas[op] && exactly(formulas[op]));
  lowerOperations(module, context);
}

export const LOWER_IN_SOFTWARE: Pass<Context> = { name: 'lower-in-software', run: lowerInSoftware };
