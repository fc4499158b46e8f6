/**
 * Runs compute shaders of the corpus in the checking mode. As it stands, each must have no race but those listed as
 * real. Then each of its barriers is taken out in turn, and a new race must be reported unless that one is listed as
 * spare. A listed race that is not found fails too, as does a spare barrier that turns out to be needed.
 */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadShader, ShaderError } from './packed.js';
import { JOBS, type Job } from './races/jobs.js';
import { Score, SHARED } from './setup.js';

const WORDS = 2 ** 16;

/** Matches a barrier that waits. Fences are left in. */
const BARRIER = /\b(barrier|(workgroup|storage)Barrier)\(\)/;

/** Returns the races by their two lines, with the message of each. */
async function racesIn(text: string, job: Job): Promise<Map<string, string>> {
  const { path, groups, zeros, floats = [], uniforms, textures, specialization } = job;
  const buffers = Object.fromEntries([
    ...zeros.map((binding) => [binding, new Uint32Array(WORDS)]),
    ...floats.map((binding) => [binding, Float32Array.from({ length: WORDS }, (_, i) => 0.5 + ((i * 37) % 101) / 101)]),
  ]);
  const shader = loadShader(text, { stage: 'compute', fileName: path, check: true, specialization });
  try {
    await shader.dispatch(groups, { buffers, uniforms, textures: structuredClone(textures) });
    return new Map();
  } catch (error) {
    if (!(error instanceof ShaderError)) throw error;
    const races = error.diagnostics.filter(({ message }) => message.startsWith('a data race'));
    return new Map(races.map(({ line, notes, message }) => [`${notes?.[0].line ?? line} ${line}`, message]));
  }
}

const [filter] = process.argv.slice(2);
const chosen = JOBS.filter(({ path }, i) => (filter === '--slice' ? i % 8 === 3 : path.includes(filter ?? '')));
const score = new Score();
const totals = { clean: 0, needed: 0, spare: 0 };
for (const job of chosen) {
  const { path, real = {}, spare = {} } = job;
  await score.check(path, async () => {
    const lines = readFileSync(join(SHARED, 'corpus', path), 'utf8').split('\n');
    const found = await racesIn(lines.join('\n'), job);
    const unlisted = [...found].filter(([pair]) => !(pair in real));
    assert.deepEqual([...found.keys()].sort(), Object.keys(real).sort(), `as it stands:\n${unlisted.join('\n')}`);
    const barriers = [...lines.keys()].filter((i) => BARRIER.test(lines[i].replace(/\/\/.*/, '')));
    const missed: string[] = [];
    for (const i of barriers) {
      const races = await racesIn(lines.with(i, lines[i].replace(BARRIER, '')).join('\n'), job);
      if ([...races.keys()].every((pair) => found.has(pair))) missed.push(`${i + 1}`);
    }
    assert.deepEqual(
      missed,
      Object.keys(spare),
      `no race without the barriers on lines ${missed} of ${barriers.map((i) => i + 1)}`,
    );
    totals.clean += Number(found.size === 0 && missed.length < barriers.length);
    totals.needed += barriers.length - missed.length;
    totals.spare += missed.length;
  });
}
console.log(
  `${totals.clean} of ${chosen.length} shaders have a race only without a barrier; ${totals.needed} of ${totals.needed + totals.spare} removals give one`,
);
score.finish('races');
