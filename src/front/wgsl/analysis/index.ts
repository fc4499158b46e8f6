/** The rules of WGSL that concern whole functions and the calls between them. */
import type { Diagnostics } from '../../../source/diagnostics.js';
import type { Program } from '../tree/program.js';
import { checkAliasing } from './aliasing.js';
import { checkBehaviours } from './behaviours.js';
import { checkUniformity } from './uniformity.js';

/** Reports what the analyses find. The program must have been checked without errors. */
export function analyse(program: Program, diagnostics: Diagnostics): void {
  for (const fn of program.functions) checkBehaviours(fn, diagnostics);
  checkAliasing(program, diagnostics);
  checkUniformity(program, diagnostics);
}
