/** Records what the probes see in one invocation of the interpreter. */
import type { Inst } from '../../ir/nodes.js';
import { isAtomic } from '../../ir/opcodes/table.js';
import type { Value } from '../../ir/values.js';
import type { Location, SourceFiles } from '../../source/files.js';
import { fromValue } from '../call.js';
import type { Focus, Observer } from '../engine.js';
import { describeOperation, formatData, spellPath } from '../interpreter/describe.js';
import { ShaderError } from '../shader-error.js';
import type { Trace, TraceEntry } from './entries.js';
import type { Probe } from './insert-probes.js';

export interface Request {
  readonly focus: Focus;
  readonly operations: boolean;
  readonly maxEntries: number;
}

/** Thrown to stop the shader once the trace is full. */
class TraceIsFull extends Error {}

function entryOf(
  probe: Probe,
  operands: Value[],
  { file, line, column, lineText }: Location,
  depth: number,
): TraceEntry {
  const { kind, functionName, path, typeName: type, operation } = probe;
  const value = probe.type && fromValue(operands.pop() as Value, probe.type);
  const subject = spellPath(path, () => operands.shift() as Value);
  const name = operation ? undefined : subject || undefined;
  const lead = operation ? `${describeOperation(operation, operands, subject)} gives` : name ? `${name} =` : kind;
  const text = value === undefined ? lead : `${lead} ${formatData(value)}`;
  return { kind, file, line, column, lineText, function: functionName, depth, name, type, value, text };
}

export class Tracer implements Observer {
  /** The rows of the probes in all stages of the program. */
  readonly probes: Probe[] = [];
  private request!: Request;
  private trace!: Trace;
  private entriesLeft = 0;

  get focus(): Focus {
    return this.request.focus;
  }

  /** Runs `work`, which must run the program that has this tracer's probes. */
  record(request: Request, work: () => unknown): Trace {
    this.request = request;
    this.trace = { invocations: [], isCutShort: false, errors: [] };
    this.entriesLeft = request.maxEntries;
    try {
      work();
    } catch (error) {
      if (error instanceof ShaderError) this.trace.errors.push(...error.diagnostics);
      else if (!(error instanceof TraceIsFull)) throw error;
      this.trace.isCutShort = true;
    }
    return this.trace;
  }

  start(name: string): void {
    this.trace.invocations.push({ name, entries: [], ...(this.focus.stage === 'fragment' && { isDrawn: false }) });
  }

  draw(): void {
    this.trace.invocations[this.trace.invocations.length - 1].isDrawn = true;
  }

  prepare({ imm, span }: Inst, sources: SourceFiles): ReturnType<Observer['prepare']> {
    const probe = this.probes[imm - 1];
    if (!probe) return () => {};
    const location = sources.locate(span);
    const isDetail = probe.operation !== undefined && !isAtomic(probe.operation.op);
    return (read, depth) => {
      if (isDetail && !this.request.operations) return;
      if (this.entriesLeft-- === 0) throw new TraceIsFull();
      this.trace.invocations.at(-1)?.entries.push(entryOf(probe, read(), location, depth()));
    };
  }
}
