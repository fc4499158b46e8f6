/** What `tepui run` and `tepui render` share: their flags, and loading a shader with its interface. */

import { type Command, Option } from 'commander';
import { type LoadOptions, loadShader, type Shader } from '../cpu/index.js';
import { compileShader } from '../driver/compile.js';
import { OptionError } from '../driver/options.js';
import { readAny } from '../driver/read-any.js';
import type { Stage } from '../ir/interface.js';
import { includeFrom } from '../node/includes.js';
import { stageNamedBy } from '../node/stages.js';
import type { Reflection } from '../reflect/reflection.js';
import { INTERPRETER_TARGET } from '../targets/interpreter/index.js';
import { each, type Pair, pair, required, wholeNumber } from './arguments.js';
import { addCompileFlags, type CompileFlags, optionsFromFlags } from './compile-flags.js';
import { readInput } from './input.js';
import { printDiagnostics } from './report.js';
import { inputName } from './streams.js';

export interface CpuFlags
  extends CompileFlags,
    Pick<LoadOptions, 'engine' | 'threads' | 'check' | 'races' | 'maxSteps'> {
  texture?: Pair<string>[];
}

export function addCpuFlags(command: Command): Command {
  command
    .option(
      '--texture <name=file>',
      'give a texture or image as PNG or JPEG; WxH gives a blank one',
      each(pair(required)),
    )
    .addOption(new Option('--engine <name>', 'what runs the shader; simd by default').choices(['simd', 'interpreter']))
    .option('--threads <count>', 'the most threads to use; by default one a core', wholeNumber(1, 1024))
    .option('--check', 'report indices out of bounds, unset variables, new NaNs and data races')
    .option('--max-steps <count>', 'when a loop counts as endless', wholeNumber(1, Number.MAX_SAFE_INTEGER));
  return addCompileFlags(command, 'set a uniform or push constant, such as tint=1,0,0');
}

export interface CpuShader {
  readonly shader: Shader;
  readonly reflection: Reflection;
  /** Whether y points up, as in OpenGL, so that the first row of a texture is the bottom one of its picture. */
  readonly isUpward: boolean;
  /** The files that have been read, which no output may overwrite. Code that reads another file must add it. */
  readonly inputs: string[];
}

/** Runs `action`, and turns a `RangeError` from `tepui/cpu` into an `OptionError`, since flags caused it. */
export async function blamingFlags<T>(action: () => T): Promise<Awaited<T>> {
  try {
    return await action();
  } catch (error) {
    throw error instanceof RangeError ? new OptionError(error.message) : error;
  }
}

export function engineOptions({ engine, threads, check, races, maxSteps }: CpuFlags): LoadOptions {
  return { engine, threads, check, races, maxSteps, print: (line) => console.error(line) };
}

export async function openShader(path: string, stage: Stage, flags: CpuFlags): Promise<CpuShader> {
  const checkStage = (found = stage): void => {
    if (found !== stage)
      throw new OptionError(`${inputName(path)} is a ${found} shader, and this command takes a ${stage} shader`);
  };
  checkStage(flags.stage ?? stageNamedBy(path));

  const inputs = [path];
  const observe = (file: string, found: boolean): unknown => found && inputs.push(file);
  const given = { ...optionsFromFlags({ ...flags, uniform: undefined }), include: includeFrom(flags.I ?? [], observe) };
  const { source, options } = await readInput(path, { ...given, stage }, { observe });
  if (typeof source !== 'string') options.stage = undefined;
  if (flags.check) options.optimize = false;
  const { code, reflection, diagnostics } = compileShader(source, options, readAny, {
    ...INTERPRETER_TARGET,
    emit: ({ conventions }) => ({ code: conventions }),
  });
  checkStage(reflection.stage);
  printDiagnostics(diagnostics);
  const shader = await blamingFlags(() => loadShader(source, { ...options, ...engineOptions(flags) }));
  return { shader, reflection, isUpward: stage === 'fragment' && code.origin === 'lower-left', inputs };
}
