/** `--trace` of `tepui run` and `tepui render`: prints the values that one invocation or pixel computes. */
import type { Command } from 'commander';
import { ShaderError, type Trace, type TraceEntry } from '../cpu/index.js';
import { OptionError } from '../driver/options.js';
import { jsonScalar } from '../reflect/json.js';
import { refuse, wholeNumber } from './arguments.js';
import { blamingFlags } from './cpu-shader.js';

export interface ValueTraceFlags {
  trace?: number[];
  traceOperations?: boolean;
  json?: boolean;
}

/** `axes` names the coordinates, such as `x,y`. */
export function addValueTraceFlags(command: Command, axes: string, subject: string): Command {
  const positionFrom = (text: string): number[] => {
    const position = text.split(',').map(wholeNumber(0, 2 ** 32 - 1));
    return position.length <= axes.split(',').length ? position : refuse(`Write ${axes}.`);
  };
  return command
    .option(`--trace <${axes}>`, `print the values that each line computes for ${subject}`, positionFrom)
    .option('--trace-operations', 'with --trace, also print each operation within an expression');
}

/** Spells as strings the numbers that JSON cannot hold. */
function jsonValue(_: string, value: unknown): unknown {
  return typeof value === 'bigint' || typeof value === 'number' ? jsonScalar(value) : value;
}

const isSameLine = (a: TraceEntry, b: TraceEntry | undefined): boolean =>
  a.line === b?.line && a.file === b.file && a.depth === b.depth;

/** Prints the inputs, and then a line of source each time that control comes to it, and its values below. Calls are indented. */
function traceAsText({ invocations, isCutShort }: Trace): string {
  const lines = invocations.flatMap(({ name, entries, isDrawn }) => [
    `${name}${isDrawn === false && !isCutShort ? ', which is not drawn' : ''}:`,
    ...entries.map((entry, i) => {
      const { kind, file, line, lineText, depth, text } = entry;
      const indent = '  '.repeat(depth);
      const source = `${indent}${file}:${line}: ${lineText.trim()}`.trimEnd();
      const hasSource = kind !== 'input' && (entries[i - 1]?.kind === 'input' || !isSameLine(entry, entries[i - 1]));
      return `${hasSource ? `${source}\n` : ''}${indent}    ${text}`;
    }),
  ]);
  return [...lines, ...(isCutShort ? ['The trace is cut short here.'] : [])].join('\n');
}

/** Does nothing unless the flags ask for a trace. */
export async function printTrace<Options>(
  shader: { trace(options: Options): Promise<Trace> },
  flags: ValueTraceFlags,
  options: NoInfer<Options>,
): Promise<void> {
  if (!flags.trace && flags.traceOperations) throw new OptionError('--trace-operations needs --trace');
  if (!flags.trace) return;
  const trace = await blamingFlags(() => shader.trace({ ...options, operations: flags.traceOperations }));
  console.log(flags.json ? JSON.stringify(trace, jsonValue) : traceAsText(trace));
  if (trace.errors.length > 0) throw new ShaderError(trace.errors);
}
