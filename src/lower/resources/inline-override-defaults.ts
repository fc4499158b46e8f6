/**
 * Replaces each specialization constant whose default depends on others with that default, for a target whose defaults
 * are literals. The constant then follows the others, and can no longer be set apart from them.
 *
 *   override @a = 1;  override @b = @a * 2;  store %p, @b   =>   override @a = 1;  store %p, (mul @a, 2)
 */
import { overrideValue } from '../../interface/sizes.js';
import { Builder } from '../../ir/builder.js';
import { startOf } from '../../ir/cursor.js';
import type { Module } from '../../ir/module.js';
import type { Inst } from '../../ir/nodes.js';
import { Op } from '../../ir/op.js';
import type { Override } from '../../ir/types.js';
import { walk } from '../../ir/walk.js';
import type { Pass, Reporter } from '../../pass/pass.js';

export function inlineOverrideDefaults(module: Module, _: unknown, { diagnostics, targetName }: Reporter): boolean {
  const dependent = [...module.overrides].filter(([{ initializer }]) => initializer);
  if (dependent.length === 0) return false;
  for (const [override, { span }] of dependent) {
    module.overrides.delete(override);
    diagnostics.warn(
      span,
      `'${override.name}' cannot be set in ${targetName}, because its default depends on other overrides`,
      'it follows them, unless the option specialization gives it a value',
    );
  }
  for (const { body } of module.functions) {
    const b = new Builder(module, startOf(body));
    const values = new Map<Override, Inst>();
    walk(body, ({ args }) => {
      for (const [i, arg] of args.entries()) {
        if (arg.op !== Op.override || module.overrides.has(arg.override)) continue;
        b.span = arg.span;
        args[i] = overrideValue(b, arg.override, values);
      }
    });
  }
  return true;
}

export const INLINE_OVERRIDE_DEFAULTS: Pass = { name: 'inline-override-defaults', run: inlineOverrideDefaults };
