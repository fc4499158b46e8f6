/** Warns of the uniforms whose initializers the target's code cannot hold, so that the application must set them. */
import type { Module } from '../ir/module.js';
import { isZeroValue } from '../ir/values.js';
import { walkModule } from '../ir/walk.js';
import type { Pass, Reporter } from '../pass/pass.js';

/** An unset uniform is zero, so an initializer of zero needs no warning. Nor does a uniform that no code reads. */
export function checkInitializers(module: Module, _: unknown, { diagnostics, targetName }: Reporter): boolean {
  const initialized = module.variables.filter(
    ({ space, initializer }) => space === 'uniform' && initializer && !isZeroValue(initializer.value),
  );
  if (initialized.length === 0) return false;
  const unread = new Set(initialized.map(({ pointer }) => pointer));
  walkModule(module, ({ args }) => {
    for (const arg of args) unread.delete(arg);
  });
  for (const { pointer, name, span } of initialized) {
    if (unread.has(pointer)) continue;
    const message = `a uniform has no initializer in ${targetName}, so '${name}' is zero until the application sets it`;
    diagnostics.warn(span, message, "reflection has the value, as the uniform's default");
  }
  return false;
}

export const CHECK_INITIALIZERS: Pass = { name: 'check-initializers', run: checkInitializers };
