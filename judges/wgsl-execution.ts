/**
 * Runs the compute dispatches of the WebGPU conformance suite: on both CPU engines, on Dawn after optimizing and
 * minifying, and on lavapipe through SPIR-V. A dispatch that goes wrong must be in `known-failures.tsv` with its cause.
 *
 *     npx tsx judges/wgsl-execution.ts --on interpreter,simd --only builtins
 *     npx tsx judges/wgsl-execution.ts --on source --only language:12,language:40
 */
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { FILES, faultIn, isCheckable, type Recorded, readDispatches } from './wgsl-execution/dispatches.js';
import { closeDrivers, WAYS } from './wgsl-execution/ways.js';

const { values: flags } = parseArgs({
  options: {
    on: { type: 'string', default: 'interpreter,simd,dawn,lavapipe' },
    /** Names of files, ids of dispatches, or parts of the names of tests. */
    only: { type: 'string' },
    slice: { type: 'boolean' },
  },
});

/** A slice takes one dispatch in this many, and each way takes different ones. */
const SLICE = 59;

const known = new Set(
  readFileSync('judges/wgsl-execution/known-failures.tsv', 'utf8')
    .split('\n')
    .map((row) => row.split('\t', 2).join(' ')),
);

function isChosen({ id, test }: Recorded): boolean {
  const matches = (word: string): boolean =>
    FILES.includes(word) ? id.startsWith(word) : id === word || test.includes(word);
  return flags.only?.split(',').some(matches) ?? true;
}

const all = FILES.flatMap(readDispatches).filter(isChosen);

for (const [turn, name] of flags.on.split(',').entries()) {
  if (!WAYS[name]) throw new Error(`there is no way '${name}': use ${Object.keys(WAYS).join(', ')}`);
  const dispatches = all.filter((_, i) => !flags.slice || i % SLICE === turn);
  const right: Recorded[] = [];
  for (const recorded of dispatches) {
    const fault = await WAYS[name](recorded).then((results) => faultIn(recorded, results), String);
    if (fault === undefined) right.push(recorded);
    if ((fault !== undefined) === known.has(`${name} ${recorded.id}`)) continue;
    console.log(
      `FAIL ${name} ${recorded.id} ${recorded.test}: ${fault?.slice(0, 300) ?? 'it is right, but listed as a failure'}`,
    );
    process.exitCode = 1;
  }
  const [checked, checkable] = [right, dispatches].map((list) => list.filter(isCheckable).length);
  const others = `${right.length - checked} of the ${dispatches.length - checkable} others run`;
  console.log(`${name}: ${checked} of ${checkable} checkable dispatches are right, and ${others}`);
  if (checked === 0) process.exitCode = 1;
}
closeDrivers();
process.exit();
