/** Builds the C programs of this folder, and hands them jobs. */
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installed, useLavapipe } from '../setup.js';

const TIMEOUT_MS = 600_000;
const built = new Map<string, string>();

/** The program that `name`.c gives. It runs on lavapipe. */
export function runner(name: string): string {
  if (!built.has(name)) {
    useLavapipe();
    const folder = mkdtempSync(join(tmpdir(), 'tepui-vulkan-'));
    process.on('exit', () => rmSync(folder, { recursive: true }));
    execFileSync('gcc', [`judges/vulkan/${name}.c`, '-I', installed('include'), '-o', join(folder, name), '-lvulkan']);
    built.set(name, join(folder, name));
  }
  return built.get(name) as string;
}

/** Each list of words goes after its length. */
export function encodeLists(lists: readonly ArrayLike<number>[]): Buffer {
  return Buffer.concat(
    lists.flatMap((list) => [[list.length], list]).map((words) => new Uint8Array(Uint32Array.from(words).buffer)),
  );
}

export interface EncodedJob {
  readonly input: Buffer;
  readonly outputWords: number;
}

/** For each job the words that it gives, or how it took the driver down. Each start of the program gets `preamble`. */
export function runJobs(name: string, jobs: readonly EncodedJob[], preamble: Buffer[] = []): (Uint32Array | Error)[] {
  const results: (Uint32Array | Error)[] = [];
  while (results.length < jobs.length) {
    const pending = jobs.slice(results.length);
    const input = Buffer.concat([...preamble, ...pending.map((job) => job.input)]);
    const { stdout, stderr, signal } = spawnSync(runner(name), { input, timeout: TIMEOUT_MS, maxBuffer: 2 ** 28 });
    let words = new Uint32Array(new Uint8Array(stdout).buffer, 0, stdout.length >> 2);
    for (const { outputWords } of pending) {
      const finished = words.length >= outputWords;
      results.push(finished ? words.slice(0, outputWords) : new Error(`the driver stopped: ${signal ?? stderr}`));
      if (!finished) break;
      words = words.subarray(outputWords);
    }
  }
  return results;
}
