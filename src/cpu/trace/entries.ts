/** What `Shader.trace` gives. */
import type { Diagnostic } from '../../source/diagnostics.js';
import type { ShaderValue } from '../call.js';

/** One value that a line of the source computed. */
export interface TraceEntry {
  /**
   * - `input`: an input of the stage, as the invocation starts.
   * - `argument`: a parameter, as its function starts.
   * - `assignment`: a declaration, or a write to a variable, a buffer or an image.
   * - `condition`: what an `if`, a loop or a `switch` tested.
   * - `operation`: an atomic, or with the option `operations` any part of an expression.
   */
  readonly kind: 'input' | 'argument' | 'assignment' | 'condition' | 'operation' | 'return' | 'discard';
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly lineText: string;
  /** The function that the line is in. */
  readonly function: string;
  /** The number of calls that are under way. It is 0 in the entry point. */
  readonly depth: number;
  /** The variable or the part of one, such as `lights[2].color`. Only inputs, arguments and assignments have a name. */
  readonly name?: string;
  /** The type as the shader's language writes it. A `discard` has neither a type nor a value. */
  readonly type?: string;
  readonly value?: ShaderValue;
  /** The entry in a few words, such as `uv = (0.25, 0.5)`. Long arrays are cut short. */
  readonly text: string;
}

export interface TracedInvocation {
  /** Such as `invocation (3, 0, 0)`, `vertex 2` or `the fragment at (0.5, 0.5)`. */
  readonly name: string;
  /** The values in the order that they were computed. */
  readonly entries: TraceEntry[];
  /** For a fragment: whether it was drawn, and so was neither discarded nor hidden by the depth test. */
  isDrawn?: boolean;
}

export interface Trace {
  /** One invocation, or for a pixel one for each primitive that covers it, in the order of drawing. */
  readonly invocations: TracedInvocation[];
  /** Whether the shader was stopped early, by `maxEntries` or by an error. */
  isCutShort: boolean;
  /** The errors that stopped the shader, such as a loop that outlasted `maxSteps`. */
  readonly errors: Diagnostic[];
}
