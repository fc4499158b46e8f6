/**
 * Merges the attributes or the colours that share a location, since GLSL ES has no `component`. Varyings need no
 * merging, because WebGL matches them by name.
 *
 *   layout(location = 0) in vec2 a;                      layout(location = 0) in vec4 a_b;
 *   layout(location = 0, component = 2) in float b;  =>  a = a_b.xy;  b = a_b.z;
 */
import { varyingsOf } from '../../../interface/slots.js';
import type { Module } from '../../../ir/module.js';
import type { Variable } from '../../../ir/nodes.js';
import { inlineRequired, takingPointersInto } from '../../../lower/inline-required.js';
import { byLocation, mergeLocations } from '../../../lower/io/merge-locations.js';
import { splitVaryings } from '../../../lower/io/split-varyings.js';
import type { Pass, Reporter } from '../../../pass/pass.js';

const spaceOf = ({ stage }: Module): 'input' | 'output' => (stage === 'vertex' ? 'input' : 'output');
const hasComponent = ({ decorations }: Variable): boolean => Boolean(decorations.component);

/** The attributes of a vertex shader, or the colours of a fragment shader, that have locations. */
function endsOf(module: Module): Variable[] {
  return varyingsOf(module, spaceOf(module)).filter(({ decorations }) => decorations.location !== undefined);
}

export function mergeEndComponents(module: Module, _: unknown, report: Reporter): boolean {
  const ends = endsOf(module);
  if (!ends.some(hasComponent)) return false;
  splitVaryings(module, (variable) => ends.includes(variable));
  const shared = [...byLocation(endsOf(module))].filter(([, parts]) => parts.some(hasComponent));
  mergeLocations(module, spaceOf(module), shared, report);
  return true;
}

export const MERGE_END_COMPONENTS: Pass = {
  name: 'merge-end-components',
  requires: inlineRequired((module) =>
    endsOf(module).some(hasComponent) ? takingPointersInto('input', 'output')(module) : [],
  ),
  run: mergeEndComponents,
};
