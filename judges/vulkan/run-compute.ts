/** Runs SPIR-V compute shaders on lavapipe through Vulkan, by way of `run-compute.c`. */
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { type EncodedJob, encodeLists, runJobs, runner } from './runner.js';

export interface ComputeJob {
  code: Uint32Array;
  /** The values of specialization constants 0, 1 and so on. */
  constants?: readonly number[];
  /** What binding 0 holds. */
  input: Uint32Array;
  /** The length of binding 1, which starts as zeros. */
  outputWords: number;
  /** The length of a binding 2, which starts with the device addresses of bindings 0, 1 and 2, and then has zeros. */
  addressWords?: number;
}

export interface Dispatch {
  code: Uint32Array;
  entryPoint: string;
  /** The id and the bits of each specialization constant. */
  constants: readonly (readonly [number, number])[];
  workgroups: readonly number[];
  /** The buffers. The words of those that are results come back, one after another. */
  buffers: readonly {
    set: number;
    binding: number;
    isUniform: boolean;
    isResult: boolean;
    holdsAddresses?: boolean;
    words: Uint32Array;
  }[];
}

function encodeDispatch({ code, entryPoint, constants, workgroups, buffers }: Dispatch): EncodedJob {
  const name = new Uint8Array(4 * (Buffer.byteLength(entryPoint) + 1));
  new TextEncoder().encodeInto(entryPoint, name);
  const slots = buffers.flatMap(({ set, binding, isUniform, isResult, holdsAddresses = false }) => [
    set,
    binding,
    +isUniform,
    +isResult,
    +holdsAddresses,
  ]);
  const contents = buffers.map(({ words }) => words);
  return {
    input: encodeLists([code, new Uint32Array(name.buffer), constants.flat(), workgroups, slots, ...contents]),
    outputWords: buffers.reduce((sum, { isResult, words }) => sum + (isResult ? words.length : 0), 0),
  };
}

function dispatchOf({ code, constants = [], input, outputWords, addressWords }: ComputeJob): Dispatch {
  const storage = { set: 0, isUniform: false };
  const buffers = [
    { ...storage, binding: 0, isResult: false, words: input },
    { ...storage, binding: 1, isResult: true, words: new Uint32Array(outputWords) },
    ...(addressWords
      ? [{ ...storage, binding: 2, isResult: false, holdsAddresses: true, words: new Uint32Array(addressWords) }]
      : []),
  ];
  return { code, entryPoint: 'main', constants: [...constants.entries()], workgroups: [1, 1, 1], buffers };
}

/** For each job the words that it leaves at binding 1, or how it took the driver down. */
export function runOnVulkan(jobs: readonly ComputeJob[]): (number[] | Error)[] {
  const encoded = jobs.map((job) => encodeDispatch(dispatchOf(job)));
  return runJobs('run-compute', encoded).map((result) => (result instanceof Error ? result : [...result]));
}

/** Runs one job at a time, for a caller whose next job depends on the last. A driver that goes down is started again. */
export class VulkanProcess {
  private child?: ChildProcessWithoutNullStreams;

  /** `args` are those of `run-compute.c`. */
  constructor(private readonly args: readonly string[] = []) {}

  run(job: ComputeJob): Promise<Uint32Array> {
    return this.dispatch(dispatchOf(job));
  }

  dispatch(dispatch: Dispatch): Promise<Uint32Array> {
    const job = encodeDispatch(dispatch);
    this.child ??= spawn(runner('run-compute'), this.args);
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
      child.stdin.write(job.input);
    });
  }

  close(): void {
    this.child?.stdin.end();
  }
}
