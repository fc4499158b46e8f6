/** The packed package's compilers, for a judge that also wants the IR validated. Validation looks inside, so it uses src/. */
import assert from 'node:assert/strict';
import * as source from '../src/index.js';
import { checkEachPass } from '../test/support/run-ir.js';
import * as packed from './packed.js';

/**
 * Compiles with src/ first, validating the IR after every pass. What the packed package gives or throws is what the
 * judge sees, and it must be what src/ gave.
 */
function checked<Compile extends (input: never, options: never) => unknown>(
  inside: Compile,
  shipped: Compile,
): Compile {
  return ((input: never, options: source.CompileOptions = {}) => {
    const { afterPass = checkEachPass, ...given } = options;
    let expected: unknown;
    try {
      expected = inside(input, { ...given, afterPass } as never);
    } catch (error) {
      if (!(error instanceof source.CompileError)) throw error;
    }
    const result = shipped(input, given as never);
    assert.deepEqual(result, expected, 'the packed package differs from src/');
    return result;
  }) as unknown as Compile;
}

export const compileChecked = checked(source.compile, packed.compile);
export const compileProgramChecked = checked(source.compileProgram, packed.compileProgram);
