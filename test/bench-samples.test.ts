import { join } from 'node:path';
import { expect, test } from 'vitest';
import { comparison, inTurns, samplesOf } from '../bench/samples.js';
import type { CorpusFile } from '../judges/setup.js';
import { folderWith } from './cli/call.js';

test('the samples of a set are spread over its sizes, and the single shader is the median', () => {
  const sizes = Array.from({ length: 40 }, (_, i) => (7 * i) % 40);
  const folder = folderWith(Object.fromEntries(sizes.map((size) => [size, ' '.repeat(size)])));
  const files = sizes.map((size) => ({ path: `${size}`, file: join(folder, `${size}`) }) as CorpusFile);
  const taken = samplesOf(files).map((sample) => sample.map(({ path }) => Number(path)));
  expect(taken).toEqual([[20], sizes.filter((size) => size % 2 === 1), sizes]);
});

test('compilers take turns, and are compared by their medians', async () => {
  const times = [9, 1000, 100, 20, 10, 40, 11, 30, 1, 5];
  const next = () => ({ wall: times.shift() as number });
  const [own, peer] = await inTurns([next, next]);
  expect(comparison(own, peer)).toEqual(['30', '10', '3.00x', '-', '-', '-']);
});
