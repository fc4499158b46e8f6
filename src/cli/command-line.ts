/** Parses a command line and carries it out. */
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { OptionError } from '../driver/options.js';
import { separateValues } from './arguments.js';
import { describeError, ExitCode, printDiagnostics } from './report.js';

const { version, description } = createRequire(import.meta.url)('tepui/package.json') as Record<string, string>;

/** Only the command that is called is loaded. */
const COMMANDS: Record<string, () => Promise<(program: Command) => void>> = {
  compile: async () => (await import('./compile-command.js')).addCompileCommand,
  check: async () => (await import('./compile-command.js')).addCheckCommand,
  run: async () => (await import('./run-command.js')).addRunCommand,
  render: async () => (await import('./render-command.js')).addRenderCommand,
  test: async () => (await import('./test-command.js')).addTestCommand,
  opt: async () => (await import('./opt-command.js')).addOptCommand,
  prove: async () => (await import('./prove-command.js')).addProveCommand,
  info: async () => (await import('./info-command.js')).addInfoCommand,
};

async function dispatch(args: string[]): Promise<void> {
  // A build script that was written for glslc starts with a flag or a file.
  const [first = ''] = args;
  // `-V` asks for the version only if it stands alone. With anything else it is glslangValidator's flag for SPIR-V.
  const isQuestion = ['-h', '--help', '--version'].includes(first) || args.join() === '-V';
  const asGlslc = /^-|[./\\]/.test(first) && !isQuestion;
  if (asGlslc) args.unshift('compile');

  const program = new Command('tepui').description(description).version(version);
  program.enablePositionalOptions().exitOverride();
  for (const name of Object.hasOwn(COMMANDS, args[0]) ? [args[0]] : Object.keys(COMMANDS))
    (await COMMANDS[name]())(program);
  if (asGlslc) program.commands[0].setOptionValue('asGlslc', true);
  await program.parseAsync(separateValues(args), { from: 'user' });
}

/** Runs a command line. It never throws: every error is printed, and sets `process.exitCode`. */
export async function runCommandLine(args: readonly string[]): Promise<void> {
  try {
    await dispatch([...args]);
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : ExitCode.wrongCall;
    else if (error instanceof OptionError) {
      console.error(`error: ${error.message}`);
      process.exitCode = ExitCode.wrongCall;
    } else {
      const { diagnostics, exitCode } = describeError(error, 'tepui');
      printDiagnostics(diagnostics);
      process.exitCode = exitCode;
    }
  }
}
