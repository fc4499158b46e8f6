import { spawnSync } from 'node:child_process';
import { entryFile } from '../judges/packed.js';
import type { Language } from './samples.js';

export const PEERS = ['naga', 'glslang.wasm + twgsl'];

/** Only naga reads WGSL. */
export const peersFor = (language: string): string[] => (language === 'wgsl' ? ['naga'] : PEERS);

/** A shader for `worker.mjs`: a file, or text. */
export type Job = { stage?: string; language?: Language } & ({ file: string } | { text: string });

/** Node's flags for a worker that collects garbage at will, and fails if its heap outgrows `megabytes`. */
export const heapFlags = (megabytes: number): string[] => [`--max-old-space-size=${megabytes}`, '--expose-gc'];

export const ONE_TRANSLATION = 'tepui, one translation';

export function entryFor(compiler: string, language: Language = 'glsl'): string {
  return entryFile(compiler === ONE_TRANSLATION ? `tepui/${language}-to-wgsl` : 'tepui');
}

/** Runs one of the tasks of `worker.mjs` in a new process. */
export function inWorker<Answer>(
  compiler: string,
  task: string,
  files: readonly Job[],
  flags = heapFlags(200),
): Answer {
  const { status, output } = spawnSync(process.execPath, [...flags, 'bench/worker.mjs'], {
    input: JSON.stringify({ compiler, task, files, entry: entryFor(compiler, files[0].language) }),
    stdio: ['pipe', 'ignore', 'pipe', 'pipe'],
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (status !== 0) throw new Error(`${compiler} failed at '${task}':\n${output[2]?.slice(-2000)}`);
  return JSON.parse(output[3] as string);
}

export function acceptedBy<File extends Job>(compiler: string, files: readonly File[]): File[] {
  const accepted = inWorker<boolean[]>(compiler, 'accepts', files);
  return files.filter((_, i) => accepted[i]);
}
