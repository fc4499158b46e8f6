/** Each lowering on the interpreter, which also checks that it stays in every domain, on a sample of what `judges/lowerings.ts` tries. */
import { describe, expect, it } from 'vitest';
import { dispatchModule } from '../../../src/cpu/interpreter/dispatch.js';
import { ShaderError } from '../../../src/cpu/shader-error.js';
import { type CompileOptions, createContext } from '../../../src/options.js';
import { runPipeline } from '../../../src/pipeline.js';
import type { Capability } from '../../../src/target/capabilities.js';
import { findNeeds } from '../../../src/target/needs.js';
import { CPU } from '../../../src/target/profiles.js';
import { checkEachPass } from '../../support/run-ir.js';
import { TRIALS } from './trials.js';
import { type Runner, tryLowering } from './try-lowering.js';

const TYPES = ['int8', 'int16', 'int64', 'float16', 'float64'] as const;

function interpreted(lower: NonNullable<CompileOptions['lower']>): Runner {
  return (module, buffers, groups) => {
    const context = createContext({ lower, afterPass: checkEachPass }, { name: 'the CPU', capabilities: CPU });
    runPipeline([module], context);
    expect(TYPES.filter((type) => !context.capabilities[type] && findNeeds(module).has(type))).toEqual([]);
    const views = new Map(buffers.map(({ buffer }, i) => [i, new DataView(buffer)]));
    try {
      dispatchModule(module, [groups, 1, 1], views, { check: true });
    } catch (error) {
      // The operands have NaNs among them on purpose.
      if (!(error instanceof ShaderError) || error.diagnostics.some(({ message }) => !message.startsWith('a NaN')))
        throw error;
    }
    return buffers[1];
  };
}

describe.each(Object.entries(TRIALS))('%s', (_, trials) => {
  it.each(trials)('$name, all lowered', async (trial) => {
    expect(await tryLowering(trial, 96, 32, interpreted('all'))).toEqual([]);
  });
});

describe.each<Capability[]>([['int8'], ['int16'], ['int64'], ['float16'], ['float64']])(
  'with only %s lowered',
  (...lower) => {
    const bits = lower[0].replace(/\D/g, '');
    const name = new RegExp(`\\b${lower[0].startsWith('int') ? '[iu]' : 'f'}${bits}\\b`);
    it.each(TRIALS.conversions.filter((trial) => name.test(trial.name)))('$name', async (trial) => {
      expect(await tryLowering(trial, 48, 16, interpreted(lower))).toEqual([]);
    });
  },
);
