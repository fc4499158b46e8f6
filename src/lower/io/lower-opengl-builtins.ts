/**
 * Does away with the built-ins that only OpenGL has.
 *
 *   gl_InstanceID   =>   from gl_InstanceIndex        gl_ClipVertex   =>   private
 *   layout(pixel_center_integer) gl_FragCoord   =>   gl_FragCoord - vec4(0.5, 0.5, 0, 0)
 */
import type { Module } from '../../ir/module.js';
import { Op } from '../../ir/op.js';
import type { Pass } from '../../pass/pass.js';
import type { Context } from '../../target/context.js';
import { retypePaths } from '../resources/retype.js';
import { adjustInput, findBuiltin, makePrivate, VEC4 } from './io-to-temporaries.js';
import { lowerInstanceId } from './lower-draw-parameters.js';

export function lowerOpenGlBuiltins(module: Module, context: Context): void {
  lowerInstanceId(module, context);
  const position = module.modes.pixelCenterInteger && findBuiltin(module, 'input', 'fragCoord');
  if (position)
    adjustInput(module, position, (b, value) => b.op(Op.sub, value, module.constant(VEC4, [0.5, 0.5, 0, 0])));
  module.modes.pixelCenterInteger &&= false;
  const clipVertices = module.variables.filter(({ decorations }) => decorations.builtin === 'clipVertex');
  clipVertices.forEach(makePrivate);
  if (position || clipVertices.length > 0) retypePaths(module);
}

export const LOWER_OPENGL_BUILTINS: Pass<Context> = { name: 'lower-opengl-builtins', run: lowerOpenGlBuiltins };
