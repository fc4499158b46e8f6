/**
 * Replaces Vulkan's signed view index by that of `OVR_multiview2`, which is unsigned.
 *
 *   gl_ViewIndex   =>   int(gl_ViewID_OVR)
 */

import { variableUses } from '../../../analysis/variable-uses.js';
import type { Module } from '../../../ir/module.js';
import { I32, U32 } from '../../../ir/types.js';
import { adjustInput } from '../../../lower/io/io-to-temporaries.js';
import type { Pass, Reporter } from '../../../pass/pass.js';

export function lowerViewIndex(module: Module, _: unknown, { diagnostics, targetName }: Reporter): boolean {
  const signed = module.variables.find(({ type, decorations }) => decorations.builtin === 'viewIndex' && type === I32);
  if (!signed) return false;
  // Vulkan has the number of views in the render pass. Without it WebGL would draw only to a framebuffer of one view.
  if (module.stage === 'vertex' && !module.modes.views) {
    const { span } = variableUses(module).get(signed)?.direct[0] ?? signed;
    const hint = "enable GL_OVR_multiview2, and declare 'layout(num_views = 2) in;'";
    diagnostics.error(
      span,
      `${targetName} needs the number of views in a vertex shader that reads '${signed.name}'`,
      hint,
    );
  }
  adjustInput(module, signed, (b, index) => b.convert(index, I32), U32);
  return true;
}

export const LOWER_VIEW_INDEX: Pass = { name: 'lower-view-index', run: lowerViewIndex };
