#!/usr/bin/env node
import { runCommandLine } from './command-line.js';
import { ExitCode } from './report.js';

// A closed pipe is not an error, since a reader such as `head` may stop before the end.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  console.error(`error: cannot write to standard output: ${error.message}`);
  process.exit(ExitCode.invalidInput);
});

await runCommandLine(process.argv.slice(2));
