/**
 * Computes with plain arithmetic what a GPU has a special function unit for: the transcendental functions, and packing
 * two floats into a word.
 *
 *   exp %x   =>   a polynomial in the fraction of (mul %x, log2(e)), scaled by a power of two
 */

import type { Capabilities } from '../../features/capabilities.js';
import type { Module } from '../../ir/module.js';
import { Flag } from '../../ir/nodes.js';
import { scalarOf } from '../../ir/type-queries.js';
import { F32 } from '../../ir/types.js';
import type { Pass } from '../../pass/pass.js';
import { type Expansion, expandOperations } from '../operations/lowering.js';
import { type Formula, terms } from '../operations/term.js';
import { PAIRS } from './pairs.js';
import { TRANSCENDENTALS } from './transcendentals.js';

/** These formulas rely on each rounding, so they are marked precise. Float16 is computed as float32. */
function exactly(formula: Formula): Expansion {
  return (b, { type }, ...args) => {
    b.flags = Flag.precise;
    const operands = terms(b, args).map((x) => (x.scalar.class === 'float' ? x.to(F32) : x));
    return formula(...operands).to(scalarOf(type)).inst;
  };
}

export type SpecialFunctions = Pick<Capabilities, 'transcendentals' | 'pack2x16'>;

export function lowerSpecialFunctions(module: Module, { transcendentals, pack2x16 }: SpecialFunctions): boolean {
  if (transcendentals && pack2x16) return false;
  const formulas = { ...(!transcendentals && TRANSCENDENTALS), ...(!pack2x16 && PAIRS) };
  return expandOperations(module, ({ op }) => formulas[op] && exactly(formulas[op]));
}

export const LOWER_SPECIAL_FUNCTIONS: Pass<SpecialFunctions> = {
  name: 'lower-special-functions',
  run: lowerSpecialFunctions,
};
