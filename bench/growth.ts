/** How cost grows with the size of a shader, and with the number of shaders compiled. */
import { statSync } from 'node:fs';
import { corpus } from '../judges/setup.js';
import { heapFlags, inWorker } from './in-worker.js';
import { SHAPES } from './shapes.js';
import { printTable } from './table.js';

const SCALES = [1, 10, 100];

const NO_MACHINE_CODE = ['--no-opt', '--no-sparkplug', '--no-flush-bytecode', '--no-lazy-feedback-allocation'];

export function growth(): void {
  // WGSL cannot nest a hundred deep.
  for (const [compiler, target] of [
    ['tepui', 'WGSL'],
    ['tepui to SPIR-V', 'SPIR-V'],
  ]) {
    const chosen = Object.entries(SHAPES).filter(([name]) => target !== 'WGSL' || name !== 'nesting');
    const jobs = chosen.flatMap(([, { usual, source }]) =>
      SCALES.map((scale) => ({ stage: 'compute', text: source(usual * scale) })),
    );
    const times = inWorker<number[]>(compiler, 'times', jobs, heapFlags(1024));
    const footprints = inWorker<number[]>(compiler, 'footprints', jobs, [...heapFlags(1024), ...NO_MACHINE_CODE]);
    const rows = chosen.map(([name, { usual }], i) => {
      const perUnit = (costs: number[], unit: number): (number | string)[] => {
        const [a, b, c] = SCALES.map((scale, j) => costs[SCALES.length * i + j] / unit / (usual * scale));
        return [a, b, c, `${Math.max(b / a, c / b).toFixed(2)}x`];
      };
      return [`${usual} ${name}`, ...perUnit(times, 0.001), ...perUnit(footprints, 1024)];
    });
    const columns = (unit: string): string[] => [...SCALES.map((scale) => `${unit} x${scale}`), 'worst step'];
    printTable(`GLSL to ${target}, cost per unit as shaders grow`, [['', ...columns('µs'), ...columns('kB')], ...rows]);
  }
}

export function heap(): void {
  const small = corpus('glsl').filter(({ bench, file }) => bench && statSync(file).size < 8192);
  const sizes = inWorker<number[]>('tepui', 'heap', small);
  printTable(`Live heap over many compiles of ${small.length} shaders`, [
    ['compiles', 'MB'],
    ...sizes.map((size, i) => [String(2000 * (i + 1)), size.toFixed(2)]),
  ]);
}
