/** `tepui test`: runs `.shader_test` files and compile tests. */

import { type Command, Option } from 'commander';
import { OptionError } from '../driver/options.js';
import { mustGet } from '../ir/collections.js';
import type { Stage } from '../ir/interface.js';
import { entriesOf, extensionOf, FileError, readText, readUtf8, statOf } from '../node/files.js';
import { stageOf } from '../node/stages.js';
import type { Backend } from '../shader-test/backend.js';
import { BACKENDS } from '../shader-test/backends.js';
import { runTest, type TestFile, type TestResult } from '../shader-test/run.js';
import { addCompileFlags, type CompileFlags, optionsFromFlags } from './compile-flags.js';
import { ExitCode } from './report.js';

interface TestFlags extends CompileFlags {
  backend: string;
  quiet?: boolean;
}

const SCRIPT = 'shader_test';
const SHADERS = ['vert', 'frag', 'comp', 'geom', 'tesc', 'tese', 'wgsl'];

export function readTest(path: string, stage?: Stage): TestFile {
  return {
    name: path,
    text: readUtf8(path),
    stage: [SCRIPT, 'wgsl'].includes(extensionOf(path)) ? undefined : (stage ?? stageOf(path)),
  };
}

/** Searches a folder for tests. A shader counts as a test only if it has a `[config]` comment. */
function testsIn(folder: string): string[] {
  return entriesOf(folder).flatMap(({ path, isFolder }) => {
    if (isFolder) return testsIn(path);
    const extension = extensionOf(path);
    return extension === SCRIPT || (SHADERS.includes(extension) && readText(path).includes('[config]')) ? [path] : [];
  });
}

function findTests(path: string): string[] {
  if (!statOf(path)?.isDirectory()) return [path];
  const found = testsIn(path);
  if (found.length === 0)
    throw new OptionError(`${path} holds no .${SCRIPT} file, and no shader with a [config] comment`);
  return found;
}

async function resultOf(path: string, backend: Backend, flags: TestFlags): Promise<TestResult> {
  try {
    return await runTest(readTest(path, flags.stage), backend, optionsFromFlags(flags));
  } catch (error) {
    if (error instanceof FileError) return { status: 'fail', message: error.message };
    throw error;
  }
}

async function test(paths: string[], flags: TestFlags): Promise<void> {
  const files = [...new Set(paths.flatMap(findTests))];
  const backend = await mustGet(BACKENDS, flags.backend)();
  const counts = { pass: 0, fail: 0, skip: 0 };
  try {
    for (const path of files) {
      const { status, message } = await resultOf(path, backend, flags);
      counts[status]++;
      if (status !== 'pass' || !flags.quiet) console.log(`${status.toUpperCase()} ${path}`);
      if (message) console.log(message.replace(/^/gm, '  '));
    }
  } finally {
    backend.dispose();
  }
  console.log(`${counts.pass} passed, ${counts.fail} failed, ${counts.skip} skipped`);
  if (counts.fail > 0) process.exitCode = ExitCode.invalidInput;
}

export function addTestCommand(program: Command): void {
  const command = program
    .command('test')
    .description("run tests in piglit's format: .shader_test files, and shaders with a [config] comment")
    .argument('<paths...>', 'files, or folders to search')
    .addOption(
      new Option('--backend <name>', 'what runs the shaders').choices([...BACKENDS.keys()]).default('interpreter'),
    )
    .option('-q, --quiet', 'do not list the tests that pass');
  addCompileFlags(command).action(test);
}
