/**
 * Each lowering against BigInt and native doubles, on edge values and seeded random operands. The bulk runs on the SIMD
 * engine. A real driver sees the same code as WGSL, and the interpreter checks that it stays in every domain.
 * The kernels are IR, so this judge looks inside and uses src/.
 */
import assert from 'node:assert/strict';
import { Command, Option } from 'commander';
import { SIMD } from '../src/cpu/simd/engine.js';
import { legalize } from '../src/driver/legalize.js';
import { createContext } from '../src/driver/options.js';
import type { Module } from '../src/ir/module.js';
import { Op } from '../src/ir/op.js';
import { EVERY_LOWERING, interpreted } from '../test/lower/numbers/interpreted.js';
import type { Runner } from '../test/lower/numbers/kernel.js';
import { TRIALS } from '../test/lower/numbers/trials.js';
import { tryLowering } from '../test/lower/numbers/try-lowering.js';
import { BOUNDS, worstError } from '../test/lower/software/precision.js';
import { openDevice } from '../test/support/dawn.js';
import { irToWgsl } from '../test/support/run-ir.js';
import { Score, useLavapipe } from './setup.js';
import { runCompute } from './wgsl/validate.js';
import { Wgpu } from './wgsl/wgpu.js';

/** `--slice` takes one operation in so many, and no more operands than Dawn gets. */
const SLICE = 23;
/** Families that only the CPU needs lowered. */
const IN_SOFTWARE = ['pairs', 'transcendentals'];

const onSimd: Runner = (module, buffers, groups) => {
  const context = createContext({ lower: 'all' }, SIMD.target);
  legalize([module], context);
  const executable = SIMD.create({ threads: 1 }, context).load(module);
  executable.bind(({ decorations }) => new DataView(buffers[decorations.binding as number].buffer));
  executable.dispatch([groups, 1, 1]);
  return buffers[1];
};

const wgslOf = (module: Module): string => irToWgsl(module, { lower: flags.native ? [] : 'all' });

let device: GPUDevice | undefined;

const onDawn: Runner = async (module, buffers, groups) => {
  useLavapipe();
  device ??= await openDevice();
  return (await runCompute(device, wgslOf(module), buffers, groups))[1];
};

const wgpu = new Wgpu();

const onWgpu: Runner = async (module, buffers, groups) => (await wgpu.runCompute(wgslOf(module), buffers, groups))[1];

const ENGINES = {
  simd: { run: onSimd, edges: 1e6, randoms: 1e6, hasNans: true },
  dawn: { run: onDawn, edges: 1e4, randoms: 1e4, hasNans: false },
  wgpu: { run: onWgpu, edges: 1e4, randoms: 1e4, hasNans: false },
  interpreter: { run: interpreted(EVERY_LOWERING), edges: 512, randoms: 64, hasNans: true },
};
type Engine = (typeof ENGINES)[keyof typeof ENGINES];

const choice = (flag: string, among: string[]): Option => new Option(flag).choices(among).default(among);
const flags = new Command('lowerings')
  .addOption(choice('--engine <engines...>', Object.keys(ENGINES)))
  .addOption(choice('--family <families...>', [...Object.keys(TRIALS), 'transcendentals']))
  .option('--match <pattern>', 'only operations whose name matches this', '')
  .option('--slice', `only one operation in ${SLICE}, on fewer operands`)
  .option('--native', 'on Dawn and wgpu, lower only what WGSL lacks')
  .parse()
  .opts<{ engine: (keyof typeof ENGINES)[]; family: string[]; match: string; slice?: boolean; native?: boolean }>();

/** By name. */
function checksOf(family: string, { run, ...sample }: Engine): [string, () => Promise<void>][] {
  if ((run === onDawn || run === onWgpu) && IN_SOFTWARE.includes(family)) return [];
  if (family in TRIALS)
    return TRIALS[family].map((trial) => [
      trial.name,
      async () => assert.deepEqual(await tryLowering(trial, sample, run), []),
    ]);
  return BOUNDS.map((bound) => [
    Op[bound.op],
    async () => {
      const { share, at } = await worstError(bound, sample.randoms, run);
      assert(share <= 1, `its error at ${at} is ${share} times the bound`);
    },
  ]);
}

const score = new Score();
for (const name of flags.engine) {
  const engine = { ...ENGINES[name] };
  if (flags.slice)
    for (const count of ['edges', 'randoms'] as const) engine[count] = Math.min(engine[count], ENGINES.dawn[count]);
  for (const family of flags.family) {
    const checks = checksOf(family, engine).filter(
      ([what], i) => what.match(flags.match) && (!flags.slice || i % SLICE === 0),
    );
    for (const [what, check] of checks) await score.check(`${what} on ${name}`, check);
    if (!flags.slice && checks.length > 0) console.log(`${name}, ${family}: ${checks.length} operations tried`);
  }
}
wgpu.close();
score.finish('lowerings');
