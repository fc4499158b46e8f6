/**
 * Takes the parameters of a draw from loose uniforms of the same names, which are 0 until the application sets them.
 *
 *   gl_BaseVertex   =>   uniform int gl_BaseVertex;        gl_InstanceID   =>   gl_InstanceIndex - gl_BaseInstance
 *
 * Few draws have a base instance, so it counts only if the shader or the option `baseInstance` speaks of one.
 */
import type { Builtin } from '../../ir/interface.js';
import type { Module } from '../../ir/module.js';
import { Op } from '../../ir/op.js';
import type { Pass } from '../../pass/pass.js';
import type { Context } from '../../target/context.js';
import { retype } from '../resources/retype.js';
import { builtinVariable, computeInput, findBuiltin } from './io-to-temporaries.js';

const UNIFORM_NAMES: Partial<Record<Builtin, string>> = {
  baseVertex: 'gl_BaseVertex',
  baseInstance: 'gl_BaseInstance',
  drawIndex: 'gl_DrawID',
};

/** A target counts instances from the base, unless it is so old as to have none. The other count is made of that. */
export function lowerInstanceId(module: Module, { baseInstance, capabilities: { beyondEs3 } }: Context): void {
  const lacking = findBuiltin(module, 'input', beyondEs3 ? 'instanceId' : 'instanceIndex');
  if (!lacking) return;
  const base = (baseInstance ? builtinVariable : findBuiltin)(module, 'input', 'baseInstance');
  const { pointer } = builtinVariable(module, 'input', beyondEs3 ? 'instanceIndex' : 'instanceId');
  computeInput(module, lacking, (b) =>
    base ? b.op(beyondEs3 ? Op.sub : Op.add, b.load(pointer), b.load(base.pointer)) : b.load(pointer),
  );
}

export function lowerDrawParameters(module: Module, context: Context): void {
  lowerInstanceId(module, context);
  // GLSL ES has no other way to `gl_DrawID` than `ANGLE_multi_draw`.
  const keepsIndex = context.capabilities.multiDraw && module.rules.acceptsExtensions;
  for (const variable of module.variables) {
    const { builtin } = variable.decorations;
    const name = builtin && UNIFORM_NAMES[builtin];
    if (!name || (builtin === 'drawIndex' && keepsIndex)) continue;
    retype(variable.pointer, 'uniform');
    variable.pointer.name = name;
    variable.decorations = {};
  }
}

export const LOWER_DRAW_PARAMETERS: Pass<Context> = { name: 'lower-draw-parameters', run: lowerDrawParameters };
