/**
 * Random GLSL programs must give the same words in every engine and on every driver. A failure is shrunk and printed.
 *
 *     npx tsx judges/random-programs.ts --on optimized,lowered --count 2000
 *     npx tsx judges/random-programs.ts --show 17
 */
import { parseArgs } from 'node:util';
import { fault, IN_PROCESS, optionsFor, reference, shrunk } from '../test/support/random-programs/compare.js';
import { computeShader, generate } from '../test/support/random-programs/generate.js';
import { indented } from '../test/support/random-programs/tree.js';
import { closeDrivers, DRIVERS } from './random-programs/drivers.js';
import { Score } from './setup.js';

const RUNNERS = { ...IN_PROCESS, ...DRIVERS };
/** How many programs run in process, and how many of those on drivers too. */
const COUNTS = { slice: [150, 12], full: [100_000, 5000] };

const { values: flags } = parseArgs({
  options: {
    /** Names of runners, or `process` or `drivers`. */
    on: { type: 'string', default: 'all' },
    from: { type: 'string', default: '0' },
    count: { type: 'string' },
    seconds: { type: 'string', default: 'Infinity' },
    /** How many of the failures to shrink. */
    shrink: { type: 'string', default: '3' },
    show: { type: 'string' },
    slice: { type: 'boolean' },
  },
});

async function campaign(): Promise<void> {
  const groups: Record<string, object> = { all: RUNNERS, process: IN_PROCESS, drivers: DRIVERS };
  const names = flags.on.split(',').flatMap((name) => (groups[name] ? Object.keys(groups[name]) : [name]));
  const [inProcess, onDrivers] = COUNTS[flags.slice ? 'slice' : 'full'].map((count) => Number(flags.count ?? count));
  const runs = new Map(names.map((name) => [name, 0]));
  let toShrink = Number(flags.shrink);
  const score = new Score();
  for (let i = 0; i < inProcess && process.uptime() < Number(flags.seconds); i++) {
    const chosen = names.filter((name) => i < onDrivers || name in IN_PROCESS);
    if (chosen.length === 0) break;
    const seed = Number(flags.from) + i;
    await score.check(`seed ${seed}`, async () => {
      const [program, options] = [generate(seed), optionsFor(seed)];
      const expected = await reference(program);
      for (const name of chosen) {
        const found = await fault(RUNNERS[name], program, options, expected);
        if (found !== undefined) runs.set(name, (runs.get(name) ?? 0) + 1);
        if (found)
          throw new Error(`${name}: ${toShrink-- > 0 ? await shrunk(RUNNERS[name], program, options) : found}`);
      }
    });
  }
  await closeDrivers();
  console.log([...runs].map(([name, count]) => `${count} ${name}`).join(', '));
  score.finish('random-programs');
}

if (flags.show === undefined) await campaign();
else console.log(indented(computeShader(generate(Number(flags.show)))));
