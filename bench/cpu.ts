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
/** The share of a picture's channels that may be further apart than that. */
const STRAY = 0.01;

if (!existsSync(SWIFTSHADER)) throw new Error(`${SWIFTSHADER} is missing: install Chromium, or set SWIFTSHADER_ICD`);
useLavapipe();
const DRIVERS = { simd: '', SwiftShader: SWIFTSHADER, lavapipe: process.env.VK_ICD_FILENAMES };
const engines = Object.keys(DRIVERS) as (keyof typeof DRIVERS)[];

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

/** Buffers must be equal. Where sines are hashed, SwiftShader is excused if it also differs from lavapipe. */
function checkResults(workload: string, timings: readonly Timing[]): void {
  const [own, swiftShader, lavapipe] = timings.map(({ result }) => Buffer.from(result, 'base64'));
  const work = WORKLOADS[workload](1 / 16);
  const [tolerance, stray] = 'compute' in work ? [0, 0] : [TOLERANCE, STRAY];
  if (new Set(own).size < 16) throw new Error(`the result of '${workload}' shows too little to be compared`);
  const apart = (a: Buffer, b: Buffer): number =>
    a.filter((byte, at) => !(Math.abs(byte - b[at]) <= tolerance)).length / a.length;
  for (const [name, peer] of Object.entries({ SwiftShader: swiftShader, lavapipe })) {
    const share = apart(own, peer);
    if (share <= stray) continue;
    const isExcused = 'hashesSines' in work && apart(peer, lavapipe) > stray;
    const note = isExcused ? ', as that of lavapipe does' : '';
    console.log(`${workload}: ${(100 * share).toFixed(2)}% of the result differs from that of ${name}${note}`);
    if (!isExcused) process.exitCode = 1;
  }
}

/** `times` are by engine, then by workload. A ratio above 1 means that `simd` is faster. */
function printTable(title: string, workloads: readonly string[], times: readonly (readonly number[])[]): void {
  const print = (name: string, cells: readonly string[]): void =>
    console.log(`  ${name.padEnd(24)}${cells.map((cell) => cell.padStart(13)).join('')}`);
  const ratios = times.slice(1).map((peer) => peer.map((time, i) => time / times[0][i]));
  const mean = (list: readonly number[]): number => list.reduce((product, x) => product * x) ** (1 / list.length);
  console.log(`\n${title}`);
  print('', [...engines, 'ratios', '']);
  for (const [i, workload] of workloads.entries())
    print(workload, [...times.map((list) => list[i].toFixed(1)), ...ratios.map((list) => `${list[i].toFixed(2)}x`)]);
  print('geometric mean', [
    ...times.map((list) => mean(list).toFixed(1)),
    ...ratios.map((list) => `${mean(list).toFixed(2)}x`),
  ]);
}

const wanted = process.argv.slice(2);
const workloads = Object.keys(WORKLOADS).filter(
  (name) => wanted.length === 0 || wanted.some((part) => name.includes(part)),
);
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
const cold = engines.map((engine) => workloads.map((workload) => inWorker<Duration>(engine, 'cold', [workload])[0]));
const TABLES: [title: string, durations: Duration[][]][] = [
  [`Shaders on ${availableParallelism()} cores, steady`, timings.map((list) => list.map(({ steady }) => steady))],
  ['From GLSL to a first small result', timings.map((list) => list.map(({ first }) => first))],
  ['The same in a fresh process, which also opens the device', cold],
];
for (const [title, durations] of TABLES) {
  const column = (clock: keyof Duration): number[][] =>
    durations.map((list) => list.map((duration) => duration[clock]));
  printTable(`${title}: ms by the clock`, workloads, column('wall'));
  printTable(`${title}: ms of CPU time, over all threads`, workloads, column('cpu'));
}
