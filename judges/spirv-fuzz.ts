/**
 * Mutates SPIR-V modules and compiles each for every target. That must end, soon and in little memory, in a diagnostic
 * with a word offset, or in code that `spirv-val`, Dawn or Chromium accepts. Faults are listed by kind.
 * This judge looks inside, so it uses src/: it validates the IR that the reader makes of each mutant.
 *
 *   spirv-fuzz.ts [SEEDS] [--slice] [--from SEED] [--count N] [--targets spirv,wgsl] [--save FOLDER]
 *
 * `--save` writes the first mutant of each kind of fault.
 */
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createContext, Script } from 'node:vm';
import { CompileError, type CompileOptions, compile } from '../src/index.js';
import { getOrInsert } from '../src/ir/collections.js';
import { validate } from '../src/ir/validate.js';
import { RemoteGl } from '../src/shader-test/webgl/remote-gl.js';
import { mutate } from '../test/front/spirv/mutate.js';
import { originals, ownShaders } from '../test/front/spirv/originals.js';
import { glslang } from './vulkan/glslang.js';
import { validateSpirv } from './vulkan/spirv-val.js';
import { BEYOND_THE_DEVICE, wgslErrors } from './wgsl/validate.js';

const MUTANTS = { full: 60_000, slice: 600 };
/** The time is not held against CI's slice, whose verdict must not depend on the machine. */
const MOST = { cpuSeconds: 2, bytes: 2 ** 30 };
/** On the clock, so it allows for a busy machine. */
const HANG_MS = 60_000;
const BATCH = 500;
const VULKANS = ['1.1', '1.3', '1.0', '1.2'] as const;
const TARGETS = ['spirv', 'wgsl', 'glsl-es'] as const;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    slice: { type: 'boolean' },
    from: { type: 'string', default: '0' },
    count: { type: 'string' },
    targets: { type: 'string', default: TARGETS.join() },
    save: { type: 'string' },
  },
});

/** The newer features need a newer version. */
const vulkanFor = (file: string, turn: number): string => (/shaders|programs/.test(file) ? VULKANS[turn % 2] : '1.3');

/** glslang keeps variables, calls and `gl_PerVertex`, none of which are in what tepui writes. */
const modules = [
  ...originals(),
  ...ownShaders().map(({ file }, i) => [`${file} by glslang`, glslang(file, vulkanFor(file, i))] as const),
];
const mutant = (seed: number): Uint32Array => mutate(modules[seed % modules.length][1], seed);
/** They change from round to round, so that each module meets each. */
const optionsOf = (seed: number): CompileOptions<never> & { vulkan: string } => {
  const round = Math.floor(seed / modules.length);
  return { optimize: round % 3 !== 2, vulkan: VULKANS[round % VULKANS.length], debug: round % 5 === 0 };
};

const faults = new Map<string, { report: string; seeds: number[] }>();
const counts = { mutants: 0, read: 0, beyond: 0, spirv: 0, wgsl: 0, 'glsl-es': 0 };

function noteFault(seed: number, target: string, message: string): void {
  const kind = `${target}: ${message
    .split('\n')[0]
    .replace(/'.*?'|%?\w*\d\w*/g, '_')
    .slice(0, 100)}`;
  const report = `FAIL ${seed} (${modules[seed % modules.length][0]}) to ${target}: ${message}`;
  if (!faults.has(kind) && flags.save) writeFileSync(join(flags.save, `${seed}.spv`), mutant(seed));
  faults.get(kind)?.seeds.push(seed) ?? faults.set(kind, { report, seeds: [seed] });
}

const sandbox = createContext({});
const runJob = new Script('job()');

/** Only a script can be stopped in the middle of a loop. */
function withinLimits<T>(job: () => T): T {
  const [start, peak] = [process.cpuUsage(), process.resourceUsage().maxRSS];
  const refuseExcess = (): void => {
    const seconds = process.cpuUsage(start).user / 1e6;
    const bytes = 1024 * process.resourceUsage().maxRSS;
    if (!flags.slice && seconds > MOST.cpuSeconds) throw new Error(`it took ${seconds.toFixed(1)} s`);
    if (bytes > Math.max(MOST.bytes, 1024 * peak)) throw new Error(`it took ${bytes} bytes`);
  };
  try {
    return runJob.runInContext(Object.assign(sandbox, { job }), { timeout: HANG_MS });
  } finally {
    refuseExcess();
  }
}

