/** The dispatches that were recorded from the WebGPU conformance suite, and the check of their results. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { halfFromBits } from '../../src/ir/values.js';
import { SHARED } from '../setup.js';

export interface Recorded {
  /** The file and the line, such as `language:12`. */
  id: string;
  test: string;
  code: string;
  entryPoint: string;
  constants: Record<string, number>;
  workgroups: number[];
  /** The bytes are in base64. */
  buffers: { group: number; binding: number; before: string; after: string }[];
  exact?: boolean;
  ranges?: { group: number; binding: number; type: keyof typeof READERS; list: [number, number, number][] };
}

export const FILES = ['language', 'expressions', 'builtins'];

const READERS = {
  f16: (bytes: Buffer, at: number): number => halfFromBits(bytes.readUint16LE(at)),
  f32: (bytes: Buffer, at: number): number => bytes.readFloatLE(at),
  f64: (bytes: Buffer, at: number): number => bytes.readDoubleLE(at),
};

export function readDispatches(file: string): Recorded[] {
  const lines = readFileSync(join(SHARED, `corpus/wgsl-cts/execution-${file}.jsonl`), 'utf8')
    .trim()
    .split('\n');
  return lines.map((line, i) => ({ constants: {}, ...JSON.parse(line), id: `${file}:${i + 1}` }));
}

/** The other dispatches have several right outcomes, and only have to run. */
export function isCheckable({ exact, ranges }: Recorded): boolean {
  return Boolean(exact || ranges);
}

/** New copies of the buffers, as they are before the dispatch. */
export function inputsOf({ buffers }: Recorded): Uint8Array<ArrayBuffer>[] {
  return buffers.map(({ before }) => new Uint8Array(Buffer.from(before, 'base64')));
}

/** Says what is wrong with the buffers that a dispatch has left, if anything is. */
export function faultIn({ buffers, exact, ranges }: Recorded, results: readonly Uint8Array[]): string | undefined {
  for (const [i, { group, binding, after }] of buffers.entries()) {
    const [actual, expected] = [Buffer.from(results[i]), Buffer.from(after, 'base64')];
    if (exact && !actual.equals(expected)) {
      const at = expected.findIndex((byte, k) => byte !== actual[k]) & ~3;
      const [found, wanted] = [actual, expected].map((bytes) => bytes.readUint32LE(at).toString(16));
      return `binding ${binding} has 0x${found} at byte ${at}, not 0x${wanted}`;
    }
    if (ranges?.group !== group || ranges.binding !== binding) continue;
    for (const [at, low, high] of ranges.list) {
      const value = READERS[ranges.type](actual, at);
      if (!(value >= low && value <= high))
        return `binding ${binding} has ${value} at byte ${at}, not ${low} to ${high}`;
    }
  }
  return undefined;
}
