/**
 * Each lowering on Dawn against BigInt and native doubles: every combination of edge values, and a million seeded random
 * operands. Most operations are tried on vectors of two, so a row counts for as many operands as it has lanes.
 */
import assert from 'node:assert/strict';
import { Command, Option } from 'commander';
import { OPCODES } from '../src/ir/opcodes/table.js';
import { laneCount } from '../src/ir/types.js';
import { TRIALS } from '../test/lower/numbers/trials.js';
import { type Runner, tryLowering } from '../test/lower/numbers/try-lowering.js';
import { openDevice, runCompute } from '../test/support/dawn.js';
import { irToWgsl } from '../test/support/run-ir.js';
import { Score, useLavapipe } from './setup.js';

const OPERANDS = 1_000_000;
const SLICE = 100;

const families = Object.keys(TRIALS);
const flags = new Command('lowerings')
  .addOption(new Option('--family <families...>').choices(families).default(families))
  .option('--match <pattern>', 'only operations whose name matches this', '')
  .option('--slice', `only one operand in ${SLICE}`)
  .option('--native', 'lower only what WGSL lacks')
  .parse()
  .opts<{ family: string[]; match: string; slice?: boolean; native?: boolean }>();

useLavapipe();
const device = await openDevice();

const onDawn: Runner = async (module, buffers, groups) =>
  (await runCompute(device, irToWgsl(module, { lower: flags.native ? [] : 'all' }), buffers, groups))[1];

const count = flags.slice ? OPERANDS / SLICE : OPERANDS;
const score = new Score();
for (const family of flags.family) {
  const trials = TRIALS[family].filter(({ name }) => name.match(flags.match));
  for (const trial of trials) {
    const rows = Math.ceil(count / (OPCODES[trial.op].lanewise ? laneCount(trial.operands[0]) : 1));
    const check = async (): Promise<void> => assert.deepEqual(await tryLowering(trial, count, rows, onDawn, false), []);
    if ((await score.check(trial.name, check)) && !flags.slice) console.log(`ok ${trial.name}`);
  }
  console.log(`${family}: ${trials.length} operations tried`);
}
score.finish('lowerings');
