/** The real WGSL in ../shared/corpus/wgsl. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SHARED } from '../setup.js';

export interface WgslFile {
  /** From the corpus folder. */
  readonly path: string;
  readonly file: string;
  readonly entryPoints: readonly string[];
  /** It has a vertex or a fragment entry point. */
  readonly draws: boolean;
  readonly webgl: boolean;
  readonly bench: boolean;
  /** The gzipped size of miniray's output, if that is valid. */
  readonly miniray: number | undefined;
}

function rowsOf(table: string): string[][] {
  const lines = readFileSync(join(SHARED, 'corpus/wgsl', table), 'utf8')
    .trim()
    .split('\n');
  return lines.slice(1).map((line) => line.split('\t'));
}

export function wgslFiles(): WgslFile[] {
  const sizes = new Map(rowsOf('miniray.tsv').map(([path, size]) => [path, Number(size)]));
  return rowsOf('MANIFEST.tsv').map(([path, , entries, webgl, bench]) => ({
    path: `wgsl/${path}`,
    file: join(SHARED, 'corpus/wgsl', path),
    entryPoints: entries.split(',').map((entry) => entry.split(':')[1]),
    draws: /vertex:|fragment:/.test(entries),
    webgl: webgl === 'yes',
    bench: bench === 'yes',
    miniray: sizes.get(path),
  }));
}
