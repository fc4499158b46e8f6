/**
 * Merges the variables that share a location into one, with the same type at both ends of a varying.
 *
 *   layout(location = 0) out vec2 a;                      layout(location = 0) out vec4 a_b;
 *   layout(location = 0, component = 2) out float b;  =>  a_b = vec4(a, b, 0);
 *
 * Colour outputs get four components too: WebGPU refuses one that has fewer than its attachment, and OpenGL does not.
 */

import { varyingsOf } from '../../../interface/slots.js';
import type { Module } from '../../../ir/module.js';
import type { Variable } from '../../../ir/nodes.js';
import { componentCount } from '../../../ir/type-queries.js';
import { byLocation, mergeLocations } from '../../../lower/io/merge-locations.js';
import { redecorate } from '../../../lower/resources/retype.js';
import type { ProgramPass, Reporter } from '../../../pass/pass.js';
import { hasAliasedAttributes } from './remove-unused-inputs.js';

export function mergeComponents(modules: readonly Module[], _: unknown, report: Reporter): boolean {
  const [first] = modules;
  const isSimple = modules.length === 1 && first.variables.every((variable) => standsAlone(variable, first));
  return (!isSimple || hasAliasedAttributes(first)) && merge(modules, report);
}

/**
 * Whether a variable needs no merging of its own. One that shares its location has a `component` or is an attribute.
 */
function standsAlone({ space, type, decorations }: Variable, module: Module): boolean {
  if (decorations.component || decorations.index !== undefined) return false;
  return (
    space !== 'output' || module.stage !== 'fragment' || decorations.builtin !== undefined || componentCount(type) === 4
  );
}

function merge(modules: readonly Module[], report: Reporter): boolean {
  let changed = false;
  const sides = modules.flatMap((module) =>
    (['input', 'output'] as const).map((space) => ({
      module,
      space,
      locations: byLocation(varyingsOf(module, space)),
    })),
  );
  for (const [i, { module, space, locations }] of sides.entries()) {
    const opposite = sides[space === 'input' ? i - 1 : i + 1]?.locations;
    const isColor = module.stage === 'fragment' && space === 'output';
    if (isColor) changed = pairBlendSources(varyingsOf(module, space), report) || changed;
    const unfit = [...locations].filter(([location, parts]) => {
      const ends = [parts, opposite?.get(location) ?? parts];
      const fits = ([first, second]: Variable[]): boolean =>
        !second && !first.decorations.component && first.type === parts[0].type;
      return !ends.every(fits) || (isColor && componentCount(parts[0].type) !== 4);
    });
    changed = mergeLocations(module, space, unfit, report) || changed;
  }
  return changed;
}

/** Checks dual-source blending. WGSL takes `@blend_src` on both colours if there are two, and otherwise on none. */
function pairBlendSources(colors: readonly Variable[], { diagnostics, targetName }: Reporter): boolean {
  const dual = colors.some(({ decorations }) => decorations.index === 1);
  for (const { decorations, name, span } of dual ? colors : []) {
    const misplaced = `${targetName} blends two sources only if every colour is at location 0, and '${name}' is not`;
    const unpaired = `${targetName} needs a first source of blending beside '${name}'`;
    if (decorations.location) diagnostics.error(span, misplaced);
    if (colors.every((color) => color.decorations.index === 1))
      diagnostics.error(span, unpaired, 'declare a colour with index 0');
  }
  const number = (color: Variable): boolean =>
    redecorate(color, { index: dual ? (color.decorations.index ?? 0) : undefined });
  return colors.filter(number).length > 0;
}

export const MERGE_COMPONENTS: ProgramPass = {
  name: 'merge-components',
  needs: ['locations', 'scalarOrVectorIo'],
  runOnProgram: mergeComponents,
};
