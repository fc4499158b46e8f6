/** Replaces the scalars and vectors that share a location by one vector of four components. */

import { firstComponent } from '../../interface/slots.js';
import type { Builder } from '../../ir/builder.js';
import { mustGet } from '../../ir/collections.js';
import type { Module } from '../../ir/module.js';
import type { Inst, Variable } from '../../ir/nodes.js';
import { componentCount, scalarOf } from '../../ir/type-queries.js';
import { type Space, vectorOf } from '../../ir/types.js';
import type { Reporter } from '../../pass/pass.js';
import { declareReplacement, makePrivate, onEachExit, onEntry } from './io-to-temporaries.js';

/** A second blend source counts as a location of its own. */
const SECOND_SOURCE = 2 ** 20;

/** The components that a variable occupies, numbered four to a location as by `firstComponent`. */
function componentsOf({ type, decorations }: Variable): number[] {
  const first = firstComponent(decorations) + 4 * SECOND_SOURCE * (decorations.index ?? 0);
  return [first, first + 1, first + 2, first + 3].slice(0, componentCount(type));
}

export function byLocation(variables: readonly Variable[]): Map<number, Variable[]> {
  const locations = new Map<number, Variable[]>();
  for (const variable of variables) {
    const components = componentsOf(variable);
    for (let location = components[0] >> 2; location <= components[components.length - 1] >> 2; location++)
      if (!locations.get(location)?.push(variable)) locations.set(location, [variable]);
  }
  return locations;
}

/** `locations` are entries of `byLocation`, all for the inputs or all for the outputs. */
export function mergeLocations(
  module: Module,
  space: Space,
  locations: readonly [number, Variable[]][],
  { diagnostics }: Reporter,
): boolean {
  if (locations.length === 0) return false;
  const merged = new Map<number, Variable>();
  for (const [location, parts] of locations) {
    // Signed and unsigned integers may share a location, and the two ends may declare them in any order.
    const model = parts.find(({ type }) => scalarOf(type).class === 'uint') ?? parts[0];
    const type = vectorOf(scalarOf(model.type), 4);
    const odd = parts.find((part) => scalarOf(part.type).bits !== scalarOf(type).bits);
    if (odd) diagnostics.fatal(odd.span, `'${odd.name}' and '${model.name}' share a location, but not a width`);
    const variable = declareReplacement(module, parts[0], type, {
      location: location % SECOND_SOURCE,
      component: undefined,
    });
    variable.pointer.name = parts.map(({ name }) => name).join('_');
    merged.set(location, variable);
  }
  const parts = new Map(locations.flatMap(([, parts]) => parts).map((part) => [part, componentsOf(part)]));
  for (const part of parts.keys()) makePrivate(part);
  if (space === 'input') copyIn(onEntry(module, module.entry.span), parts, merged);
  else onEachExit(module, (b) => copyOut(b, parts, merged));
  return true;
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
