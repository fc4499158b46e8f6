/** Parses a command line and carries it out. */
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { OptionError } from '../driver/options.js';
import { separateValues } from './arguments.js';
import { commandNameOf, isCallOfGlslc } from './command-name.js';
import { ExitCode, reportError, standardOutput } from './report.js';

/** For each command's name, a function that loads it. */
export type Commands = Record<string, () => Promise<(program: Command) => void>>;

async function dispatch(args: readonly string[], commands: Commands): Promise<void> {
  const program = new Command('tepui').enablePositionalOptions().exitOverride();
  program.configureOutput({ writeOut: (text) => standardOutput().write(text) });
  const name = commandNameOf(args);
  if (Object.hasOwn(commands, name)) (await commands[name]())(program);
  else {
    const { version, description } = createRequire(import.meta.url)('tepui/package.json') as Record<string, string>;
    program.description(description).version(version);
    for (const load of Object.values(commands)) (await load())(program);
  }
  const asGlslc = isCallOfGlslc(args);
  if (asGlslc) program.commands[0].setOptionValue('asGlslc', true);
  await program.parseAsync(separateValues(asGlslc ? [name, ...args] : args), { from: 'user' });
}

/** Runs a command line. It never throws: every error is printed, and sets `process.exitCode`. */
export async function runCommandLine(args: readonly string[], commands: Commands): Promise<void> {
  try {
    await dispatch(args, commands);
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : ExitCode.wrongCall;
    else if (error instanceof OptionError) {
      console.error(`error: ${error.message}`);
      process.exitCode = ExitCode.wrongCall;
    } else reportError(error, 'tepui');
  }
}
