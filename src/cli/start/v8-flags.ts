/**
 * V8's settings for a process that ends soon. By default it spends most of such a process's CPU time on machine code
 * that is never repaid. These would slow a long-lived process, so neither the library nor `--watch` sets them.
 */
import type { Workload } from './workload.js';

/** A smaller build ends before V8 optimizes much, and setting a flag takes a millisecond itself. */
const FEWEST_BYTES = 20_000;

/** A build with more shaders runs long enough to repay all of V8's optimizations. */
const MOST_SHADERS = 2000;

/** V8 prints an error for a flag that it does not know, so versions that have not been tried get none. */
const FOR_SHORT_RUNS: Record<string, string | undefined> = {
  // Node 20 and 22. Inlining is half of TurboFan's time.
  11: '--no-turbo-inlining --interrupt-budget=300000',
  12: '--no-turbo-inlining',
  // Node 24. Maglev, the quicker of its two optimizers, stays.
  13: '--no-turbofan',
};

const VERSION = process.versions.v8.split('.')[0];

function setFlags(flags: string): void {
  if (VERSION in FOR_SHORT_RUNS) process.getBuiltinModule('node:v8').setFlagsFromString(flags);
}

export function tuneFor({ shaders, bytes }: Workload): void {
  const flags = FOR_SHORT_RUNS[VERSION];
  if (flags && bytes >= FEWEST_BYTES && shaders <= MOST_SHADERS) setFlags(flags);
}

/**
 * Turns off V8's baseline compiler, and returns a function that turns it on again. The cache remembers the functions
 * that it has compiled, and every later run would compile them at their first call.
 */
export function pauseBaselineCompiler(): () => void {
  setFlags('--no-sparkplug');
  return () => setFlags('--sparkplug');
}
