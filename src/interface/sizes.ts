/** Queries on array lengths and workgroup sizes, which may depend on specialization constants. */
import type { Builder } from '../ir/builder.js';
import { mustGet } from '../ir/collections.js';
import type { Module } from '../ir/module.js';
import type { Inst } from '../ir/nodes.js';
import type { Override } from '../ir/types.js';

/** What an override is computed from: its default, or the operands of its formula. */
export function operandsOf({ initializer, formula }: Override): readonly Override[] {
  return initializer ? [initializer] : (formula?.operands ?? []);
}

/**
 * Whether the application can still change `override`: it is an open specialization constant, or a formula over one.
 */
export function isOpen({ overrides }: Module, override: Override): boolean {
  const parts = new Set([override]);
  for (const part of parts) {
    if (overrides.has(part)) return true;
    for (const operand of operandsOf(part)) parts.add(operand);
  }
  return false;
}

/** Emits the code that computes `override` from the open constants. `values` has those that are already built. */
export function overrideValue(b: Builder, override: Override, values = new Map<Override, Inst>()): Inst {
  const { module } = b;
  // Defaults may depend on each other in a chain as long as the source, so this does not recurse.
  for (const stack = [override]; stack.length > 0; ) {
    const top = stack[stack.length - 1];
    const { type, value, formula } = top;
    const known = values.get(top) ?? module.overrides.get(top);
    const operands = known ? [] : operandsOf(top);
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
  for (const override of all) for (const operand of operandsOf(override)) all.add(operand);
  return all;
}

/** Returns the workgroup size, with each specialization constant at its default. */
export function workgroupSize({ modes }: Pick<Module, 'modes'>): [number, number, number] {
  const [x = 1, y = 1, z = 1] = modes.workgroupSize?.map((n) => (typeof n === 'number' ? n : Number(n.value))) ?? [];
  return [x, y, z];
}
