/** Runs one test file, of either kind, and throws only for options that make no sense. */
import { ShaderError } from '../cpu/shader-error.js';
import { languageNamedBy } from '../driver/language.js';
import { type CompileOptions, OptionError } from '../driver/options.js';
import type { GlslSource } from '../front/glsl/language/options.js';
import type { Stage } from '../ir/interface.js';
import { CompileError, formatDiagnostic } from '../source/diagnostics.js';
import type { Backend } from './backend.js';
import { runCompileTest, runWgslTest } from './compile-test.js';
import { relocate, runScriptTest } from './script-test.js';
import { Failure, Unsupported } from './verdict.js';

export interface TestFile extends GlslSource {
  /** The stage of a compile test. It is undefined for a `.shader_test`, and for WGSL. */
  readonly stage: Stage | undefined;
}

export interface TestResult {
  readonly status: 'pass' | 'fail' | 'skip';
  /** Why the test failed or was skipped. It is empty for a pass. */
  readonly message: string;
}

function explain(error: unknown): string {
  if (error instanceof Failure) return error.message;
  if (error instanceof CompileError || error instanceof ShaderError) {
    const errors = error.diagnostics.filter(({ severity }) => severity === 'error');
    return errors.map(relocate).map(formatDiagnostic).join('\n');
  }
  return `internal error: ${error instanceof Error ? error.stack : error}`;
}

export async function runTest(file: TestFile, backend: Backend, options: CompileOptions): Promise<TestResult> {
  const { stage } = file;
  try {
    if (languageNamedBy(file.name) === 'wgsl') runWgslTest(file, options);
    else await (stage ? runCompileTest(file, stage, backend, options) : runScriptTest(file, backend, options));
    return { status: 'pass', message: '' };
  } catch (error) {
    if (error instanceof OptionError) throw error;
    if (error instanceof Unsupported) return { status: 'skip', message: `needs ${error.message}` };
    return { status: 'fail', message: explain(error) };
  }
}
