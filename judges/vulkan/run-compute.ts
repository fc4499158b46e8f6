/** Runs SPIR-V compute shaders on lavapipe through Vulkan, by way of `run-compute.c`. */
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { useLavapipe } from '../setup.js';

export interface ComputeJob {
  code: Uint32Array;
  /** The values of specialization constants 0, 1 and so on. */
  constants?: readonly number[];
  /** What binding 0 holds. */
  input: Uint32Array;
  /** The length of binding 1, which starts as zeros. */
  outputWords: number;
}

const TIMEOUT_MS = 600_000;

function encode({ code, constants = [], input, outputWords }: ComputeJob): Buffer[] {
  const arrays = [code, constants, input, new Uint32Array(outputWords)];
  return arrays.map((words) => Buffer.from(Uint32Array.from([words.length, ...words]).buffer));
}

/** For each job the words that it leaves at binding 1, or how it took the driver down. */
export function runOnVulkan(jobs: readonly ComputeJob[]): (number[] | Error)[] {
  useLavapipe();
  const folder = mkdtempSync(join(tmpdir(), 'tepui-vulkan-'));
  try {
    const program = join(folder, 'run-compute');
    execFileSync('gcc', ['judges/vulkan/run-compute.c', '-o', program, '-lvulkan']);
    const results: (number[] | Error)[] = [];
    while (results.length < jobs.length) {
      const pending = jobs.slice(results.length);
      const input = Buffer.concat(pending.flatMap(encode));
      const { stdout, stderr, signal } = spawnSync(program, { input, timeout: TIMEOUT_MS, maxBuffer: 2 ** 28 });
      const words = [...new Uint32Array(new Uint8Array(stdout).buffer)];
      for (const { outputWords } of pending) {
        const finished = words.length >= outputWords;
        results.push(finished ? words.splice(0, outputWords) : new Error(`the driver stopped: ${signal ?? stderr}`));
        if (!finished) break;
      }
    }
    return results;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
