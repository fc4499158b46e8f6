import fc from 'fast-check';
import { expect, it } from 'vitest';
import { wgslErrors } from '../../support/dawn.js';
import { compiled } from './compiled-blocks.js';
import { copies } from './random-blocks.js';

it('blocks of any layout are valid WGSL', async () => {
  for (const [i, copy] of fc.sample(copies(), { seed: 2, numRuns: 100 }).entries()) {
    expect(await wgslErrors(compiled(copy, i % 2 === 0).code)).toEqual([]);
  }
});
