/** Tells a program that is invalid from one that a backend's API does not support. */
import type { CompileError } from '../source/diagnostics.js';
import type { TestProgram } from './backend.js';
import { interpreterBackend } from './interpreter-backend.js';
import { Unsupported } from './verdict.js';

/**
 * Returns the reason to skip a test that does not compile for an API. The interpreter supports everything, so if it
 * refuses the program too, the program is invalid GLSL and the interpreter's error is thrown instead.
 */
export async function refusalOf(error: CompileError, program: TestProgram, api: string): Promise<Unsupported> {
  await interpreterBackend().link(program, 1, 1);
  const { message } = error.diagnostics.find(({ severity }) => severity === 'error') ?? error;
  return new Unsupported(`more than ${api} has: ${message}`);
}
