import type { CompileError } from '../source/diagnostics.js';
import type { TestProgram } from './backend.js';
import { interpreterBackend } from './interpreter-backend.js';
import { Unsupported } from './verdict.js';

/**
 * Says why a test is skipped that does not compile for an API. The interpreter lacks nothing, so a program that it
 * refuses too breaks the rules of GLSL: then its error is thrown.
 */
export async function refusalOf(error: CompileError, program: TestProgram, api: string): Promise<Unsupported> {
  await interpreterBackend().link(program, 1, 1);
  const { message } = error.diagnostics.find(({ severity }) => severity === 'error') ?? error;
  return new Unsupported(`more than ${api} has: ${message}`);
}