/** Each output is judged once, however many mutants give it. */
const judged = new Set<string>();
const isNew = (text: string): boolean => judged.size < judged.add(text).size;
let gl: RemoteGl | undefined;

async function checkText(target: 'wgsl' | 'glsl-es', code: string, stage: string): Promise<void> {
  if (target === 'wgsl') {
    const [complaint] = await wgslErrors(code);
    if (complaint && !BEYOND_THE_DEVICE.test(complaint)) throw new Error(complaint);
    if (complaint) counts.beyond++;
  } else {
    gl ??= await RemoteGl.open();
    gl.reset();
    await gl.link({ [stage]: code }).catch((error: Error) => {
      if (!BEYOND_THE_DEVICE.test(error.message)) throw error;
      counts.beyond++;
    });
  }
}

/** Gives its SPIR-V, which is validated with that of others. */
async function judge(seed: number): Promise<Uint32Array | undefined> {
  const words = mutant(seed);
  let [isRead, spirv]: [boolean, Uint32Array?] = [false];
  const afterPass: CompileOptions['afterPass'] = (name, module) => {
    if (name === 'front-end' && !isRead) validate(module);
    isRead = true;
  };
  for (const target of TARGETS.filter((name) => flags.targets.includes(name))) {
    try {
      const { code, reflection } = withinLimits(() => compile(words, { ...optionsOf(seed), target, afterPass }));
      if (!isNew(createHash('sha1').update(code).digest('base64'))) continue;
      counts[target]++;
      if (typeof code !== 'string') spirv = code;
      else await checkText(target as 'wgsl' | 'glsl-es', code, reflection.stage);
    } catch (error) {
      if (!(error instanceof CompileError)) noteFault(seed, target, describe(error as Error));
      else if (error.diagnostics.some((one) => !one.wordOffset && !one.message.includes('magic number')))
        noteFault(seed, target, `no word offset: ${error.message}`);
    }
    if (!isRead) break;
  }
  counts.mutants++;
  counts.read += Number(isRead);
  return spirv;
}

/** Some features raise the output to SPIR-V 1.4, which Vulkan 1.1 takes through an extension. */
function environmentOf(seed: number, [, version]: Uint32Array): string {
  const { vulkan } = optionsOf(seed);
  return vulkan === '1.1' && version === 0x10400 ? '1.1spv1.4' : vulkan;
}

function describe({ name, message, stack = '' }: Error): string {
  return name === 'Error' ? message : stack.split('\n').slice(0, 4).join('\n');
}

const count = Number(flags.count ?? (flags.slice ? MUTANTS.slice : MUTANTS.full));
const seeds =
  positionals.length > 0 ? positionals.map(Number) : Array.from({ length: count }, (_, i) => Number(flags.from) + i);
while (seeds.length > 0) {
  const written = new Map<string, Map<string, Uint32Array>>();
  for (const seed of seeds.splice(0, BATCH)) {
    const code = await judge(seed);
    if (code) getOrInsert(written, environmentOf(seed, code), () => new Map()).set(`${seed}`, code);
  }
  for (const [vulkan, batch] of written)
    for (const [seed, complaint] of validateSpirv(batch, vulkan)) noteFault(Number(seed), 'spirv', complaint);
}
await gl?.close();

for (const { report, seeds: all } of faults.values()) console.log(`${report}\n  ${all.length} of its kind`);
const outputs = TARGETS.map((target) => `${counts[target]} ${target}`).join(', ');
console.log(
  `spirv-fuzz: ${counts.mutants} mutants, ${counts.read} read; distinct outputs: ${outputs} (${counts.beyond} beyond the device); ${faults.size} kinds of fault`,
);
if (faults.size > 0 || counts.read === 0) process.exitCode = 1;
