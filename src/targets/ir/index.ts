/** The target `ir`: the optimized program in the IR's own text, for debugging. Any other target can compile that text. */

import { CAPABILITY_NAMES, profileOf } from '../../features/capabilities.js';
import { ALL_INTRINSICS } from '../../ir/opcodes/all-intrinsics.js';
import { printModule } from '../../ir/print.js';
import { MACHINE_COSTS } from '../../opt/costs.js';
import { reflectGeometry } from '../../reflect/emitted-vertices.js';
import type { CodeTarget } from '../target.js';
import { legalize } from './legalize.js';

/** Whatever a front end reads, the IR can express. */
export const IR = profileOf(CAPABILITY_NAMES);

export const IR_TARGET: CodeTarget<string> = {
  name: 'the IR',
  features: IR,
  costs: MACHINE_COSTS,
  frontEnd: { servesAnyTarget: true },
  takesLibraries: true,
  intrinsics: ALL_INTRINSICS,
  legalize,
  reflect: reflectGeometry,
  emit: (module) => ({ code: printModule(module) }),
};
