/**
 * Reads Vulkan's index of the view from that of `OVR_multiview2`, which is unsigned.
 *
 *   gl_ViewIndex   =>   int(gl_ViewID_OVR)
 */

import { variableUses } from '../../analysis/variable-uses.js';
import type { Module } from '../../ir/module.js';
import { I32, U32 } from '../../ir/types.js';
import type { Pass } from '../../pass/pass.js';
import type { Context } from '../../target/context.js';
import { report } from '../resources/faults.js';
import { adjustInput } from './io-to-temporaries.js';

export function lowerViewIndex(module: Module, context: Context): void {
  const signed = module.variables.find(({ type, decorations }) => decorations.builtin === 'viewIndex' && type === I32);
  if (!signed) return;
  // Vulkan has the number of views in the render pass. Without it WebGL would draw only to a framebuffer of one view.
  if (module.stage === 'vertex' && !module.modes.views) {
    const { span } = variableUses(module).get(signed)?.direct[0] ?? signed;
    const hint = "enable GL_OVR_multiview2, and declare 'layout(num_views = 2) in;'";
    report([`needs the number of views in a vertex shader that reads '${signed.name}'`, hint], span, context);
  }
  adjustInput(module, signed, (b, index) => b.convert(index, I32), U32);
}

export const LOWER_VIEW_INDEX: Pass<Context> = { name: 'lower-view-index', run: lowerViewIndex };
