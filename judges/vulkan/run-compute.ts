/** Runs SPIR-V compute shaders on lavapipe through Vulkan, by way of `run-compute.c`. */
import { type ChildProcessWithoutNullStreams, execFileSync, spawn, spawnSync } from 'node:child_process';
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

let built: string | undefined;

function runner(): string {
  if (built) return built;
  useLavapipe();
  const folder = mkdtempSync(join(tmpdir(), 'tepui-vulkan-'));
  process.on('exit', () => rmSync(folder, { recursive: true }));
  built = join(folder, 'run-compute');
  execFileSync('gcc', ['judges/vulkan/run-compute.c', '-o', built, '-lvulkan']);
  return built;
}

/** For each job the words that it leaves at binding 1, or how it took the driver down. */
export function runOnVulkan(jobs: readonly ComputeJob[]): (number[] | Error)[] {
  const results: (number[] | Error)[] = [];
  while (results.length < jobs.length) {
    const pending = jobs.slice(results.length);
    const input = Buffer.concat(pending.flatMap(encode));
    const { stdout, stderr, signal } = spawnSync(runner(), { input, timeout: TIMEOUT_MS, maxBuffer: 2 ** 28 });
    const words = [...new Uint32Array(new Uint8Array(stdout).buffer)];
    for (const { outputWords } of pending) {
      const finished = words.length >= outputWords;
      results.push(finished ? words.splice(0, outputWords) : new Error(`the driver stopped: ${signal ?? stderr}`));
      if (!finished) break;
    }
  }
  return results;
}

/** Runs one job at a time, for a caller whose next job depends on the last. A driver that goes down is started again. */
export class VulkanProcess {
  private child?: ChildProcessWithoutNullStreams;

  run(job: ComputeJob): Promise<Uint32Array> {
    this.child ??= spawn(runner());
    const { child } = this;
    return new Promise((resolve, reject) => {
      let bytes = Buffer.alloc(0);
      child.removeAllListeners('exit').on('exit', (status, signal) => {
        this.child = undefined;
        reject(new Error(`the driver stopped: ${signal ?? child.stderr.read() ?? status}`));
      });
      child.stdout.removeAllListeners('data').on('data', (chunk: Buffer) => {
        bytes = Buffer.concat([bytes, chunk]);
        if (bytes.length === 4 * job.outputWords) resolve(new Uint32Array(new Uint8Array(bytes).buffer));
      });
      child.stdin.write(Buffer.concat(encode(job)));
    });
  }

  close(): void {
    this.child?.stdin.end();
  }
}
