/**
 * The conformance sweep: piglit's shader tests on each backend, held to a list of known failures that may only shrink.
 * A skip counts as a failure. The run fails for a failure that is not listed, and for a listed test that passes.
 */
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { build } from 'esbuild';
import Tinypool from 'tinypool';
import { BACKENDS } from '../src/shader-test/backends.js';
import type { TestResult } from '../src/shader-test/run.js';
import type { Task } from './piglit-worker.js';
import { installed, SHARED, useLavapipe } from './setup.js';

const CORPUS = join(SHARED, 'corpus/piglit');
const KNOWN_FAILURES = 'judges/piglit-known-failures.tsv';
/** The sets whose every failure must be listed. The others are only counted. */
const HELD_SETS = ['core', 'integer', 'fp64', 'spirv'];
const OTHER_SETS = ['stages', 'driver-fails'];
/** SwiftShader takes seconds to compile a shader with doubles, so on WebGL those run only if asked for, and are only counted. */
const isTooSlow = (backend: string, set: string): boolean => backend === 'webgl' && set === 'fp64';
const isOnCpu = (backend: string): boolean => /^(interpreter|simd)/.test(backend);
/** `--slice` takes one test in so many. Compiling a shader takes long, and far longer if it has doubles. */
const sliceOf = (backend: string, set: string): number =>
  backend.startsWith('interpreter') ? 10 : set === 'fp64' ? 100 : backend === 'simd' ? 20 : 40;
const TIMEOUT_MS = 300_000;

type Configuration = Pick<Task, 'backend' | 'options'>;

const CONFIGURATIONS = new Map<string, Configuration>([
  ...[...BACKENDS.keys()].map((backend) => [backend, { backend, options: {} }] as const),
  ['interpreter-O0', { backend: 'interpreter', options: { optimize: false } }],
  ['interpreter-lowered', { backend: 'interpreter', options: { lower: 'all' } }],
  ['simd-O0', { backend: 'simd', options: { optimize: false } }],
]);

interface Test {
  path: string;
  set: string;
}

interface Flags {
  set: string[];
  backend: string[];
  match?: string;
  slice?: boolean;
  jobs: string;
  validate?: boolean;
  verbose?: boolean;
}

function readRows(file: string): string[][] {
  const lines = readFileSync(file, 'utf8').split(/\r?\n/).slice(1);
  return lines.filter(Boolean).map((line) => line.split('\t'));
}

function selectTests({ set: sets, match = '' }: Flags): Test[] {
  return readRows(join(CORPUS, 'MANIFEST.tsv'))
    .map(([path, , , set]) => ({ path, set }))
    .filter(({ path, set }) => sets.includes(set) && path.includes(match));
}

/** As `configuration path`. A row names its configurations with commas between them, or `*` for all. */
function readKnownFailures(): Set<string> {
  return new Set(
    readRows(KNOWN_FAILURES).flatMap(([path, where, cause]) => {
      if (!cause || !existsSync(join(CORPUS, path)))
        throw new Error(`the known failure ${path} lacks a cause or a file`);
      return (where === '*' ? [...CONFIGURATIONS.keys()] : where.split(',')).map((name) => `${name} ${path}`);
    }),
  );
}

/** Bundled, since a loader slows the compiler down; in processes, since a GPU driver may take its own down with it. */
async function startPool(jobs: number): Promise<Tinypool> {
  const filename = resolve(`node_modules/.cache/tepui/piglit-worker-${process.pid}.mjs`);
  const entryPoints = ['judges/piglit-worker.ts'];
  await build({ entryPoints, outfile: filename, bundle: true, format: 'esm', platform: 'node', packages: 'external' });
  process.on('exit', () => rmSync(filename));
  const env = process.env as Record<string, string>;
  return new Tinypool({ filename, env, runtime: 'child_process', minThreads: jobs, maxThreads: jobs, execArgv: [] });
}

