/**
 * Makes pipeline creation fail if two separately compiled stages could disagree on the location of a displaced varying
 * (see `place-varyings-by-name`). Such a location depends on all the other varyings, so both stages must declare the
 * same ones. The pass adds an unused guard varying, whose type encodes the number of varyings and whose location is a
 * hash of their names.
 *
 *   out vec2 a, b;  (both displaced)   =>   out vec2 a, b;  flat out uvec2 tepui_guard;
 */

import {
  hashOfName,
  isVarying,
  locationCount,
  slotsOf,
  typePerVertex,
  varyingName,
  varyingsOf,
} from '../interface/slots.js';
import type { Decorations } from '../ir/interface.js';
import type { Module } from '../ir/module.js';
import { componentCount } from '../ir/type-queries.js';
import { arrayOf, F32, I32, type Type, U32, vectorOf } from '../ir/types.js';
import type { ProgramPass } from '../pass/pass.js';
import type { LinkOptions } from './options.js';
import { PORTABLE_LOCATIONS } from './place-varyings-by-name.js';

const GUARD_NAME = 'tepui_guard';

/** The types that a guard may have. They are rare, so that a real varying is seldom mistaken for a guard. */
function guardKinds(): [type: Type, qualifiers: Decorations][] {
  const integers = [U32, I32].flatMap((scalar) => [2, 3, 4].map((length) => vectorOf(scalar, length)));
  const floats = [F32, ...[2, 3, 4].map((length) => vectorOf(F32, length))];
  return [
    ...integers.map((type): [Type, Decorations] => [type, { interpolation: 'flat' }]),
    ...floats.map((type): [Type, Decorations] => [type, { interpolation: 'noperspective', sampling: 'centroid' }]),
    ...floats.map((type): [Type, Decorations] => [type, { interpolation: 'noperspective' }]),
  ];
}

export function guardVaryings(modules: readonly Module[], { apart }: LinkOptions): boolean {
  if (!apart) return false;
  return [guardSide(modules[0], 'input'), guardSide(modules[modules.length - 1], 'output')].includes(true);
}

function guardSide(module: Module, space: 'input' | 'output'): boolean {
  const { stage } = module;
  const varyings = varyingsOf(module, space).filter((variable) => isVarying(variable, stage));
  const displaced = varyings.filter(({ decorations }) => decorations.displacement !== undefined);
  if (!displaced.some(({ decorations }) => space === 'output' || decorations.referenced)) return false;

  const slots = varyings.flatMap((variable) => slotsOf(variable, stage).map((slot) => ({ slot, variable })));
  const kinds = guardKinds();
  // A displacement takes at least two varyings, so two slots select the first kind.
  const [type, qualifiers] = kinds[(slots.length + kinds.length - 2) % kinds.length];
  const barred = new Set<number>();
  for (const { slot, variable } of slots) {
    const { location = 0, component = 0 } = slot;
    const runsOn = locationCount(slot.type) > 1 || component + componentCount(slot.type) > 4;
    barred.add(location).add(location + Number(runsOn));
    // The guard avoids the preferred location of a varying of its own kind, where it could be read as that varying.
    if (slot.type === type && (type.scalars !== F32.scalars || slot.interpolation === qualifiers.interpolation))
      barred.add(location - (variable.decorations.displacement ?? 0));
  }
  const free: number[] = [];
  for (let location = 0; location < PORTABLE_LOCATIONS || free.length === 0; location++)
    if (!barred.has(location)) free.push(location);
  const location = free[hashOfName(varyings.map(varyingName).sort().join()) % free.length];

  // In geometry and tessellation shaders the guard is declared for each vertex, as the other varyings are.
  const model = varyings.findLast(({ decorations }) => !decorations.patch) ?? varyings[0];
  const perVertex = model.type.kind === 'array' && typePerVertex(model, stage) !== model.type;
  const decorations: Decorations = { location, patch: model.decorations.patch, alwaysActive: true };
  const declared = perVertex ? arrayOf(type, model.type.length) : type;
  module.addVariable(GUARD_NAME, space, declared, Object.assign(decorations, qualifiers), model.span);
  return true;
}

export const GUARD_VARYINGS: ProgramPass<LinkOptions> = {
  name: 'guard-varyings',
  needs: ['locations'],
  runOnProgram: guardVaryings,
};
