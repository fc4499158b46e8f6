/** Errors and warnings: how they are collected, thrown and formatted. */
import { type Location, SourceFiles, type Span } from './files.js';
import { LIMITS } from './limits.js';

export interface Diagnostic extends Location {
  severity: 'error' | 'warning';
  message: string;
  /** How to fix the problem, if that is known. */
  hint?: string;
}

/** An error in the shader. `message` holds the errors as the command line prints them. */
export class CompileError extends Error {
  override readonly name = 'CompileError';

  constructor(readonly diagnostics: Diagnostic[]) {
    const errors = diagnostics.filter((diagnostic) => diagnostic.severity === 'error');
    super(errors.map(formatDiagnostic).join('\n'));
  }
}

/** A checkpoint for `rollBack`: the numbers of files and diagnostics at some moment. */
interface Mark {
  readonly files: number;
  readonly reports: number;
}

/** Collects the diagnostics of one compilation, and holds the files that they point into. */
export class Diagnostics {
  readonly list: Diagnostic[] = [];
  private readonly reported = new Set<string>();
  private errors = 0;

  constructor(readonly sources = new SourceFiles()) {}

  get failed(): boolean {
    return this.errors > 0;
  }

  /** Reports an error and lets the caller go on, until there are too many. */
  error(span: Span, message: string, hint?: string): void {
    if (this.report('error', span, message, hint) && ++this.errors >= LIMITS.errors) this.throwIfFailed();
  }

  warn(span: Span, message: string, hint?: string): void {
    if (this.list.length - this.errors < LIMITS.errors) this.report('warning', span, message, hint);
  }

  /** Reports an error after which compilation cannot continue, and throws. */
  fatal(span: Span, message: string, hint?: string): never {
    this.error(span, message, hint);
    throw new CompileError(this.list);
  }

  throwIfFailed(): void {
    if (this.failed) throw new CompileError(this.list);
  }

  mark(): Mark {
    return { files: this.sources.files.length, reports: this.list.length };
  }

  /** Forgets the files and the diagnostics that came after `mark`, so that the sources can be read again. */
  rollBack({ files, reports }: Mark): void {
    this.sources.keepFirst(files);
    this.list.length = reports;
    this.errors = this.list.filter(({ severity }) => severity === 'error').length;
    for (const key of [...this.reported].slice(reports)) this.reported.delete(key);
  }

  /**
   * Records a diagnostic and returns whether it is new. Duplicates are dropped, since inlining copies erroneous code.
   */
  private report(severity: Diagnostic['severity'], span: Span, message: string, hint?: string): boolean {
    const key = `${span} ${severity} ${message}`;
    if (this.reported.has(key)) return false;
    this.reported.add(key);
    this.list.push({ severity, message, ...this.sources.locate(span), ...(hint && { hint }) });
    return true;
  }
}

/** How much of a long line, such as a minified shader's, is shown on each side of the caret. */
const CONTEXT = 100;

/** `file:line:column: error: message`, then the line and a caret. In SPIR-V the word offset follows the message. */
export function formatDiagnostic(diagnostic: Diagnostic): string {
  const { file, line, column, wordOffset, severity, message, lineText, hint } = diagnostic;
  const place = wordOffset !== undefined && line === 0 ? file : `${file}:${line}:${column}`;
  const heading = `${place}: ${severity}: ${message}${wordOffset === undefined ? '' : ` (at word ${wordOffset})`}`;
  if (lineText === '') return hint ? `${heading}\n  ${hint}` : heading;
  const start = Math.max(0, column - 1 - CONTEXT);
  const shown = lineText.slice(start, column + CONTEXT).replace(/[^\P{Cc}\t]/gu, '\uFFFD');
  const indent = shown.slice(0, column - 1 - start).replace(/[^\t]/gu, ' ');
  return `${heading}\n${shown}\n${indent}^${hint ? ` ${hint}` : ''}`;
}
