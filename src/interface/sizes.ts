/** Queries on array lengths and workgroup sizes, which may depend on specialization constants. */
import type { Builder } from '../ir/builder.js';
import { mustGet } from '../ir/collections.js';
import type { Module } from '../ir/module.js';
import type { Inst } from '../ir/nodes.js';
import type { Override } from '../ir/types.js';

/**
 * Whether the application can still change `override`: it is an open specialization constant, or a formula over one.
 */
export function isOpen({ overrides }: Module, override: Override): boolean {
  return overrides.has(override) || [...overridesBehind([override])].some((part) => overrides.has(part));
}

/** Emits the code that computes `override` from the open constants. `values` has those that are already built. */
export function overrideValue(b: Builder, override: Override, values = new Map<Override, Inst>()): Inst {
  const { module } = b;
  // Defaults may depend on each other in a chain as long as the source, so this does not recurse.
  for (const stack = [override]; stack.length > 0; ) {
    const top = stack[stack.length - 1];
    const { type, value, formula, initializer } = top;
    const known = values.get(top) ?? module.overrides.get(top);
    const operands = known ? [] : initializer ? [initializer] : (formula?.operands ?? []);
    const waiting = operands.find((operand) => !values.has(operand));
    if (waiting) {
      stack.push(waiting);
      continue;
    }
    const args = operands.map((operand) => mustGet(values, operand));
    values.set(top, known ?? (formula ? b.emit(formula.op, type, args) : (args[0] ?? module.constant(type, value))));
    stack.pop();
  }
  return mustGet(values, override);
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
