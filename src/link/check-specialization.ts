/** Reports a value given for a specialization constant that no stage has, which is most likely a misspelt name. */

import type { Module } from '../ir/module.js';
import type { ProgramPass, Reporter } from '../pass/pass.js';
import { NO_SPAN } from '../source/files.js';

interface SpecializationOptions {
  /** The values, by the names or ids of the constants. Only the keys matter here, since the front ends apply them. */
  readonly specialization?: object;
  readonly mayLackConstant?: (key: string) => boolean;
}

/** Each module's `specialized` lists the keys that its front end has matched. */
export function checkSpecialization(
  modules: readonly Module[],
  { specialization = {}, mayLackConstant }: SpecializationOptions,
  { diagnostics }: Reporter,
): boolean {
  for (const key of Object.keys(specialization)) {
    if (modules.some(({ specialized }) => specialized.has(key)) || mayLackConstant?.(key)) continue;
    diagnostics.error(NO_SPAN, `the shader has no specialization constant '${key}'`);
  }
  return false;
}

export const CHECK_SPECIALIZATION: ProgramPass<SpecializationOptions> = {
  name: 'check-specialization',
  runOnProgram: checkSpecialization,
};
