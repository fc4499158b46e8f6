/**
 * Merges the variables that share a location into one, with the same type at both ends of a varying.
 *
 *   layout(location = 0) out vec2 a;                      layout(location = 0) out vec4 a_b;
 *   layout(location = 0, component = 2) out float b;  =>  a_b = vec4(a, b, 0);
 *
 * Colour outputs get four components too: WebGPU refuses one that has fewer than its attachment, and OpenGL does not.
 */

import { firstComponent, varyingsOf } from '../../../interface/slots.js';
import type { Builder } from '../../../ir/builder.js';
import { mustGet } from '../../../ir/collections.js';
import type { Module } from '../../../ir/module.js';
import type { Inst, Variable } from '../../../ir/nodes.js';
import { componentCount, scalarOf } from '../../../ir/type-queries.js';
import { vectorOf } from '../../../ir/types.js';
import { declareReplacement, makePrivate, onEachExit, onEntry } from '../../../lower/io/io-to-temporaries.js';
import { redecorate } from '../../../lower/resources/retype.js';
import type { ProgramPass, Reporter } from '../../../pass/pass.js';
import { hasAliasedAttributes } from './remove-unused-inputs.js';

/** A second blend source counts as a location of its own. */
const SECOND_SOURCE = 2 ** 20;

/** The components that a variable occupies, numbered four to a location as by `firstComponent`. */
function componentsOf({ type, decorations }: Variable): number[] {
  const first = firstComponent(decorations) + 4 * SECOND_SOURCE * (decorations.index ?? 0);
  return [first, first + 1, first + 2, first + 3].slice(0, componentCount(type));
}

function byLocation(variables: readonly Variable[]): Map<number, Variable[]> {
  const locations = new Map<number, Variable[]>();
  for (const variable of variables) {
    const components = componentsOf(variable);
    for (let location = components[0] >> 2; location <= components[components.length - 1] >> 2; location++)
      if (!locations.get(location)?.push(variable)) locations.set(location, [variable]);
  }
  return locations;
}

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
    const merged = new Map<number, Variable>();
    for (const [location, parts] of locations) {
      const ends = [parts, opposite?.get(location) ?? parts];
      const fits = ([first, second]: Variable[]): boolean =>
        !second && !first.decorations.component && first.type === parts[0].type;
      if (ends.every(fits) && (!isColor || componentCount(parts[0].type) === 4)) continue;
      // Signed and unsigned integers may share a location, and the two ends may declare them in any order.
      const model = parts.find(({ type }) => scalarOf(type).class === 'uint') ?? parts[0];
      const type = vectorOf(scalarOf(model.type), 4);
      const odd = parts.find((part) => scalarOf(part.type).bits !== scalarOf(type).bits);
      if (odd)
        report.diagnostics.fatal(odd.span, `'${odd.name}' and '${model.name}' share a location, but not a width`);
      const variable = declareReplacement(module, parts[0], type, {
        location: location % SECOND_SOURCE,
        component: undefined,
      });
      variable.pointer.name = parts.map(({ name }) => name).join('_');
      merged.set(location, variable);
    }
    if (merged.size === 0) continue;
    changed = true;
    const parts = new Map(
      [...merged.keys()].flatMap((location) => locations.get(location) ?? []).map((part) => [part, componentsOf(part)]),
    );
    for (const part of parts.keys()) makePrivate(part);
    if (space === 'input') copyIn(onEntry(module, module.entry.span), parts, merged);
    else onEachExit(module, (b) => copyOut(b, parts, merged));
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

function copyIn(b: Builder, parts: ReadonlyMap<Variable, number[]>, merged: ReadonlyMap<number, Variable>): void {
  const values = new Map([...merged].map(([location, { pointer }]) => [location, b.load(pointer)]));
  for (const [{ pointer, type }, components] of parts) {
    const scalars = components.map((at) => b.bitcast(b.extract(mustGet(values, at >> 2), at & 3), scalarOf(type)));
    b.store(pointer, b.construct(type, scalars));
  }
}

function copyOut(b: Builder, parts: ReadonlyMap<Variable, number[]>, merged: ReadonlyMap<number, Variable>): void {
  const values = new Map<number, Inst>();
  for (const [{ pointer }, components] of parts) {
    const value = b.load(pointer);
    for (const [i, at] of components.entries()) values.set(at, b.swizzle(value, [i]));
  }
  for (const [location, { pointer, type }] of merged) {
    const scalar = scalarOf(type);
    const components = [0, 0, 0, 1].map((absent, i) =>
      b.bitcast(values.get(4 * location + i) ?? b.number(scalar, absent), scalar),
    );
    b.store(pointer, b.construct(type, components));
  }
}

export const MERGE_COMPONENTS: ProgramPass = {
  name: 'merge-components',
  needs: ['locations', 'scalarOrVectorIo'],
  runOnProgram: mergeComponents,
};
