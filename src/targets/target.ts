/** What a target is. Each has a folder beside this file, and knows no other. */

import type { Capabilities } from '../features/capabilities.js';
import type { IntrinsicTable } from '../ir/opcodes/intrinsics.js';
import type { Costs } from '../opt/costs.js';
import type { Form } from '../pass/forms.js';
import type { Runner } from '../pass/runner.js';
import type { Context } from '../target/context.js';

export interface Target {
  /** The target as messages name it, such as `WGSL`. */
  readonly name: string;
  /** The features and operations that it has natively. The caller may take some away. */
  readonly features: Readonly<Capabilities>;
  /** The table that its emitter spells intrinsics by. One that has no row is an error. */
  readonly intrinsics: IntrinsicTable<unknown>;
  /** What the optimizer takes to be cheap. */
  readonly costs: Costs;
  /** The forms that `legalize` must leave a module in, because the emitter relies on them. */
  readonly needs?: readonly Form[];
  /**
   * Runs every pass between the front end and the emitter. It calls `noteInterface` once the inputs, outputs and
   * resources are settled and still have the author's types, which is how reflection describes them.
   */
  readonly legalize: (run: Runner, context: Context, noteInterface: () => void) => void;
}
