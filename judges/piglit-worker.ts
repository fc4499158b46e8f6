/** Runs one piglit test at a time for `piglit.ts`, and keeps each backend open between them. */
import { readTest } from '../src/cli/test-command.js';
import { validate } from '../src/ir/validate.js';
import type { CompileOptions } from '../src/options.js';
import type { Backend } from '../src/shader-test/backend.js';
import { BACKENDS } from '../src/shader-test/backends.js';
import { runTest, type TestResult } from '../src/shader-test/run.js';

export interface Task {
  file: string;
  backend: string;
  options: CompileOptions;
  validate?: boolean;
}

const open = new Map<string, Backend>();

export default async function run({ file, backend, options, validate: validates }: Task): Promise<TestResult> {
  const instance = open.get(backend) ?? (await (BACKENDS.get(backend) as () => Promise<Backend>)());
  open.set(backend, instance);
  return runTest(
    readTest(file),
    instance,
    validates ? { ...options, afterPass: (_, module) => validate(module) } : options,
  );
}
