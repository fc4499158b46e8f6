import type { Module } from '../ir/module.js';
import type { ProgramPass } from '../pass/pass.js';
import { NO_SPAN } from '../source/files.js';
import type { Context } from '../target/context.js';

/** A value for a specialization constant that no stage has is most likely a misspelt name. */
export function checkSpecialization(modules: readonly Module[], { specialization = {}, diagnostics }: Context): void {
  for (const key of Object.keys(specialization)) {
    if (modules.some(({ specialized }) => specialized.has(key))) continue;
    diagnostics.error(NO_SPAN, `the shader has no specialization constant '${key}'`);
  }
}

export const CHECK_SPECIALIZATION: ProgramPass<Context> = {
  name: 'check-specialization',
  runOnProgram: checkSpecialization,
};
