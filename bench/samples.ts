/** What the measurements of fresh processes share: which shaders they take, and how their runs are summed up. */
import { statSync } from 'node:fs';
import { type CorpusFile, corpus } from '../judges/setup.js';
import { wgslFiles } from '../judges/wgsl/real-files.js';

export const LANGUAGES = { glsl: 'GLSL', spirv: 'SPIR-V', wgsl: 'WGSL' } as const;

export type Language = keyof typeof LANGUAGES;

/** A WGSL file has no stage, since all its entry points are compiled. */
export interface BenchFile extends Pick<CorpusFile, 'path' | 'file'>, Partial<Pick<CorpusFile, 'stage' | 'dialect'>> {
  language: Language;
}

const COUNTS = [1, 20, 120];
const RUNS = 5;

/** Whether the clock starts before a compiler is loaded, or once it is loaded and `warmUp` has run. */
export type Start = 'cold' | 'ready';

/** In milliseconds: by the clock, and in CPU time over all threads. A page cannot tell its CPU time. */
export interface Duration {
  wall: number;
  cpu?: number;
}

export function benchSet(language: string): BenchFile[] {
  const files = language === 'wgsl' ? wgslFiles() : corpus(language as CorpusFile['language']);
  return files.filter(({ bench }) => bench).map((file) => ({ ...file, language: language as Language }));
}

/** 1, 20 and 120 of `files`, or as many as there are, spread evenly over their sizes. The single one is the median. */
export function samplesOf<File extends Pick<BenchFile, 'file'>>(files: readonly File[]): File[][] {
  const bySize = files.toSorted((a, b) => statSync(a.file).size - statSync(b.file).size);
  return [...new Set(COUNTS.map((count) => Math.min(count, files.length)))].map((count) => {
    const chosen = Array.from({ length: count }, (_, i) => bySize[Math.floor(((i + 0.5) * files.length) / count)]);
    return files.filter((file) => chosen.includes(file));
  });
}

const median = (times: number[]): number => times.sort((a, b) => a - b)[times.length >> 1];

/** The median duration of each of `measures`. They take turns, so that a busy spell slows them alike. */
export async function inTurns(measures: readonly (() => Duration | Promise<Duration>)[]): Promise<Duration[]> {
  const durations = measures.map((): Duration[] => []);
  for (let run = 0; run < RUNS; run++)
    for (const [i, measure] of measures.entries()) durations[i].push(await measure());
  return durations.map((runs) => ({
    wall: median(runs.map(({ wall }) => wall)),
    cpu: median(runs.flatMap(({ cpu }) => cpu ?? [])),
  }));
}

export const COMPARISON_COLUMNS = ['peer ms', 'tepui ms', 'ratio', 'peer CPU ms', 'tepui CPU ms', 'ratio'];

/** The cells under `COMPARISON_COLUMNS`. A ratio above 1 means that tepui is faster. */
export function comparison(own: Duration, peer: Duration | undefined): string[] {
  return (['wall', 'cpu'] as const).flatMap((clock) => {
    const [theirs, ours] = [peer?.[clock], own[clock]];
    return [
      theirs?.toFixed(0) ?? '-',
      ours?.toFixed(0) ?? '-',
      theirs && ours ? `${(theirs / ours).toFixed(2)}x` : '-',
    ];
  });
}
