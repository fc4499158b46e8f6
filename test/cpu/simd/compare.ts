import { expect } from 'vitest';
import { type LoadOptions, loadShader } from '../../../src/cpu/index.js';

export const HEADER = `#version 460
${['basic', 'vote', 'ballot', 'shuffle', 'shuffle_relative', 'arithmetic', 'clustered', 'quad']
  .map((name) => `#extension GL_KHR_shader_subgroup_${name} : require`)
  .join('\n')}
`;

export const compute = (text: string, options: LoadOptions = {}) =>
  loadShader(HEADER + text, { stage: 'compute', engine: 'simd', subgroupSize: 4, ...options });

/** Runs a compute shader on copies of the buffers. With and without the optimizer it must leave what the interpreter does. */
export async function agreed(text: string, groups: number[], ...buffers: Uint32Array[]): Promise<number[][]> {
  const run = async (options: LoadOptions): Promise<number[][]> => {
    const copies = buffers.map((buffer) => buffer.slice());
    await compute(text, options).dispatch(groups, { buffers: Object.fromEntries(copies.entries()) });
    return copies.map((copy) => [...copy]);
  };
  const expected = await run({ engine: 'interpreter', optimize: false });
  expect(expected).not.toEqual(buffers.map((buffer) => [...buffer]));
  for (const optimize of [false, true]) expect(await run({ optimize }), `optimize: ${optimize}`).toEqual(expected);
  return expected;
}

export const ramp = (length: number, value = (i: number): number => i): Uint32Array =>
  Uint32Array.from({ length }, (_, i) => value(i));
