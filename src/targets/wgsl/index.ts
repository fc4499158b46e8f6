/** The target for WebGPU. */

import { WGSL } from '../../target/profiles.js';
import { printWgsl } from './emit/index.js';
import { legalize } from './legalize.js';

export const WGSL_TARGET = { name: 'WGSL', features: WGSL, legalize, print: printWgsl };
