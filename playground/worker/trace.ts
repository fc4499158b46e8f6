/** Traces one pixel in the interpreter, whichever backend has drawn it, and sorts the values by line. */
import type { Trace, TraceEntry } from '../../src/cpu/index.js';
import { getOrInsert } from '../../src/ir/collections.js';
import { loadFragment, renderOptions } from './cpu.js';
import type { Frame, Subject } from './painter.js';

export interface TracedLine {
  line: number;
  /** The last value of each thing that the line computes. */
  last: string;
  /** How often the line's busiest part ran. */
  runs: number;
  /** The first values in order, and the number of those after them. */
  texts: string[];
  omitted: number;
}

export interface PixelTrace {
  /** In the order in which they first ran. */
  lines: TracedLine[];
  /** The end of a sentence about the pixel. */
  outcome: string;
}

const MOST_ENTRIES = 200_000;
const MOST_IN_A_LINE = 500;

function lineOf(entries: readonly TraceEntry[]): TracedLine {
  const latest = new Map<string, string>();
  const runs = new Map<string, number>();
  for (const { kind, column, name = kind, text } of entries) {
    // Deleting first keeps the values in the order of their last change.
    const variable = name.replace(/\[.*/, '');
    latest.delete(variable);
    latest.set(variable, text);
    const part = `${column} ${kind} ${variable}`;
    runs.set(part, (runs.get(part) ?? 0) + 1);
  }
  return {
    line: entries[0].line,
    last: [...latest.values()].join('; '),
    runs: Math.max(...runs.values()),
    texts: entries.slice(0, MOST_IN_A_LINE).map(({ text }) => text),
    omitted: Math.max(0, entries.length - MOST_IN_A_LINE),
  };
}

function outcomeOf({ invocations: [invocation], isCutShort, errors: [error] }: Trace): string {
  const values = `${(invocation?.entries.length ?? 0).toLocaleString('en')} values on the CPU`;
  if (error) return `was stopped after ${values}: ${error.message}`;
  if (isCutShort) return `was stopped after ${values}`;
  return `computed ${values}${invocation?.isDrawn ? '' : ', and was discarded'}`;
}

export async function tracePixel(subject: Subject, frame: Frame, pixel: number[]): Promise<PixelTrace> {
  // Without `#line`, the trace numbers lines as the editor does.
  const source = subject.source.replaceAll(/^[ \t]*#[ \t]*line\b.*/gm, '');
  const shader = loadFragment({ ...subject, source });
  const trace = await shader.trace({ ...renderOptions(frame), pixel, maxEntries: MOST_ENTRIES });
  const byLine = new Map<number, TraceEntry[]>();
  for (const entry of trace.invocations[0]?.entries ?? []) getOrInsert(byLine, entry.line, () => []).push(entry);
  return { lines: [...byLine.values()].map(lineOf), outcome: outcomeOf(trace) };
}
