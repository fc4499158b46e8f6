import type { Module } from '../ir/module.js';
import type { ProgramPass, Reporter } from '../pass/pass.js';
import { NO_SPAN } from '../source/files.js';

interface SpecializationOptions {
  /** By the names or ids of the constants. The front ends have applied the values. */
  readonly specialization?: object;
}

/** A value for a specialization constant that no stage has is most likely a misspelt name. */
export function checkSpecialization(
  modules: readonly Module[],
  { specialization = {} }: SpecializationOptions,
  { diagnostics }: Reporter,
): boolean {
  for (const key of Object.keys(specialization)) {
    if (modules.some(({ specialized }) => specialized.has(key))) continue;
    diagnostics.error(NO_SPAN, `the shader has no specialization constant '${key}'`);
  }
  return false;
}

export const CHECK_SPECIALIZATION: ProgramPass<SpecializationOptions> = {
  name: 'check-specialization',
  runOnProgram: checkSpecialization,
};