async function sweep(pool: Tinypool, tests: Test[], settings: Omit<Task, 'file'>): Promise<Map<Test, TestResult>> {
  const results = new Map<Test, TestResult>();
  const queue = tests.values();
  const work = async (): Promise<void> => {
    for (const test of queue) {
      const task: Task = { file: join(CORPUS, test.path), ...settings };
      const crashed = (error: Error): TestResult => ({ status: 'fail', message: `the worker died: ${error.message}` });
      results.set(test, await pool.run(task, { signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(crashed));
    }
  };
  await Promise.all(Array.from({ length: pool.options.maxThreads }, work));
  return results;
}

function printRow([name, set, ...numbers]: (string | number)[]): void {
  console.log(`${name}`.padEnd(21) + `${set}`.padEnd(14) + numbers.map((cell) => `${cell}`.padStart(9)).join(''));
}

/** Gives what went otherwise than the list says. */
async function judge(pool: Tinypool, name: string, tests: Test[], known: Set<string>, flags: Flags): Promise<string[]> {
  const surprises: string[] = [];
  for (const set of flags.set) {
    const members = tests
      .filter((test) => test.set === set)
      .filter((_, i) => !flags.slice || i % sliceOf(name, set) === 0);
    if (members.length === 0 || (set === 'spirv' && !isOnCpu(name))) continue;
    if (isTooSlow(name, set) && flags.set === HELD_SETS) continue;
    const start = performance.now();
    const results = await sweep(pool, members, {
      ...(CONFIGURATIONS.get(name) as Configuration),
      validate: flags.validate,
    });
    const counts = { pass: 0, fail: 0, skip: 0 };
    for (const test of members) {
      const { status, message } = results.get(test) as TestResult;
      const listed = known.has(`${name} ${test.path}`);
      const details = message.replaceAll(`${CORPUS}/`, '').replace(/^/gm, '    ');
      counts[status]++;
      if (status === 'pass' && listed) surprises.push(`${name}: ${test.path} passes: take it off the known failures`);
      if (status === 'pass') continue;
      if (!listed && HELD_SETS.includes(set) && !isTooSlow(name, set))
        surprises.push(`${name}: ${test.path}\n${details}`);
      else if (flags.verbose) console.log(`${name}: ${test.path} (expected)\n${details}`);
    }
    const rate = `${(Math.floor((10000 * counts.pass) / members.length) / 100).toFixed(2)}%`;
    printRow([name, set, counts.pass, counts.fail, counts.skip, rate, ((performance.now() - start) / 1000).toFixed(0)]);
  }
  return surprises;
}

async function main(flags: Flags, command: Command): Promise<void> {
  if (!existsSync(CORPUS)) command.error(`the piglit corpus is not at ${CORPUS}`);
  const tests = selectTests(flags);
  if (tests.length === 0) command.error('no test is selected');
  const known = readKnownFailures();
  if (flags.backend.includes('webgpu')) useLavapipe();
  process.env.PATH = join(installed('bin/spirv-as'), '..') + delimiter + process.env.PATH;
  const pool = await startPool(Math.max(1, Number(flags.jobs) || 1));
  const surprises: string[] = [];
  printRow(['backend', 'set', 'passed', 'failed', 'skipped', 'rate', 'seconds']);
  for (const name of flags.backend) surprises.push(...(await judge(pool, name, tests, known, flags)));
  await pool.destroy();
  if (surprises.length === 0) return;
  console.log(`\n${surprises.join('\n')}\n\n${surprises.length} results differ from the list of known failures`);
  process.exitCode = 1;
}

const names = [...CONFIGURATIONS.keys()].sort();

await new Command('conformance')
  .addOption(new Option('--set <sets...>').choices([...HELD_SETS, ...OTHER_SETS]).default(HELD_SETS))
  .addOption(new Option('--backend <backends...>').choices(names).default(names))
  .option('--match <text>', 'only tests whose path contains this')
  .option('--slice', 'only a part of each set, always the same one')
  .option('--jobs <count>', 'processes', `${availableParallelism()}`)
  .option('--validate', 'check the IR after every pass')
  .option('--verbose', 'show the failures that are expected too')
  .action(main)
  .parseAsync();
