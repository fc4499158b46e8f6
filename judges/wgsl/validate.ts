/** Validates WGSL with both compilers that browsers have: Dawn's, as in Chromium, and naga, as in Firefox. */
import { NagaError, parseWgsl, validate } from 'naga-wasm';
import { wgslErrors as dawnErrors } from '../../test/support/dawn.js';

/** naga does not know these extensions, so Firefox offers no device that could run a shader which enables one. */
const UNKNOWN_TO_NAGA = /\benable subgroups;/;

export function isForNaga(code: string): boolean {
  return !UNKNOWN_TO_NAGA.test(code);
}

function nagaErrors(code: string): string[] {
  try {
    const module = parseWgsl(code);
    try {
      validate(module).free();
    } finally {
      module.free();
    }
    return [];
  } catch (error) {
    if (error instanceof NagaError) return [error.formatted];
    throw error;
  }
}

/** The errors of both compilers, each after its compiler's name. None means valid. */
export async function wgslErrors(code: string): Promise<string[]> {
  return [
    ...(await dawnErrors(code)).map((error) => `Dawn: ${error}`),
    ...(isForNaga(code) ? nagaErrors(code) : []).map((error) => `naga: ${error}`),
  ];
}
