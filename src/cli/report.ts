/** The output that the commands share: diagnostics, exit codes, tables and progress. */

import { OptionError } from '../driver/options.js';
import { FileError } from '../node/files.js';
import { aboutFile, type Diagnostic, formatDiagnostic } from '../source/diagnostics.js';
import { ExtensionError } from '../source/extension-error.js';

/** The exit codes of the process. If there are several errors, the highest code is used. */
export enum ExitCode {
  success = 0,
  invalidInput = 1,
  wrongCall = 2,
  internalError = 70,
}

export interface Verdict {
  diagnostics: Diagnostic[];
  exitCode: ExitCode;
}

function onOutputError(error: NodeJS.ErrnoException): void {
  // A closed pipe is not an error, since a reader such as `head` may stop before the end.
  if (error.code === 'EPIPE') return;
  console.error(`error: cannot write to standard output: ${error.message}`);
  process.exit(ExitCode.invalidInput);
}

/** Standard output, with its errors handled. Node takes milliseconds to open it, which most builds can save. */
export function standardOutput(): NodeJS.WriteStream {
  return process.stdout.off('error', onOutputError).on('error', onOutputError);
}

/** Converts anything thrown while `file` was processed into diagnostics and an exit code. */
export function describeError(error: unknown, file: string): Verdict {
  if (error instanceof FileError) return { diagnostics: [error.diagnostic], exitCode: ExitCode.invalidInput };
  // A `CompileError`, or a `ShaderError`.
  const { diagnostics, message = String(error) } = Object(error) as Partial<Verdict & Error>;
  if (diagnostics) return { diagnostics, exitCode: ExitCode.invalidInput };
  const diagnostic = aboutFile(file, message);
  if (error instanceof OptionError) return { diagnostics: [diagnostic], exitCode: ExitCode.wrongCall };
  if (error instanceof ExtensionError)
    return { diagnostics: [{ ...diagnostic, hint: usersFrame(error.cause) }], exitCode: ExitCode.invalidInput };
  return {
    diagnostics: [{ ...diagnostic, message: `internal error: ${message}`, hint: 'Please report it with the shader.' }],
    exitCode: ExitCode.internalError,
  };
}

/** Finds the innermost line of a stack trace that is in the user's code, and not in tepui's or Node's. */
function usersFrame(cause: unknown): string | undefined {
  const own = new URL('.', import.meta.url).pathname;
  const frames = (cause instanceof Error && cause.stack?.match(/^ +at .*:\d+\)?$/gm)) || [];
  return frames.find((frame) => !frame.includes(own) && !frame.includes('node:'))?.trim();
}

export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) console.error(formatDiagnostic(diagnostic));
}

/** Prints what was thrown while `file` was processed, and raises the exit code to match. */
export function reportError(error: unknown, file: string): void {
  const { diagnostics, exitCode } = describeError(error, file);
  printDiagnostics(diagnostics);
  process.exitCode = Math.max(exitCode, Number(process.exitCode ?? 0));
}

/** Lays out rows in aligned columns. Numbers are aligned to the right. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const pad = (cell: string, width: number): string =>
    /^[-+\d.]+$/.test(cell) ? cell.padStart(width) : cell.padEnd(width);
  return rows.map((row) => `  ${row.map((cell, column) => pad(cell, widths[column])).join('  ')}`.trimEnd());
}

/** A line at the foot of a terminal that counts what is done. In a log or a pipe it shows nothing. */
export class Progress {
  private done = 0;

  constructor(private readonly total: number) {
    this.show('');
  }

  advance(name: string, count = 1): void {
    this.done += count;
    this.show(name);
  }

  /** Erases the progress line. It must be called before anything else is printed. */
  clear(): void {
    this.write('');
  }

  private show(name: string): void {
    const filled = Math.floor((20 * this.done) / this.total);
    const line = `[${'#'.repeat(filled).padEnd(20)}] ${this.done}/${this.total} ${name.replace(/\p{Cc}/gu, '?')}`;
    this.write(line);
  }

  private write(line: string): void {
    if (this.total <= 1 || !process.stderr.isTTY || process.env.TERM === 'dumb') return;
    process.stderr.write(`\r\x1b[K${line.slice(0, (process.stderr.columns || 80) - 1)}`);
  }
}
