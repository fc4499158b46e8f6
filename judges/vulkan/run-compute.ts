/** Runs SPIR-V compute shaders on lavapipe through Vulkan, by way of `run-compute.c`. */
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { encodeLists, runJobs, runner } from './runner.js';

export interface ComputeJob {
  code: Uint32Array;
  /** The values of specialization constants 0, 1 and so on. */
  constants?: readonly number[];
  /** What binding 0 holds. */
  input: Uint32Array;
  /** The length of binding 1, which starts as zeros. */
  outputWords: number;
}

function encode({ code, constants = [], input, outputWords }: ComputeJob): Buffer {
  return encodeLists([code, constants, input, new Uint32Array(outputWords)]);
}

/** For each job the words that it leaves at binding 1, or how it took the driver down. */
export function runOnVulkan(jobs: readonly ComputeJob[]): (number[] | Error)[] {
  const encoded = jobs.map((job) => ({ input: encode(job), outputWords: job.outputWords }));
  return runJobs('run-compute', encoded).map((result) => (result instanceof Error ? result : [...result]));
}

/** Runs one job at a time, for a caller whose next job depends on the last. A driver that goes down is started again. */
export class VulkanProcess {
  private child?: ChildProcessWithoutNullStreams;

  run(job: ComputeJob): Promise<Uint32Array> {
    this.child ??= spawn(runner('run-compute'));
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
      child.stdin.write(encode(job));
    });
  }

  close(): void {
    this.child?.stdin.end();
  }
}
