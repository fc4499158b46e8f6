/**
 * Interpolates without perspective on a target that cannot, by undoing the division that the target makes.
 *
 *   noperspective out float t;   =>   t * gl_Position.w, which the fragment shader multiplies by gl_FragCoord.w
 */
import { isVarying } from '../../interface/slots.js';
import type { Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import { componentCount } from '../../ir/type-queries.js';
import { F32 } from '../../ir/types.js';
import type { Pass } from '../../pass/pass.js';
import { retypePaths } from '../resources/retype.js';
import { adjustInput, adjustOutput, builtinVariable } from './io-to-temporaries.js';

/** Lowers one scalar or vector, unless it is interpolated in another way or not of 32 bits. `retypePaths` must follow. */
export function undoPerspective(module: Module, varying: Variable): boolean {
  const { type, space, decorations } = varying;
  if (decorations.interpolation !== 'noperspective' || type.scalar !== F32) return false;
  decorations.interpolation = undefined;
  const position = builtinVariable(module, space, space === 'input' ? 'fragCoord' : 'position');
  (space === 'input' ? adjustInput : adjustOutput)(module, varying, (b, value) =>
    b.op(Op.mul, value, b.splat(b.extract(b.load(position.pointer), 3), componentCount(type))),
  );
  return true;
}

export function lowerNoPerspective(module: Module): boolean {
  const varyings = module.variables.filter((variable) => isVarying(variable, module.stage));
  const changed = varyings.filter((varying) => undoPerspective(module, varying)).length > 0;
  if (changed) retypePaths(module);
  return changed;
}

export const LOWER_NOPERSPECTIVE: Pass = {
  name: 'lower-noperspective',
  needs: ['scalarOrVectorIo'],
  run: lowerNoPerspective,
};
