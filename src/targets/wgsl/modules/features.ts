/** The optional features of WebGPU that a whole module needs: those of its code, and those of its declarations. */

import { mentions } from '../../../analysis/mentions.js';
import type { Module } from '../../../ir/module.js';
import { inputsOf, outputsOf } from '../../../ir/signature.js';
import { F16, U64 } from '../../../ir/types.js';
import { featureOfIo, requiredFeatures } from '../required-features.js';
import { isResource } from './declarations.js';

/** The only 64-bit integers are those of `atomic<vec2u>`. */
const SCALAR_FEATURES = [
  [F16, 'shader-f16'],
  [U64, 'atomic-vec2u-min-max'],
] as const;

/** Returns the `GPUFeatureName`s, sorted. */
export function moduleFeatures(module: Module): string[] {
  const features = new Set(requiredFeatures(module));
  for (const { fn, signature, modes } of module.entryPoints) {
    const ports = signature ? [...inputsOf(fn, signature), ...outputsOf(fn, signature)] : [];
    for (const { port } of ports) {
      const feature = featureOfIo(port);
      if (feature) features.add(feature);
    }
    if (modes.subgroupSize) features.add('subgroups').add('subgroup-size-control');
  }
  // Resources are declared even if nothing uses them.
  const declared = module.variables.filter(isResource);
  for (const [scalar, feature] of SCALAR_FEATURES) {
    const isReturned = module.functions.some(({ returnType }) => returnType.scalars & scalar.scalars);
    if (isReturned || (module.mayMention(scalar) && mentions(module, [scalar], declared))) features.add(feature);
  }
  return [...features].sort();
}
