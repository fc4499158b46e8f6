/** The fields of reflection that only WebGPU has. */

import { varyingsOf } from '../../interface/slots.js';
import type { Module } from '../../ir/module.js';
import type { Variable } from '../../ir/nodes.js';
import { swapsFaces } from '../../lower/io/adapt-coordinates.js';
import { defined } from '../../reflect/json.js';
import type { Reflection, WebGpuInterface } from '../../reflect/reflection.js';
import type { Context } from '../target.js';
import { requiredLimits } from './required-limits.js';

const needsOneVertex = ({ decorations }: Variable): boolean =>
  decorations.interpolation === 'flat' && !decorations.fromEitherVertex;

function describeDraws(module: Module, context: Context): WebGpuInterface {
  const { stage, conventions } = module;
  const isVertex = stage === 'vertex';
  const takesLast = stage === 'fragment' && conventions.provokingVertex === 'last' && !context.pointSprites;
  return defined({
    pointSprites: (isVertex && context.pointSprites) || undefined,
    swapsFaces: (isVertex && swapsFaces(module, context)) || undefined,
    provokingVertex: takesLast && varyingsOf(module, 'input').some(needsOneVertex) ? ('last' as const) : undefined,
  });
}

export function completeReflection(reflection: Reflection, module: Module, context: Context): void {
  if (module.isLibrary) return;
  reflection.limits = requiredLimits(reflection, module, module.entryPoint, context);
  const draws = describeDraws(module, context);
  if (Object.keys(draws).length > 0) reflection.webgpu = draws;
}
