/**
 * V8's settings for a process that ends soon. By default it spends most of such a process's CPU time on machine code
 * that is never repaid. These would slow a long-lived process, so neither the library nor `--watch` sets them.
 */
import type { Scale } from './scale.js';
import type { Workload } from './workload.js';

/** A smaller build ends before V8 optimizes much, and setting a flag takes a millisecond itself. */
const FEWEST_BYTES = 20_000;

/** A build with more shaders runs long enough to repay all of V8's optimizations. */
const MOST_SHADERS = 2000;

interface Tuning {
  /** The features of V8 to turn off. */
  readonly without: readonly string[];
  /** How much bytecode a function runs between two chances to be optimized. */
  readonly interruptBudget?: number;
}

/** V8 prints an error for a flag that it does not know, so versions that have not been tried get none. */
const FOR_SHORT_RUNS: Record<string, Tuning | undefined> = {
  // Node 20. Inlining is half of TurboFan's time, and the other phases here are a fifth of the rest.
  11: {
    without: [
      'turbo-inlining',
      'turbo-escape',
      'turbo-load-elimination',
      'turbo-store-elimination',
      'turbo-loop-peeling',
      'turbo-loop-variable',
      'turbo-move-optimization',
      'turbo-splitting',
    ],
    interruptBudget: 130_000,
  },
  // Node 22.
  12: { without: ['turbo-inlining'] },
  // Node 24. Maglev, the quicker of its two optimizers, stays.
  13: { without: ['turbofan'] },
};

const TUNING = FOR_SHORT_RUNS[process.versions.v8.split('.')[0]];

function setFlags(flags: readonly string[]): void {
  if (TUNING && flags.length > 0) process.getBuiltinModule('node:v8').setFlagsFromString(flags.join(' '));
}

/** Returns a function that turns the features on again. */
function turnOff(features: readonly string[]): () => void {
  setFlags(features.map((feature) => `--no-${feature}`));
  return () => setFlags(features.map((feature) => `--${feature}`));
}

function tuningFor({ shaders, bytes }: Workload): Tuning {
  return TUNING && bytes >= FEWEST_BYTES && shaders <= MOST_SHADERS ? TUNING : { without: [] };
}

export function tuneFor(workload: Workload): void {
  const { without, interruptBudget } = tuningFor(workload);
  turnOff(without);
  if (interruptBudget) setFlags([`--interrupt-budget=${interruptBudget}`]);
}

/**
 * Tunes V8 for a build that trains the code cache, and returns a function that undoes it, since V8 accepts a cache only
 * under the flags that it was made with. The cache remembers which functions the baseline compiler has met, and every
 * later run compiles those at their first call. That helps a large build and slows a small one.
 */
export function tuneForTraining(workload: Workload, scale: Scale): () => void {
  return turnOff([...tuningFor(workload).without, ...(scale === 'small' ? ['sparkplug'] : [])]);
}
