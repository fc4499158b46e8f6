/** `tepui opt`: reads a shader, runs the passes that are named, and prints the IR. */
import type { Command } from 'commander';
import { type CompileOptions, OptionError } from '../driver/options.js';
import { printModule, readModule } from '../library/modules.js';
import { findPass, passNames, runPass } from '../library/passes.js';
import { each } from './arguments.js';
import {
  addCompileFlags,
  addTargetFlag,
  type CompileFlags,
  optionsFromFlags,
  targetFromFlags,
} from './compile-flags.js';
import { readInput } from './input.js';
import { printDiagnostics, reportError } from './report.js';
import { inputName } from './streams.js';

interface OptFlags extends CompileFlags {
  passes?: string[];
  target?: string;
  list?: boolean;
}

export function addOptCommand(program: Command): void {
  const command = program
    .command('opt')
    .description('run passes on a shader, and print its IR')
    .argument('[file]', 'GLSL, WGSL, SPIR-V or IR text; - for standard input')
    .option('--passes <names>', "the passes to run, in order: shared ones, or the config's", each(String))
    .option('--list', 'list the passes');
  addTargetFlag(command, 'lowerings remove what this target lacks');
  addCompileFlags(command).action(opt);
}

async function opt(path: string | undefined, flags: OptFlags): Promise<void> {
  // The config's passes run only where `--passes` names them.
  const { passes: own = [], ...options }: CompileOptions = {
    ...optionsFromFlags(flags),
    target: targetFromFlags(flags),
  };
  if (flags.list) return console.log([...passNames, ...own.map(({ name }) => name)].join('\n'));
  if (path === undefined) throw new OptionError('name a file, or - for standard input');
  const names = (flags.passes ?? []).flatMap((list) => list.split(',')).filter(Boolean);
  const passes = names.map((name) => findPass(name.trim(), own));
  try {
    const input = await readInput(path, options);
    const module = readModule(input.source, input.options);
    for (const pass of passes) runPass(module, pass, options);
    printDiagnostics(module.warnings);
    process.stdout.write(printModule(module));
  } catch (error) {
    reportError(error, inputName(path));
  }
}
