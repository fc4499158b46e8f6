import type { Capabilities, Capability } from '../../features/capabilities.js';
import { type Costs, MACHINE_COSTS } from '../../opt/costs.js';
import { CPU } from '../../target/profiles.js';

/** What is lowered first, so that the back end meets only 32-bit numbers in plain buffers, and few operations on them. */
const LOWERED: readonly Capability[] = [
  ...(['terminatingDiscard', 'allArguments', 'imageUnits', 'transcendentals', 'pack2x16', 'pack4x8'] as const),
  'quantizeToF16',
  ...(['flooredMod', 'inverse', 'outerProduct', 'frexp', 'ldexp', 'fma', 'carry', 'borrow'] as const),
  ...(['bitfieldExtract', 'bitfieldInsert', 'bitReverse', 'bitCount', 'findLsb', 'findMsb'] as const),
  ...(['int8', 'int16', 'int64', 'float16', 'float64', 'storage8', 'storage16'] as const),
];

export const WASM: Readonly<Capabilities> = { ...CPU, ...Object.fromEntries(LOWERED.map((name) => [name, false])) };

/** More inlining or unrolling takes longer to compile and runs no faster: the engine unrolls small loops itself. */
export const WASM_COSTS: Costs = { ...MACHINE_COSTS, inlineGrowth: 100 };
