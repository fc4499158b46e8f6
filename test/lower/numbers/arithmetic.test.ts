/** Each lowering on the interpreter, which also checks that it stays in every domain, on a sample of what `judges/lowerings.ts` tries. */
import { describe, expect, it } from 'vitest';
import type { Capability } from '../../../src/features/capabilities.js';
import { EVERY_LOWERING, interpreted } from './interpreted.js';
import type { Runner } from './kernel.js';
import { TRIALS } from './trials.js';
import { tryLowering } from './try-lowering.js';

describe.each(Object.entries(TRIALS))('%s', (_, trials) => {
  it.each(trials)('$name, all lowered', async (trial) => {
    expect(await tryLowering(trial, { edges: 96, randoms: 32 }, interpreted(EVERY_LOWERING))).toEqual([]);
  });
});

describe.each<Capability[]>([['int8'], ['int16'], ['int64'], ['float16'], ['float64']])(
  'with only %s lowered',
  (...lower) => {
    const bits = lower[0].replace(/\D/g, '');
    const name = new RegExp(`\\b${lower[0].startsWith('int') ? '[iu]' : 'f'}${bits}\\b`);
    it.each(TRIALS.conversions.filter((trial) => name.test(trial.name)))('$name', async (trial) => {
      expect(await tryLowering(trial, { edges: 48, randoms: 16 }, interpreted(lower))).toEqual([]);
    });
  },
);

describe('the comparison', () => {
  const onBits = [...TRIALS.words, ...TRIALS.longs, ...TRIALS.narrow].filter(({ name }) => /^(bit|find)/.test(name));

  it.each(onBits)('takes $name as the opcode table does', async (trial) => {
    expect(await tryLowering(trial, { edges: 96, randoms: 32 }, interpreted([]))).toEqual([]);
  });

  it('reaches the last value of a narrow type, and finds one wrong bit there', async () => {
    const [trial] = TRIALS.narrow.filter(({ name }) => name === 'not(vec2<u8>)');
    const faulty: Runner = async (module, buffers, groups) => {
      const results = await interpreted([])(module, buffers, groups);
      results[63] ^= 1 << 24;
      return results;
    };
    expect(await tryLowering(trial, { edges: 0, randoms: 256 }, faulty)).toEqual([
      '((254, 255)) gives (1, 1), not (1, 0)',
    ]);
  });
});
