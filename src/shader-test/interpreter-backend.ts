/** Runs tests on the reference interpreter. */
import { INTERPRETER } from '../cpu/interpreter/engine.js';
import type { Backend } from './backend.js';
import { cpuBackend } from './cpu-backend.js';

export const interpreterBackend = (): Backend => cpuBackend(INTERPRETER);
