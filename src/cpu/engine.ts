/** What an engine is given besides a module. */
import type { Variable } from '../ir/nodes.js';
import type { Scalar } from '../ir/values.js';
import type { SourceFiles } from '../source/files.js';
import type { Handle } from './texture.js';

/** What is bound to a variable: a tree of the shape of its type, which ends at buffers, handles or plain values. */
export type Resource = DataView | Handle | Scalar | readonly Resource[];

/** Asked for each variable in the uniform, push, storage and counter spaces. What is left unbound reads as zero. */
export type Resources = (variable: Variable) => Resource | undefined;

export interface EngineOptions {
  /** The files that the module's spans point into. */
  sources?: SourceFiles;
  /** Instructions that the invocations of one workgroup, or of one batch of vertices or fragments, may run in all. */
  maxSteps?: number;
  /** A power of two from 4 to 128. */
  subgroupSize?: number;
  /** Watch for what the shader leaves undefined, and throw once the work is done. */
  check?: boolean;
  /** Takes each line of `debugPrintfEXT`. */
  print?: (line: string) => void;
}
