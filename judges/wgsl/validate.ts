/** Validates WGSL with both compilers that browsers have: Dawn's, as in Chromium, and naga, as in Firefox. */
import assert from 'node:assert/strict';
import { NagaError, parseWgsl, validate, writeSpirv } from 'naga-wasm';
import { wgslErrors as dawnErrors, runCompute as runOnDawn } from '../../test/support/dawn.js';

/** Each device has limits of its own, and may refuse a mutant that cannot end. Neither is a fault of the translation. */
export const BEYOND_THE_DEVICE =
  /Attribute location out of range|must be < MAX_DRAW_BUFFERS|Workgroup size is out of range|Infinite loop detected/;

/** naga has no `enable subgroups`, so Firefox offers no device that could run a shader which needs it. */
export function isForNaga(code: string): boolean {
  return !code.includes('enable subgroups;');
}

/** naga also writes SPIR-V, as it would for a pipeline, unless the code has overrides, which this build cannot fill in. */
export function nagaErrors(code: string): string[] {
  if (!isForNaga(code)) return [];
  try {
    const module = parseWgsl(code);
    const info = validate(module);
    if (!/\boverride\b/.test(code)) writeSpirv(module, info, {});
    info.free();
    module.free();
    return [];
  } catch (error) {
    return [error instanceof NagaError ? `naga: ${error.formatted}` : `naga crashes: ${error}`];
  }
}

/** The errors of both compilers, each after its compiler's name. None means valid. */
export async function wgslErrors(code: string): Promise<string[]> {
  return [...(await dawnErrors(code)).map((error) => `Dawn: ${error}`), ...nagaErrors(code)];
}

/** Runs a compute shader on Dawn, once naga has accepted it too. */
export const runCompute: typeof runOnDawn = (device, code, ...rest) => {
  assert.deepEqual(nagaErrors(code), []);
  return runOnDawn(device, code, ...rest);
};
