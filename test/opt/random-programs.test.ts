/** Random programs through the whole pipeline: valid and unchanged in meaning after every pass, and valid WGSL at the end. */
import { describe, expect, it } from 'vitest';
import type { Module } from '../../src/ir/module.js';
import { Op } from '../../src/ir/op.js';
import { walkModule } from '../../src/ir/walk.js';
import { wgslErrors } from '../support/dawn.js';
import { randomInput, randomProgram } from '../support/random-program.js';
import { checkEachPass, interpret, irToWgsl } from '../support/run-ir.js';

const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed);

describe.each([true, false])('with optimize: %s', (optimize) => {
  it.each(seeds(30))('program %i keeps its meaning', async (seed) => {
    const module = randomProgram(seed);
    const expected = interpret(module, randomInput(seed));
    const afterPass = (name: string, now: Module, changed?: boolean) => {
      checkEachPass(name, now, changed);
      expect(interpret(now, randomInput(seed)), name).toEqual(expected);
    };
    expect(await wgslErrors(irToWgsl(module, { optimize, afterPass }))).toEqual([]);
  });

  it.each(seeds(15))('program %i has its barriers made uniform', async (seed) => {
    // Its invocations share nothing, so it means the same without its barriers.
    const reference = randomProgram(seed, true);
    walkModule(reference, (inst) => inst.op === Op.barrier && inst.remove());
    const module = randomProgram(seed, true);
    expect(await wgslErrors(irToWgsl(module, { optimize }))).toEqual([]);
    expect(interpret(module, randomInput(seed))).toEqual(interpret(reference, randomInput(seed)));
  });
});
