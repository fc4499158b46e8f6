/** Queries on array lengths and workgroup sizes, which may depend on specialization constants. */
import type { Module } from '../ir/module.js';
import type { Override } from '../ir/types.js';

/**
 * Whether the application can still change `override`: it is an open specialization constant, or a formula over one.
 */
export function isOpen({ overrides }: Module, override: Override): boolean {
  const parts = new Set([override]);
  for (const part of parts) {
    if (overrides.has(part)) return true;
    for (const operand of part.formula?.operands ?? []) parts.add(operand);
  }
  return false;
}

/** Returns the given overrides with all that their formulas and their defaults mention. */
export function overridesBehind(overrides: readonly Override[]): Set<Override> {
  const all = new Set(overrides);
  for (const { initializer, formula } of all) {
    if (initializer) all.add(initializer);
    for (const operand of formula?.operands ?? []) all.add(operand);
  }
  return all;
}

/** Returns the workgroup size, with each specialization constant at its default. */
export function workgroupSize({ modes }: Pick<Module, 'modes'>): [number, number, number] {
  const [x = 1, y = 1, z = 1] = modes.workgroupSize?.map((n) => (typeof n === 'number' ? n : Number(n.value))) ?? [];
  return [x, y, z];
}
