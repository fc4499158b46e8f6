/**
 * Removes `gl_ClipVertex` and integer pixel centres, which only OpenGL has. It must follow `apply-fixed-function`,
 * which reads the clip vertex, and `adapt-coordinates`, whose flip depends on the pixel centres.
 *
 *   gl_ClipVertex   =>   private
 *   layout(pixel_center_integer) gl_FragCoord   =>   gl_FragCoord - vec4(0.5, 0.5, 0, 0)
 */
import type { Module } from '../../ir/module.js';
import { Op } from '../../ir/op.js';
import type { Pass } from '../../pass/pass.js';
import { retypePaths } from '../resources/retype.js';
import { adjustInput, findBuiltin, makePrivate, VEC4 } from './io-to-temporaries.js';

export function lowerOpenGlBuiltins(module: Module): boolean {
  const { pixelCenterInteger = false } = module.modes;
  const position = pixelCenterInteger && findBuiltin(module, 'input', 'fragCoord');
  if (position)
    adjustInput(module, position, (b, value) => b.op(Op.sub, value, module.constant(VEC4, [0.5, 0.5, 0, 0])));
  module.modes.pixelCenterInteger &&= false;
  const clipVertices = module.variables.filter(({ decorations }) => decorations.builtin === 'clipVertex');
  clipVertices.forEach(makePrivate);
  if (position || clipVertices.length > 0) retypePaths(module);
  return pixelCenterInteger || clipVertices.length > 0;
}

export const LOWER_OPENGL_BUILTINS: Pass = { name: 'lower-opengl-builtins', run: lowerOpenGlBuiltins };
