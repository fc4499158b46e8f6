import { describe, expect, it } from 'vitest';
import { Op } from '../../../src/ir/op.js';
import { interpreted } from '../numbers/interpreted.js';
import { BOUNDS, compute, exactly, worstError } from './precision.js';

const checked = interpreted(['transcendentals']);
const unchecked = interpreted(['transcendentals'], false);
const SPECIAL = [0, -0, 1, -1, Infinity, -Infinity, Number.NaN];

/** To six digits, and without the sign of zero, which Vulkan leaves open. */
const roughly = (values: Iterable<number>): string[] => [...values].map((x) => x.toPrecision(6));

describe.each(BOUNDS.map((bound) => [Op[bound.op], bound] as const))('%s', (_, bound) => {
  const { op, ranges } = bound;

  it('is within its bound', async () => {
    const { share, at } = await worstError(bound, 512, checked);
    expect(share, `at ${at}`).toBeLessThanOrEqual(1);
  });

  it('takes zeros, ones, infinities and NaNs as IEEE 754 does', async () => {
    const pairs = SPECIAL.flatMap((x) => SPECIAL.map((y) => [x, y]));
    const rows =
      ranges.length === 1 ? SPECIAL.map((x) => [x]) : pairs.filter(([x]) => op !== Op.pow || !Object.is(x, -0));
    expect(roughly(await compute(op, rows, unchecked))).toEqual(roughly(rows.map(exactly(op, ranges.length))));
  });
});

it.each<[keyof typeof Op, number[], number]>([
  ['cos', [0], 1],
  ['cos', [Math.PI], -1],
  ['sin', [Math.PI / 2], 1],
  ['exp2', [10], 1024],
  ['exp2', [-126], 2 ** -126],
  ['exp2', [128], Infinity],
  ['exp', [0], 1],
  ['exp', [-1000], 0],
  ['log2', [1024], 10],
  ['pow', [4, 0.5], 2],
  ['pow', [-2, 3], -8],
  ['pow', [-2, 4], 16],
  ['pow', [-2, 0.5], Number.NaN],
  ['tanh', [100], 1],
  ['cosh', [0], 1],
])('%s of %j is exactly %d', async (name, row, value) => {
  expect([...(await compute(Op[name], [row], unchecked))]).toEqual([value]);
});

it('keeps the sine of a huge number between -1 and 1, and fit for a hash', async () => {
  const sines = (exponents: number[]): Promise<Float32Array> =>
    compute(
      Op.sin,
      exponents.map((e) => [2 ** e]),
      checked,
    );
  const all = await sines(Array.from({ length: 256 }, (_, i) => i / 2));
  expect(all.filter((x) => !(Math.abs(x) <= 1))).toHaveLength(0);
  expect(new Set(await sines(Array.from({ length: 256 }, (_, i) => 22 + i / 16))).size).toBeGreaterThan(250);
});
