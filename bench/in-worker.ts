import { spawnSync } from 'node:child_process';

/** A shader for `worker.mjs`: a file, or text. */
export type Job = { stage: string } & ({ file: string } | { text: string });

/** Runs one of the tasks of `worker.mjs` in a new process, which fails if its heap outgrows `heapMb`. */
export function inWorker<Answer>(
  compiler: string,
  task: string,
  files: readonly Job[],
  heapMb = 200,
  flags: readonly string[] = [],
): Answer {
  const { status, output } = spawnSync(
    process.execPath,
    [`--max-old-space-size=${heapMb}`, '--expose-gc', ...flags, 'bench/worker.mjs'],
    {
      input: JSON.stringify({ compiler, task, files }),
      stdio: ['pipe', 'ignore', 'pipe', 'pipe'],
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    },
  );
  if (status !== 0) throw new Error(`${compiler} failed at '${task}':\n${output[2]?.slice(-2000)}`);
  return JSON.parse(output[3] as string);
}
