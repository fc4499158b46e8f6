/** The target for the CPU engine `interpreter`, which runs the IR as it stands. */

import { BY_OFFSET } from '../../ir/opcodes/offset-intrinsics.js';
import { MACHINE_COSTS } from '../../opt/costs.js';
import { reflectGeometry } from '../../reflect/emitted-vertices.js';
import { legalizeForCpu } from '../cpu-schedule.js';
import type { Target } from '../target.js';
import { CPU } from './features.js';

/** The intrinsics that the interpreter implements. Its own table must have a step for each. */
export const INTERPRETER_INTRINSICS = { subgroupElect: true, subgroupBallot: true };

export const INTERPRETER_TARGET: Target = {
  name: 'the CPU',
  features: CPU,
  costs: MACHINE_COSTS,
  intrinsics: { ...INTERPRETER_INTRINSICS, ...BY_OFFSET },
  needs: ['noLooseUniforms', 'locations'],
  legalize: legalizeForCpu,
  reflect: reflectGeometry,
};
