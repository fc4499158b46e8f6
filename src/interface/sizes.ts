/** The sizes that specialization constants may give. */
import type { Module } from '../ir/module.js';
import type { Override } from '../ir/types.js';

/** Whether the application can still change it: it is, or is a formula over, a constant that has not been frozen. */
export function isOpen({ overrides }: Module, override: Override): boolean {
  const parts = new Set([override]);
  for (const part of parts) {
    if (overrides.has(part)) return true;
    for (const operand of part.formula?.operands ?? []) parts.add(operand);
  }
  return false;
}

/** With each open constant at its default. */
export function workgroupSize({ modes }: Module): [number, number, number] {
  const [x = 1, y = 1, z = 1] = modes.workgroupSize?.map((n) => (typeof n === 'number' ? n : Number(n.value))) ?? [];
  return [x, y, z];
}
