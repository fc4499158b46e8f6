/** Decides how many threads a build takes, and runs its tasks on them. */
import { availableParallelism } from 'node:os';
import { statOf } from '../node/files.js';
import type { BuildFlags, Job } from './job.js';
import { runTask, type TaskInput, type TaskName, type TaskResult } from './tasks.js';

/** The size of the shaders that the numbers of shaders here were measured on. Those with variants are often far larger. */
const ORDINARY_BYTES = 10_000;

/** The size of a job's shader, without what it includes. */
export function sizeOf({ path, bytes }: Job): number {
  return bytes?.length ?? statOf(path)?.size ?? 0;
}

export function compilationsIn(jobs: readonly Job[]): number {
  return jobs.reduce((sum, { variants }) => sum + (variants?.length ?? 1), 0);
}

/** How many ordinary shaders would be as much work as these jobs. */
export function shadersIn(jobs: readonly Job[]): number {
  const weigh = (job: Job): number =>
    job.variants ? job.variants.length * Math.max(1, sizeOf(job) / ORDINARY_BYTES) : 1;
  return jobs.reduce((sum, job) => sum + weigh(job), 0);
}

/**
 * How many threads pay for `count` shaders. Each thread has V8 optimize the compiler anew, in the background. Where no
 * core is left for that, it takes more shaders to repay it.
 */
function payingThreads(count: number): number {
  const cores = availableParallelism();
  const withSpareCores = Math.min(Math.floor(cores / 2), Math.floor(count / 150));
  return Math.max(withSpareCores, Math.min(cores, Math.floor(count / 400)));
}

export function threadCountFor(jobs: readonly Job[], flags: BuildFlags): number {
  return Math.min(flags.jobs ?? payingThreads(shadersIn(jobs)), compilationsIn(jobs));
}

export interface Threads {
  readonly count: number;
  run<Name extends TaskName>(name: Name, input: TaskInput<Name>): Promise<TaskResult<Name>>;
  end(): Promise<void>;
}

/** With a count of one, tasks run at once on the calling thread. */
export async function startThreads(jobs: readonly Job[], flags: BuildFlags): Promise<Threads> {
  const count = threadCountFor(jobs, flags);
  if (count <= 1) return { count: 1, run: async (name, input) => runTask(name, input), end: async () => {} };
  const { Tinypool } = await import('tinypool');
  const filename = new URL('./cli-worker.js', import.meta.url).href;
  // A large shader's IR should die young. With V8's smaller default, collections copy it while it is in use.
  const resourceLimits = { maxYoungGenerationSizeMb: 192 };
  // Deno can neither wake nor end a worker that waits for its next task in `Atomics.wait`.
  const pool = new Tinypool({ filename, minThreads: count, maxThreads: count, useAtomics: false, resourceLimits });
  return { count, run: (name, input) => pool.run({ name, input }), end: () => pool.destroy() };
}
