/**
 * The conformance sweep: piglit's shader tests through the packed `tepui test` on each backend, held to a list of known
 * failures that may only shrink. A skip counts as a failure. The run fails for a failure that is not listed, and for a
 * listed test that passes.
 */
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { build } from 'esbuild';
import type { TestResult } from '../src/shader-test/run.js';
import { installed, SHARED, useLavapipe } from './setup.js';
import { runShaderTests } from './shader-tests.js';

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

/** The flags of `tepui test` for each. */
const CONFIGURATIONS = new Map<string, string[]>([
  ...['interpreter', 'simd', 'webgl', 'webgpu'].map((name): [string, string[]] => [name, ['--backend', name]]),
  ['interpreter-O0', ['--backend', 'interpreter', '-O0']],
  ['interpreter-lowered', ['--backend', 'interpreter', '--lower', 'all']],
  ['simd-O0', ['--backend', 'simd', '-O0']],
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

/** Bundled, since a loader slows the compiler down. */
async function validatingRunner(): Promise<string> {
  const outfile = resolve(`node_modules/.cache/tepui/piglit-validating-${process.pid}.mjs`);
  const entryPoints = ['judges/piglit-validating.ts'];
  await build({ entryPoints, outfile, bundle: true, format: 'esm', platform: 'node', packages: 'external' });
  process.on('exit', () => rmSync(outfile));
  return outfile;
}

/** The tests are dealt out in turn, since neighbours take about as long as each other. */
async function sweep(name: string, tests: Test[], jobs: number, runner?: string[]): Promise<Map<Test, TestResult>> {
  const work = async (_: unknown, job: number): Promise<[Test, TestResult][]> => {
    const share = tests.filter((_, i) => i % jobs === job);
    const files = share.map(({ path }) => join(CORPUS, path));
    const results = await runShaderTests(files, CONFIGURATIONS.get(name) as string[], runner);
    return share.map((test, i) => [test, results[i]]);
  };
  return new Map((await Promise.all(Array.from({ length: jobs }, work))).flat());
}

function printRow([name, set, ...numbers]: (string | number)[]): void {
  console.log(`${name}`.padEnd(21) + `${set}`.padEnd(14) + numbers.map((cell) => `${cell}`.padStart(9)).join(''));
}

/** Gives what went otherwise than the list says. */
async function judge(
  name: string,
  tests: Test[],
  known: Set<string>,
  flags: Flags,
  runner?: string[],
): Promise<string[]> {
  const surprises: string[] = [];
  for (const set of flags.set) {
    const members = tests
      .filter((test) => test.set === set)
      .filter((_, i) => !flags.slice || i % sliceOf(name, set) === 0);
    if (members.length === 0 || (set === 'spirv' && !isOnCpu(name))) continue;
    if (isTooSlow(name, set) && flags.set === HELD_SETS) continue;
    const start = performance.now();
    const results = await sweep(name, members, Math.max(1, Number(flags.jobs) || 1), runner);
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
  const runner = flags.validate ? [await validatingRunner()] : undefined;
  const surprises: string[] = [];
  printRow(['backend', 'set', 'passed', 'failed', 'skipped', 'rate', 'seconds']);
  for (const name of flags.backend) surprises.push(...(await judge(name, tests, known, flags, runner)));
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
  .option('--validate', 'run src/ instead, and check the IR after every pass')
  .option('--verbose', 'show the failures that are expected too')
  .action(main)
  .parseAsync();
