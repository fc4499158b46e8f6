import { FileError } from '../node/files.js';
import { CompileError, type Diagnostic, formatDiagnostic } from '../source/diagnostics.js';

export enum ExitCode {
  faultyInput = 1,
  wrongCall = 2,
  internalError = 70,
}

export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) console.error(formatDiagnostic(diagnostic));
}

/** Runs `action`. If the input is at fault, says how and sets the exit code, so that the caller can go on to the next file. */
export function reportingFaults(action: () => void): void {
  try {
    action();
  } catch (error) {
    if (error instanceof CompileError) printDiagnostics(error.diagnostics);
    else if (error instanceof FileError) console.error(error.message);
    else throw error;
    process.exitCode = ExitCode.faultyInput;
  }
}
