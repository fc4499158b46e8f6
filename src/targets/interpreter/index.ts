/** The target for the CPU engine `interpreter`, which runs the IR as it stands. */

import { CPU } from '../../target/profiles.js';
import type { Target } from '../target.js';
import { legalize } from './legalize.js';

export const INTERPRETER_TARGET: Target = { name: 'the CPU', features: CPU, legalize };
