/**
 * The engine `simd` beside SwiftShader and lavapipe, which run tepui's WGSL through Dawn. `docs/internals/performance.md` explains the
 * method. Arguments narrow it to the workloads whose names contain one.
 */
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { buildSync } from 'esbuild';
import { INSTALLATION } from '../judges/packed.js';
import { useLavapipe } from '../judges/setup.js';
import type { Duration, Timing } from './cpu-worker.js';
import { WORKLOADS } from './cpu-workloads.js';

const SWIFTSHADER = process.env.SWIFTSHADER_ICD ?? '/usr/lib/chromium/vk_swiftshader_icd.json';
const FOLDER = `node_modules/.cache/tepui/bench-cpu-${process.pid}`;
/** Of 255. Filters round their weights, and sines differ in their last bits. */
const TOLERANCE = 3;
const FLOAT_TOLERANCE = 1e-5;
/** The share of a picture's channels, or of a buffer's rounded floats, that may be further apart than that. */
const STRAY = 0.01;

if (!existsSync(SWIFTSHADER)) throw new Error(`${SWIFTSHADER} is missing: install Chromium, or set SWIFTSHADER_ICD`);
useLavapipe();
const DRIVERS = { simd: '', 'one thread': '', SwiftShader: SWIFTSHADER, lavapipe: process.env.VK_ICD_FILENAMES };
const engines = ['simd', 'SwiftShader', 'lavapipe'] as const;

function inWorker<Answer>(engine: keyof typeof DRIVERS, task: string, workloads: readonly string[]): Answer[] {
  const ANSWER = `${FOLDER}/answer.json`;
  const env = {
    ...process.env,
    ANSWER,
    TEPUI_PACKED: INSTALLATION,
    VK_ICD_FILENAMES: DRIVERS[engine],
    MESA_SHADER_CACHE_DISABLE: 'true',
  };
  const args = [`${FOLDER}/worker.mjs`, engine, task, ...workloads];
  const { status, stderr } = spawnSync(process.execPath, args, { env, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${engine} failed at '${task}':\n${stderr.slice(-2000)}`);
  return JSON.parse(readFileSync(ANSWER, 'utf8'));
}

/** Exact buffers must be equal. Where sines are hashed, SwiftShader is excused if it also differs from lavapipe. */
function checkResults(workload: string, timings: readonly Timing[]): void {
  const work = WORKLOADS[workload](1 / 16);
  const hasFloats = 'isInexact' in work;
  const [own, swiftShader, lavapipe] = timings.map(({ result }) => {
    const bytes = new Uint8Array(Buffer.from(result, 'base64'));
    return hasFloats ? new Float32Array(bytes.buffer) : bytes;
  });
  const [tolerance, stray] = hasFloats ? [FLOAT_TOLERANCE, STRAY] : 'compute' in work ? [0, 0] : [TOLERANCE, STRAY];
  if (new Set(own).size < 16) throw new Error(`the result of '${workload}' shows too little to be compared`);
  const apart = (a: typeof own, b: typeof own): number =>
    a.filter((number, at) => !(Math.abs(number - b[at]) <= tolerance)).length / a.length;
  for (const [name, peer] of Object.entries({ SwiftShader: swiftShader, lavapipe })) {
    const share = apart(own, peer);
    if (share <= stray) continue;
    const isExcused = 'hashesSines' in work && apart(peer, lavapipe) > stray;
    const note = isExcused ? ', as that of lavapipe does' : '';
    console.log(`${workload}: ${(100 * share).toFixed(2)}% of the result differs from that of ${name}${note}`);
    if (!isExcused) process.exitCode = 1;
  }
}

/** `times` are by engine, then by workload. A ratio above 1 means that the first engine is faster. */
function printTable(title: string, names: readonly string[], times: readonly (readonly number[])[]): void {
  const print = (name: string, cells: readonly string[]): void =>
    console.log(`  ${name.padEnd(26)}${cells.map((cell) => cell.padStart(13)).join('')}`);
  const ratios = times.slice(1).map((peer) => peer.map((time, i) => time / times[0][i]));
  const printRow = (name: string, rows: readonly number[]): void => {
    const mean = (list: readonly number[]): number =>
      rows.reduce((product, i) => product * list[i], 1) ** (1 / rows.length);
    if (rows.length > 0)
      print(name, [
        ...times.map((list) => mean(list).toFixed(1)),
        ...ratios.map((list) => `${mean(list).toFixed(2)}x`),
      ]);
  };
  console.log(`\n${title}`);
  print('', [...names, ...names.slice(1)]);
  for (const [i, workload] of workloads.entries()) printRow(workload, [i]);
  printRow('geometric mean', [...workloads.keys()]);
  printRow('that of the pictures', pictures);
}

const wanted = process.argv.slice(2);
const workloads = Object.keys(WORKLOADS).filter(
  (name) => wanted.length === 0 || wanted.some((part) => name.includes(part)),
);
const pictures = [...workloads.keys()].filter((i) => 'fragment' in WORKLOADS[workloads[i]](1 / 16));
mkdirSync(FOLDER, { recursive: true });
process.on('exit', () => rmSync(FOLDER, { recursive: true }));
// Bundled, since a loader slows the compiler down.
buildSync({
  ...{ entryPoints: ['bench/cpu-worker.ts'], outfile: `${FOLDER}/worker.mjs`, tsconfig: 'tsconfig.json' },
  ...{ bundle: true, format: 'esm', platform: 'node', packages: 'external' },
});

const timings = engines.map((engine) => inWorker<Timing>(engine, 'steady', workloads));
for (const [i, workload] of workloads.entries())
  checkResults(
    workload,
    timings.map((list) => list[i]),
  );
const alone = inWorker<Timing>('one thread', 'steady', workloads);
for (const [i, { result }] of alone.entries())
  if (result !== timings[0][i].result) throw new Error(`'${workloads[i]}' gives another result on one thread`);
const cold = engines.map((engine) => workloads.map((workload) => inWorker<Duration>(engine, 'cold', [workload])[0]));

const column = (lists: readonly Timing[][], which: 'first' | 'steady', clock: keyof Duration): number[][] =>
  lists.map((list) => list.map((timing) => timing[which][clock]));
printTable(`Steady, on ${availableParallelism()} cores: ms by the clock`, engines, column(timings, 'steady', 'wall'));
printTable('Steady: ms of CPU time, over all threads', engines, column(timings, 'steady', 'cpu'));
printTable('Scaling: ms by the clock', ['all threads', 'one thread'], column([timings[0], alone], 'steady', 'wall'));
printTable('From the source to a first small result: ms by the clock', engines, column(timings, 'first', 'wall'));
printTable(
  'The same in a fresh process, which also opens the device',
  engines,
  cold.map((list) => list.map(({ wall }) => wall)),
);
