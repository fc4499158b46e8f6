/** A small part of what `judges/spirv-fuzz.ts` does, with the IR's validator in place of the outside ones. */
import { expect, it } from 'vitest';
import { CompileError, compile } from '../../../src/index.js';
import { checkEachPass } from '../../support/run-ir.js';
import { mutate } from './mutate.js';
import { originals } from './originals.js';

const MUTANTS = 600;
const TARGETS = ['spirv', 'wgsl', 'glsl-es'] as const;

it('answers every mutant with valid IR, or with a diagnostic that has a word offset', () => {
  const modules = [...originals().values()].filter((words) => words.length < 1500);
  let accepted = 0;
  for (let seed = 0; seed < MUTANTS; seed++) {
    const target = TARGETS[Math.floor(seed / modules.length) % TARGETS.length];
    try {
      compile(mutate(modules[seed % modules.length], seed), { target, afterPass: checkEachPass });
      accepted++;
    } catch (error) {
      if (!(error instanceof CompileError)) throw new Error(`seed ${seed}`, { cause: error });
      expect(error.diagnostics.at(-1)?.wordOffset).toBeTypeOf('number');
    }
  }
  expect(accepted).toBeGreaterThan(MUTANTS / 10);
}, 60_000);
