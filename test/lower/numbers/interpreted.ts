/** Runs a lowered kernel on the interpreter, which also checks that it stays in every domain. */
import assert from 'node:assert/strict';
import { ShaderError } from '../../../src/cpu/shader-error.js';
import { legalize } from '../../../src/driver/legalize.js';
import { type CompileOptions, createContext, LOWERED_OPERATIONS } from '../../../src/driver/options.js';
import { findNeeds } from '../../../src/features/needs.js';
import { Op } from '../../../src/ir/op.js';
import { walkModule } from '../../../src/ir/walk.js';
import { PAIRS } from '../../../src/lower/software/pairs.js';
import { TRANSCENDENTALS } from '../../../src/lower/software/transcendentals.js';
import { INTERPRETER_TARGET } from '../../../src/targets/interpreter/index.js';
import { dispatchModule } from '../../support/dispatch.js';
import { checkEachPass } from '../../support/run-ir.js';
import type { Runner } from './kernel.js';

const TYPES = ['int8', 'int16', 'int64', 'float16', 'float64'] as const;

export const EVERY_LOWERING = [...LOWERED_OPERATIONS, 'pack2x16', 'transcendentals'] as const;

export function interpreted(lower: NonNullable<CompileOptions['lower']>, check = true): Runner {
  return (module, buffers, groups) => {
    const profile = INTERPRETER_TARGET;
    const context = createContext({ lower, afterPass: checkEachPass }, profile);
    const { capabilities } = context;
    legalize([module], context);
    assert.deepEqual(
      TYPES.filter((type) => !capabilities[type] && findNeeds(module).has(type)),
      [],
    );
    walkModule(module, ({ op }) => {
      assert((capabilities.transcendentals || !TRANSCENDENTALS[op]) && (capabilities.pack2x16 || !PAIRS[op]), Op[op]);
    });
    const views = new Map(buffers.map(({ buffer }, i) => [i, new DataView(buffer)]));
    try {
      dispatchModule(module, [groups, 1, 1], views, { check });
    } catch (error) {
      // The operands have NaNs among them on purpose.
      if (!(error instanceof ShaderError) || error.diagnostics.some(({ message }) => !message.startsWith('a NaN')))
        throw error;
    }
    return buffers[1];
  };
}
