/**
 * Takes the parameters of a draw from loose uniforms of the same names, which are 0 until the application sets them.
 *
 *   gl_BaseVertex   =>   uniform int gl_BaseVertex;
 */
import type { Capabilities } from '../../features/capabilities.js';
import type { Builtin } from '../../ir/interface.js';
import type { Module } from '../../ir/module.js';
import type { Pass } from '../../pass/pass.js';
import { retype } from '../resources/retype.js';

const UNIFORM_NAMES: Partial<Record<Builtin, string>> = {
  baseVertex: 'gl_BaseVertex',
  baseInstance: 'gl_BaseInstance',
  drawIndex: 'gl_DrawID',
};

export function lowerDrawParameters(module: Module, { multiDraw }: Pick<Capabilities, 'multiDraw'>): boolean {
  let changed = false;
  // A source in GLSL ES can only have `gl_DrawID` from `ANGLE_multi_draw`, and so asks for that extension.
  const keepsIndex = multiDraw && module.rules.acceptsExtensions;
  for (const variable of module.variables) {
    const { builtin } = variable.decorations;
    const name = builtin && UNIFORM_NAMES[builtin];
    if (!name || (builtin === 'drawIndex' && keepsIndex)) continue;
    retype(variable.pointer, 'uniform');
    variable.pointer.name = name;
    variable.decorations = {};
    changed = true;
  }
  return changed;
}

export const LOWER_DRAW_PARAMETERS: Pass<Pick<Capabilities, 'multiDraw'>> = {
  name: 'lower-draw-parameters',
  run: lowerDrawParameters,
};
