/** What the commands of a test in SPIR-V share, beyond the session. */
import type { SpirvAccess } from '../backend.js';
import type { SpirvInterface } from './interface.js';

export class SpirvState {
  /** Where `uniform` writes when it is given a name, as the `block` commands have set it. */
  readonly block = { binding: 0, 'array index': 0, offset: 0, 'matrix stride': 0, 'row major': 0 };
  readonly feedbackBuffers = new Map<number, DataView>();
  /** The primitive counts of the last draw with transform feedback. */
  readonly primitives = { GL_PRIMITIVES_GENERATED: 0, GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN: 0 };

  constructor(
    readonly program: SpirvInterface,
    readonly access: SpirvAccess,
    /** The `[elements]` section. */
    readonly elements: readonly number[],
  ) {}
}
