/**
 * Gives a fragment shader the only layer and viewport that a target has if no earlier stage can choose another.
 *
 *   gl_Layer, gl_ViewportIndex   =>   0
 */
import type { Module } from '../../ir/module.js';
import type { Pass } from '../../pass/pass.js';
import { readAsZero } from './io-to-temporaries.js';

export function lowerLayerInputs(module: Module): boolean {
  const inputs = module.variables.filter(
    ({ space, decorations: { builtin } }) => space === 'input' && (builtin === 'layer' || builtin === 'viewportIndex'),
  );
  for (const input of inputs) readAsZero(module, input);
  return inputs.length > 0;
}

export const LOWER_LAYER_INPUTS: Pass = { name: 'lower-layer-inputs', run: lowerLayerInputs };
