/** The target for WebGPU. */

import { WGSL } from '../../target/profiles.js';
import { printWgsl } from './emit/index.js';
import { WGSL_INTRINSICS } from './emit/operations.js';
import { legalize } from './legalize.js';

export const WGSL_TARGET = { name: 'WGSL', features: WGSL, intrinsics: WGSL_INTRINSICS, legalize, print: printWgsl };
