/** What finding races adds to the checking mode, and that the cost of an access does not grow with the dispatch. */
import { loadShader } from '../judges/packed.js';
import { printTable } from './table.js';

const compute = (body: string): string => `#version 450
  layout(local_size_x = 64) in;
  layout(binding = 0) coherent buffer Data { uint count, words[]; };
  shared uint tile[64];
  void main() { uint i = gl_LocalInvocationIndex, g = gl_GlobalInvocationID.x; ${body} }`;

const WORKLOADS = {
  'one load and one store': compute('words[g] += 1u;'),
  'shared-memory reduction': compute(`tile[i] = words[g];
    for (uint step = 32u; step > 0u; step /= 2u) { barrier(); if (i < step) tile[i] += tile[i + step]; }
    if (i == 0u) words[g] = tile[0];`),
  'a fence and an atomic in each invocation': compute(`words[g] = g; memoryBarrierBuffer();
    uint before = atomicAdd(count, 1u) % (gl_NumWorkGroups.x * 64u);
    if (before > 0u) tile[i] = words[before - 1u];`),
};

const SIZES = [2 ** 13, 2 ** 18];

/** The microseconds of CPU time for each invocation: the best of three dispatches, after one to warm up. */
async function timeOf(source: string, invocations: number, races: boolean): Promise<number> {
  const shader = loadShader(source, { stage: 'compute', check: true, races });
  const buffers = { 0: new Uint32Array(invocations + 1) };
  const times: number[] = [];
  for (let round = 0; round < 4; round++) {
    const start = process.cpuUsage();
    await shader.dispatch([invocations / 64], { buffers });
    const { user, system } = process.cpuUsage(start);
    times.push((user + system) / invocations);
  }
  return Math.min(...times.slice(1));
}

export async function checkingCosts(): Promise<void> {
  const rows: (string | number)[][] = [['workload', 'invocations', 'without races', 'with races', 'ratio']];
  for (const [name, source] of Object.entries(WORKLOADS)) {
    for (const size of SIZES) {
      const [without, including] = [await timeOf(source, size, false), await timeOf(source, size, true)];
      rows.push([name, size, without, including, including / without]);
    }
  }
  printTable('The checking mode: microseconds of CPU time for each invocation', rows);
}
