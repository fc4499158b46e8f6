/**
 * V8's settings for a process that ends soon. By default it spends most of such a process's CPU time on machine code
 * that is never repaid. These would slow a long-lived process, so neither the library nor `--watch` sets them.
 */
import type { Scale } from './scale.js';
import type { Workload } from './workload.js';

/** A flag, and the flag that gives V8 its default back. */
type Setting = readonly [flag: string, undo: string];

const without = (feature: string): Setting => [`--no-${feature}`, `--${feature}`];
const limit = (name: string, value: number, usual: number): Setting => [`--${name}=${value}`, `--${name}=${usual}`];

/** The settings for builds of up to so many shaders. A longer build repays more of V8's optimizations. */
type Tier = readonly [mostShaders: number, settings: readonly Setting[]];

/** Phases of TurboFan that gain the compiler little. */
const WITHOUT_MINOR_PHASES = [
  without('turbo-store-elimination'),
  without('turbo-loop-peeling'),
  without('turbo-loop-variable'),
  without('turbo-move-optimization'),
  without('turbo-splitting'),
];

/** Inlining is half of TurboFan's time, and the other phases here are a fifth of the rest. */
const WITHOUT_INLINING = [
  ...WITHOUT_MINOR_PHASES,
  without('turbo-inlining'),
  without('turbo-escape'),
  without('turbo-load-elimination'),
  limit('interrupt-budget', 300_000, 67_584),
];

const LESS_INLINING = [
  ...WITHOUT_MINOR_PHASES,
  without('turbo-inline-array-builtins'),
  limit('max-inlined-bytecode-size', 120, 460),
  limit('max-inlined-bytecode-size-cumulative', 200, 920),
];

/** V8 prints an error for a flag that it does not know, so versions that have not been tried get none. */
const TIERS_BY_VERSION: Record<string, readonly Tier[] | undefined> = {
  // Node 20.
  11: [
    [2000, WITHOUT_INLINING],
    [20_000, LESS_INLINING],
  ],
  // Node 22.
  12: [[2000, [without('turbo-inlining')]]],
  // Node 24. Maglev, the quicker of its two optimizers, stays.
  13: [[2000, [without('turbofan')]]],
};

const TIERS = TIERS_BY_VERSION[process.versions.v8.split('.')[0]];

/** A smaller build ends before V8 optimizes much, and setting a flag takes a millisecond itself. */
const FEWEST_BYTES = 20_000;

function settingsFor({ shaders, bytes }: Workload): readonly Setting[] {
  if (bytes < FEWEST_BYTES) return [];
  return TIERS?.find(([mostShaders]) => shaders <= mostShaders)?.[1] ?? [];
}

function setFlags(flags: readonly string[]): void {
  if (TIERS && flags.length > 0) process.getBuiltinModule('node:v8').setFlagsFromString(flags.join(' '));
}

export function tuneFor(workload: Workload): void {
  setFlags(settingsFor(workload).map(([flag]) => flag));
}

/**
 * Tunes V8 for a build that trains the code cache, and returns a function that undoes it, since V8 accepts a cache only
 * under the flags that it was made with. The cache remembers which functions the baseline compiler has met, and every
 * later run compiles those at their first call. That helps a large build and slows a small one.
 */
export function tuneForTraining(workload: Workload, scale: Scale): () => void {
  const settings = settingsFor(workload).concat(scale === 'small' ? [without('sparkplug')] : []);
  setFlags(settings.map(([flag]) => flag));
  return () => setFlags(settings.map(([, undo]) => undo));
}
