/** The passes that keep a source's guarantees (`rules.guarantees`) on a target that does not give them itself. */
import type { Capabilities } from '../../features/capabilities.js';
import type { Runner } from '../../pass/runner.js';
import { GUARD_INDICES } from './guard-indices.js';
import { GUARD_OPERATIONS } from './guard-operations.js';
import { GUARD_TEXELS } from './guard-texels.js';
import { ZERO_WORKGROUP_MEMORY } from './zero-workgroup-memory.js';

/** The guarantees that a target gives without help. */
export interface NativeGuarantees {
  /** Divisions, shifts, conversions, bit fields, `clamp` and `smoothstep` give what their evaluators do, for all operands. */
  readonly operations?: boolean;
  /** No index can reach outside its variable. */
  readonly indices?: boolean;
  /** Whether any texel that is out of range is harmless, or only one in a level that does not exist. */
  readonly texels?: boolean | 'levels';
  readonly zeroedMemory?: boolean;
}

/** What WebGPU and the CPU's engines give. */
export const ALL_NATIVE: NativeGuarantees = { operations: true, indices: true, texels: true, zeroedMemory: true };

/**
 * This belongs after the optimizer, which lets range analysis see the most, and before any operation is lowered. It does
 * nothing to a module without guarantees.
 */
export function addGuards(
  run: Runner,
  { capabilities }: { readonly capabilities: Readonly<Capabilities> },
  native: NativeGuarantees = {},
): void {
  run.perModule(
    (run) => {
      // An index may be the result of an operation, and has a range only once that is guarded.
      run(GUARD_OPERATIONS, { capabilities, definesEdges: native.operations });
      if (!native.indices) run(GUARD_INDICES);
      if (native.texels !== true) run(GUARD_TEXELS, { checksLevels: native.texels === 'levels' });
      if (!native.zeroedMemory) run(ZERO_WORKGROUP_MEMORY);
    },
    (module) => module.rules.guarantees ?? false,
  );
}
