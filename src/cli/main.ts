#!/usr/bin/env node
import { runCommandLine } from './command-line.js';
import { ExitCode } from './report.js';

// A reader such as `head` may stop listening before the end.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  console.error(`error: cannot write to standard output: ${error.message}`);
  process.exit(ExitCode.faultyInput);
});

await runCommandLine(process.argv.slice(2));
