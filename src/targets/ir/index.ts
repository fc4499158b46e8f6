/** The target `ir`: the optimized program in the IR's own text, for debugging. */

import type { Module } from '../../ir/module.js';
import { INTRINSICS } from '../../ir/opcodes/intrinsics.js';
import { printModule } from '../../ir/print.js';
import { MACHINE_COSTS } from '../../opt/costs.js';
import { IR } from '../../target/profiles.js';
import { legalize } from './legalize.js';

export const IR_TARGET = {
  name: 'the IR',
  features: IR,
  costs: MACHINE_COSTS,
  intrinsics: INTRINSICS,
  legalize,
  print: (module: Module) => ({ code: printModule(module) }),
};
