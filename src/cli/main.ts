#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { OptionError } from '../options.js';
import { addCheckCommand } from './check-command.js';
import { addCompileCommand } from './compile-command.js';
import { addInfoCommand } from './info-command.js';
import { ExitCode } from './report.js';
import { addTestCommand } from './test-command.js';

const { version, description } = createRequire(import.meta.url)('tepui/package.json') as Record<string, string>;

const program = new Command('tepui').description(description).version(version).exitOverride();
addCompileCommand(program);
addCheckCommand(program);
addTestCommand(program);
addInfoCommand(program);

// A reader such as `head` may stop listening before the end.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : ExitCode.wrongCall;
  else if (error instanceof OptionError) {
    console.error(`error: ${error.message}`);
    process.exitCode = ExitCode.wrongCall;
  } else {
    console.error(
      `tepui: internal error: ${error instanceof Error ? error.message : error}\nPlease report it with the shader.`,
    );
    process.exitCode = ExitCode.internalError;
  }
}
