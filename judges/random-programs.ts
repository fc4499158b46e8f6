/**
 * Random GLSL programs must give the same words in every engine and on every driver. A failure is shrunk and printed.
 * One program in five is of those with many side effects, and all are if `--from` is 1,000,000 or more.
 * The runs take place in a child process, so that one which crashes or hangs is reported and the rest go on.
 *
 *     npx tsx judges/random-programs.ts --on optimized,lowered --from 5000 --count 2000
 *     npx tsx judges/random-programs.ts --on process --rotate
 *     npx tsx judges/random-programs.ts --on detours --from 1000000 --count 500
 *     npx tsx judges/random-programs.ts --show 17
 */
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { randomNumbers } from '../test/support/random-program.js';
import {
  fault,
  IN_PROCESS,
  optionsFor,
  type Runner,
  reference,
  shrunk,
} from '../test/support/random-programs/compare.js';
import { computeShader, FIRST_WITH_EFFECTS, generate } from '../test/support/random-programs/generate.js';
import { indented } from '../test/support/random-programs/tree.js';
import { compile, loadShader } from './packed.js';
import { DETOURS } from './random-programs/detours.js';
import { closeDrivers, DRIVERS } from './random-programs/drivers.js';

/** A program whose options ask for the validator runs on src/ first, since validating looks inside. */
function onPacked(runners: Record<string, Runner>): Record<string, Runner> {
  const wrap =
    (runner: Runner): Runner =>
    async (program, { afterPass, ...options }) => {
      if (afterPass) await runner(program, { ...options, afterPass });
      return runner(program, options, { compile, loadShader });
    };
  return Object.fromEntries(Object.entries(runners).map(([name, runner]) => [name, wrap(runner)]));
}

const RUNNERS = { ...onPacked({ ...IN_PROCESS, ...DETOURS }), ...DRIVERS };
const GROUPS: Record<string, object> = { all: RUNNERS, process: IN_PROCESS, drivers: DRIVERS, detours: DETOURS };
/** How many programs run in process, and how many of those on drivers too. */
const COUNTS = { slice: [60, 8], full: [100_000, 5000] };
/** Validating after each pass takes five times as long as the rest of a run, so it is done for one program in so many. */
const VALIDATE_EVERY = 32;
const HANG_SECONDS = 300;

const { values: flags } = parseArgs({
  options: {
    /** Names of runners or of groups. */
    on: { type: 'string' },
    from: { type: 'string', default: '0' },
    count: { type: 'string' },
    /** Each program takes only one of the runners. */
    rotate: { type: 'boolean' },
    /** How many of the failures to shrink. */
    shrink: { type: 'string', default: '3' },
    show: { type: 'string' },
    slice: { type: 'boolean' },
    /** For the child: the index of its first run. */
    resume: { type: 'string' },
  },
});

function plan(): { seed: number; name: string }[] {
  const names = (flags.on ?? (flags.slice ? 'process,drivers' : 'all'))
    .split(',')
    .flatMap((name) => (GROUPS[name] ? Object.keys(GROUPS[name]) : [name]));
  const unknown = names.find((name) => !(name in RUNNERS));
  if (unknown)
    throw new Error(`there is no runner '${unknown}': use ${Object.keys({ ...GROUPS, ...RUNNERS }).join(', ')}`);
  const [inProcess, onDrivers] = COUNTS[flags.slice ? 'slice' : 'full'].map((count) => Number(flags.count ?? count));
  return Array.from({ length: inProcess }, (_, i) => {
    const number = Number(flags.from) + i;
    const seed = i % 5 === 4 && number < FIRST_WITH_EFFECTS ? number + FIRST_WITH_EFFECTS : number;
    const open = names.filter((name) => i < onDrivers || name in IN_PROCESS);
    // The options go by the seed's remainders. If the runner did too, it would never meet some of them.
    const chosen = flags.rotate ? [open[randomNumbers(~seed)(open.length)]] : open;
    return chosen.map((name) => ({ seed, name }));
  }).flat();
}

/** Tells the parent how each run ends. It waits until that is sent, or a crash would be laid to an earlier run. */
async function work(): Promise<void> {
  let toShrink = Number(flags.shrink);
  let program = generate(-1);
  let expected: Promise<Uint32Array> | undefined;
  for (const { seed, name } of plan().slice(Number(flags.resume))) {
    if (program.seed !== seed) [program, expected] = [generate(seed), undefined];
    expected ??= reference(program);
    const options = optionsFor(seed, VALIDATE_EVERY);
    const found = await expected.then((words) => fault(RUNNERS[name], program, options, words), String);
    if (found) console.log(`FAIL seed ${seed}, ${name}: ${found.slice(0, 500)}`);
    if (found && toShrink-- > 0) console.log(await shrunk(RUNNERS[name], program, options));
    await new Promise((sent) => process.send?.(found ? 'failed' : found === '' ? 'passed' : 'not taken', sent));
  }
  await closeDrivers();
  process.exit();
}

async function supervise(): Promise<void> {
  const runs = plan();
  const counts = new Map<string, Record<string, number>>();
  let done = 0;
  const note = (outcome: string): void => {
    const { name } = runs[done++];
    const count = counts.get(name) ?? {};
    counts.set(name, { ...count, [outcome]: (count[outcome] ?? 0) + 1 });
  };
  while (done < runs.length) {
    const child = fork(process.argv[1], [...process.argv.slice(2), `--resume=${done}`]);
    const watchdog = setTimeout(() => child.kill('SIGKILL'), HANG_SECONDS * 1000);
    child.on('message', (outcome: string) => {
      note(outcome);
      watchdog.refresh();
    });
    const [, signal] = await once(child, 'close');
    clearTimeout(watchdog);
    if (done === runs.length) break;
    if (!signal) throw new Error('the runs cannot go on');
    // With the source as it was written, tepui has no part in the crash.
    const { seed, name } = runs[done];
    console.log(`${name === 'source' ? 'Mesa fails on' : 'FAIL'} seed ${seed}, ${name}: it ends in ${signal}`);
    note(name === 'source' ? 'crashed Mesa' : 'failed');
  }
  for (const [name, count] of counts)
    console.log(
      `${name}: ${Object.entries(count)
        .map(([outcome, times]) => `${times} ${outcome}`)
        .join(', ')}`,
    );
  if (counts.size === 0 || [...counts.values()].some(({ passed, failed }) => failed || !passed)) process.exitCode = 1;
}

if (flags.show !== undefined) console.log(indented(computeShader(generate(Number(flags.show)))));
else await (flags.resume === undefined ? supervise() : work());
