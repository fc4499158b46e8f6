/** Builds all the variants of one shader: first their fingerprints, and then one of each group that is alike. */
import { FileError } from '../node/files.js';
import { variantName } from '../node/variants/matrix.js';
import { diagnosticsOf, type Shared, split, strayConstant } from '../node/variants/sharing.js';
import { makeRule } from './depfile.js';
import type { BuildFlags, Job, Outcome } from './job.js';
import { Accesses, type Batch } from './tasks.js';
import type { Threads } from './threads.js';

/** The outcome of a job. With variants, its own contents are only the Make rule. */
export interface Built extends Outcome {
  shared?: Shared<Outcome>[];
}

/** Small batches keep all threads busy to the end, and each reads the files once. */
const BATCHES_PER_THREAD = 16;

/** `advance` is told how many more variants are done. */
export async function buildVariants(
  { variants = [], ...job }: Job,
  flags: BuildFlags,
  threads: Threads,
  advance: (count: number) => void,
): Promise<Built> {
  const accesses = new Accesses();
  async function inBatches<Item, Result>(
    items: readonly Item[],
    run: (items: readonly Item[]) => Promise<Batch<Result>>,
  ): Promise<Result[]> {
    const size = Math.ceil(items.length / (BATCHES_PER_THREAD * threads.count));
    const started: Promise<Batch<Result>>[] = [];
    for (let i = 0; i < items.length; i += size) {
      started.push(run(items.slice(i, i + size)));
      // On the calling thread, this lets the progress be shown.
      if (threads.count === 1) await started.at(-1);
    }
    const batches = await Promise.all(started);
    for (const batch of batches) accesses.add(batch.accesses);
    return batches.flatMap(({ results }) => results);
  }

  const fingerprints = await inBatches(variants, (items) => threads.run('fingerprints', { job, flags, items }));
  const groups = split(variants, (_, i) => fingerprints[i]);
  const shared = await inBatches(groups, async (items) => {
    const batch = await threads.run('groups', { job, flags, items });
    advance(items.flat().length);
    return batch;
  });

  const read = [...accesses.read];
  const traces = shared.flatMap(({ variants: [first], result: { trace } }) =>
    trace ? `; the variant '${variantName(first)}'\n${trace}` : [],
  );
  return {
    diagnostics: diagnosticsOf(shared),
    exitCode: Math.max(...shared.map(({ result }) => result.exitCode)),
    contents: { rule: job.outputs.rule && makeRule(job.ruleTarget as string, read, flags) },
    isText: shared[0].result.isText,
    read,
    stamps: accesses.stamps,
    trace: traces.join('\n'),
    shared,
  };
}

/** Returns the error for a constant of the matrix at `path` that no shader of the build has, if there is one. */
export function strayConstantError(outcomes: readonly Built[], path: string): FileError | undefined {
  const key = strayConstant(outcomes.flatMap(({ shared = [] }) => shared));
  return key === undefined ? undefined : new FileError(path, `no shader has the specialization constant '${key}'`);
}
