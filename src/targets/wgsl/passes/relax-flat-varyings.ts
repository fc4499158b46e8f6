/**
 * Lets each flat varying come from either end of its primitive, which is all that compatibility mode offers.
 * `check-provoking-vertex` has warned of those whose vertices may differ.
 *
 *   @interpolate(flat)   =>   @interpolate(flat, either)
 */
import { isVarying } from '../../../interface/slots.js';
import type { Module } from '../../../ir/module.js';
import { redecorate } from '../../../lower/resources/retype.js';
import type { Pass } from '../../../pass/pass.js';

export function relaxFlatVaryings({ variables, stage }: Module): boolean {
  const flat = variables.filter((one) => one.decorations.interpolation === 'flat' && isVarying(one, stage));
  return flat.filter((varying) => redecorate(varying, { fromEitherVertex: true })).length > 0;
}

export const RELAX_FLAT_VARYINGS: Pass = { name: 'relax-flat-varyings', run: relaxFlatVaryings };
