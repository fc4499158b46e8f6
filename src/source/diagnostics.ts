/** Errors and warnings: how they are collected, thrown and formatted. */
import { type Location, SourceFiles, type Span } from './files.js';
import { LIMITS } from './limits.js';

export interface Diagnostic extends Location {
  /** Only a WGSL shader's diagnostic filters ask for `info`. */
  severity: 'error' | 'warning' | 'info';
  message: string;
  /** How to fix the problem, if that is known. */
  hint?: string;
  /** Other places that explain the problem, in the order to read them. */
  notes?: (Location & { message: string })[];
}

/** A remark about another place, which becomes one of a diagnostic's `notes`. */
export interface Note {
  readonly span: Span;
  readonly message: string;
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
    this.add('error', span, message, hint);
  }

  warn(span: Span, message: string, hint?: string): void {
    this.add('warning', span, message, hint);
  }

  /** Reports a diagnostic of any severity. Duplicates are dropped, since inlining copies erroneous code. */
  add(severity: Diagnostic['severity'], span: Span, message: string, hint?: string, notes: readonly Note[] = []): void {
    const key = `${span} ${severity} ${message}`;
    if (this.reported.has(key) || (severity !== 'error' && this.list.length - this.errors >= LIMITS.errors)) return;
    this.reported.add(key);
    const diagnostic: Diagnostic = { severity, message, ...this.sources.locate(span), ...(hint && { hint }) };
    if (notes.length > 0)
      diagnostic.notes = notes.map((note) => ({ message: note.message, ...this.sources.locate(note.span) }));
    this.list.push(diagnostic);
    if (severity === 'error' && ++this.errors >= LIMITS.errors) this.throwIfFailed();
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

  /** Puts the diagnostics that came after `mark` in the order of their lines, for a front end that reads in another. */
  sortSince({ reports }: Mark): void {
    this.list.push(...this.list.splice(reports).sort((a, b) => a.line - b.line || a.column - b.column));
  }

  /** Forgets the files and the diagnostics that came after `mark`, so that the sources can be read again. */
  rollBack({ files, reports }: Mark): void {
    this.sources.keepFirst(files);
    this.list.length = reports;
    this.errors = this.list.filter(({ severity }) => severity === 'error').length;
    for (const key of [...this.reported].slice(reports)) this.reported.delete(key);
  }
}

/** How much of a long line, such as a minified shader's, is shown on each side of the caret. */
const CONTEXT = 100;

/** Formats a diagnostic, and then each of its notes in the same way. */
export function formatDiagnostic(diagnostic: Diagnostic): string {
  const { severity, hint, notes = [] } = diagnostic;
  return [formatRemark(diagnostic, severity, hint), ...notes.map((note) => formatRemark(note, 'note'))].join('\n');
}

/** `file:line:column: error: message`, then the line and a caret. In SPIR-V the word offset follows the message. */
function formatRemark(remark: Location & { message: string }, severity: string, hint?: string): string {
  const { file, line, column, wordOffset, message, lineText } = remark;
  const place = line === 0 && (column === 0 || wordOffset !== undefined) ? file : `${file}:${line}:${column}`;
  const heading = `${place}: ${severity}: ${message}${wordOffset === undefined ? '' : ` (at word ${wordOffset})`}`;
  if (lineText === '') return hint ? `${heading}\n  ${hint}` : heading;
  const start = Math.max(0, column - 1 - CONTEXT);
  const shown = lineText.slice(start, column + CONTEXT).replace(/[^\P{Cc}\t]/gu, '\uFFFD');
  const indent = shown.slice(0, column - 1 - start).replace(/[^\t]/gu, ' ');
  return `${heading}\n${shown}\n${indent}^${hint ? ` ${hint}` : ''}`;
}

/** Makes a diagnostic that is about a whole file. */
export function aboutFile(file: string, message: string, severity: Diagnostic['severity'] = 'error'): Diagnostic {
  return { severity, message, file, line: 0, column: 0, lineText: '' };
}
