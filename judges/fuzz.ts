/**
 * Mutants of our own GLSL, WGSL, IR text and test scripts must each end in a diagnostic, or in output that Dawn, Mesa or
 * spirv-val accepts. Dawn must also agree on whether a mutant of WGSL is valid.
 * Each kind of failure is printed once: shrunk, or with `--unshrunk` as its changed lines.
 * `spirv-fuzz.ts` does the same for SPIR-V. This judge looks inside, so it uses src/: it parses and validates IR.
 * With `--folder`, the GLSL mutants start from the short shaders in that folder instead.
 *
 *     npx tsx judges/fuzz.ts --from 1000 --count 5000 --only preprocessor,glsl,wgsl,ir,script --unshrunk
 */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createContext, Script } from 'node:vm';
import { isShaderName } from '../src/node/stages.js';
import { linesOf, shrink } from '../test/fuzz/mutate.js';
import { attempt, type Input, languagesOf, type Outcome, type Trial, trialOf, wgslError } from '../test/fuzz/trials.js';
import { wgslErrors as dawnErrors } from '../test/support/dawn.js';
import { openGl } from './pictures/gl.js';
import { validateSpirv } from './vulkan/spirv-val.js';
import { BEYOND_THE_DEVICE, wgslErrors } from './wgsl/validate.js';

const COUNTS = { slice: 1400, full: 140_000 };
/** In characters. A longer shader takes more time, and a mutation changes less of it. */
const LONGEST_INPUT = 5000;
const BATCH = 2000;
/** Not in CI's slice, whose verdict must not depend on the machine. */
const MOST_CPU_SECONDS = 2;
/** On the clock, which a busy machine slows. */
const HANG_SECONDS = 30;

const { values: flags } = parseArgs({
  options: {
    from: { type: 'string', default: '0' },
    count: { type: 'string' },
    only: { type: 'string' },
    folder: { type: 'string' },
    unshrunk: { type: 'boolean' },
    slice: { type: 'boolean' },
  },
});

process.env.MESA_SHADER_CACHE_DISABLE = 'true';
const gl = openGl();
const GL = { vertex: 0x8b31, fragment: 0x8b30, compileStatus: 0x8b81 };
const getShader = gl.lookUp('glGetShaderiv', 'void (uint, uint, void*)');

function mesaError(code: string, { options }: Trial): string | undefined {
  const shader = gl.CreateShader(options.stage === 'vertex' ? GL.vertex : GL.fragment);
  const [status, log] = [new Int32Array(1), Buffer.alloc(300)];
  gl.ShaderSource(shader, 1, [options.exports ? `#version 300 es\n${code}\nvoid main() {}` : code], null);
  gl.CompileShader(shader);
  getShader(shader, GL.compileStatus, status);
  gl.GetShaderInfoLog(shader, log.length, null, log);
  gl.DeleteShader(shader);
  return status[0] ? undefined : log.toString().replaceAll('\0', '');
}

/** Only a script can be stopped from outside. */
const [watched, watchdog] = [createContext(), new Script('run()')];

async function timed(trial: Trial): Promise<Outcome> {
  const start = process.cpuUsage();
  watched.run = () => attempt(trial);
  const outcome = await watchdog.runInContext(watched, { timeout: HANG_SECONDS * 1000 });
  if (!flags.slice && process.cpuUsage(start).user > MOST_CPU_SECONDS * 1e6) throw new Error('too slow');
  return outcome;
}

/** Either compiler may have limits of its own, and tepui skips a byte order mark. */
const NO_RULE_OF_WGSL =
  /the limit of|must be less than 65536|grid size cannot exceed|too large for hex float|UTF-8 BOM/;

async function disagreement({ text }: Trial): Promise<string | undefined> {
  const [ours, [theirs]] = [wgslError(text), await dawnErrors(text)];
  if (!ours === !theirs || NO_RULE_OF_WGSL.test(ours ?? theirs)) return undefined;
  return ours ? `only tepui refuses it: ${ours}` : `only Dawn refuses it: ${theirs}`;
}

/** A compiler judges the output for WGSL only if it takes the input: naga lacks features, and Dawn has limits. */
async function wgslOutputError(code: string, { language, text }: Trial): Promise<string | undefined> {
  const errors = (await wgslErrors(code)).filter((error) => !BEYOND_THE_DEVICE.test(error));
  const ofInput = errors.length > 0 && language === 'wgsl' ? await wgslErrors(text) : [];
  const compilerOf = (error: string): string => error.split(/\W/, 1)[0];
  return errors.find((error) => !ofInput.some((other) => compilerOf(other) === compilerOf(error)));
}

const tally = new Map<string, { trials: number; taken: number }>();
/** Many mutants differ only in what leaves no trace. */
const validated = new Set<string>();

/** What is wrong, for each trial where anything is. */
async function faultsOf(trials: ReadonlyMap<string, Trial>, counts = false): Promise<Map<string, string>> {
  const faults = new Map<string, string>();
  const modules = new Map<string, Uint32Array>();
  for (const [name, trial] of trials) {
    try {
      const outcome = await timed(trial);
      const count = tally.get(trial.language) ?? { trials: 0, taken: 0 };
      if (counts)
        tally.set(trial.language, { trials: count.trials + 1, taken: count.taken + Number(outcome !== 'refused') });
      const verdicts = trial.language === 'wgsl' && (await disagreement(trial));
      if (verdicts) faults.set(name, verdicts);
      if (verdicts || typeof outcome === 'string') continue;
      const { code } = outcome;
      if (typeof code !== 'string') modules.set(name, code);
      else if (!validated.has(code)) {
        const error = trial.options.target === 'wgsl' ? await wgslOutputError(code, trial) : mesaError(code, trial);
        if (error) faults.set(name, `invalid ${trial.options.target}: ${error}`);
        else validated.add(code);
      }
    } catch (error) {
      faults.set(
        name,
        String((error as Error).stack ?? error)
          .split('\n', 4)
          .join('\n'),
      );
    }
  }
  validated.clear();
  if (modules.size > 0)
    for (const [name, error] of validateSpirv(modules, '1.3')) faults.set(name, `invalid spirv: ${error}`);
  return faults;
}

/** A message without what differs between two cases of one fault. */
function kindOf(fault = ''): string {
  const [message] = fault.split('\n');
  const place = message.includes('Cannot read') ? /at (\S+)/.exec(fault)?.[1] : '';
  return message.replace(/'[^']*'|<.*>|[%@$][\w.]+|-?\d[\w.]*/g, '').slice(0, 90) + place;
}

const kinds = new Map<string, number>();

async function report(name: string, trial: Trial, fault: string): Promise<void> {
  const kind = kindOf(fault);
  kinds.set(kind, (kinds.get(kind) ?? 0) + 1);
  if (kinds.get(kind) !== 1) return;
  console.log(`FAIL ${name}, from ${trial.path} with ${JSON.stringify(trial.options)}: ${fault}`);
  if (flags.unshrunk || /too slow|timed out/.test(fault)) {
    const original = new Set(linesOf(trial.original));
    console.log(
      linesOf(trial.text)
        .flatMap((line) => (original.has(line) ? [] : [`+ ${line}`]))
        .join(''),
    );
    return;
  }
  const stillFails = async (text: string): Promise<boolean> =>
    kindOf((await faultsOf(new Map([[name, { ...trial, text }]]))).get(name)) === kind;
  console.log(`${await shrink(trial.text, stillFails)}\n`);
}

function shadersIn(folder: string): Input[] {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(isShaderName).sort();
  const inputs = paths.map((name) => ({ path: join(folder, name), text: readFileSync(join(folder, name), 'utf8') }));
  return inputs.filter(({ text }) => text.length <= LONGEST_INPUT && !text.includes('#include'));
}

const shaders = flags.folder === undefined ? undefined : shadersIn(flags.folder);
const end = Number(flags.from) + Number(flags.count ?? COUNTS[flags.slice ? 'slice' : 'full']);
for (let first = Number(flags.from); first < end; first += BATCH) {
  const trials = new Map<string, Trial>();
  for (let seed = first; seed < Math.min(first + BATCH, end); seed++) {
    for (const language of languagesOf(seed)) {
      if (flags.only?.split(',').includes(language) ?? true)
        trials.set(`${language} seed ${seed}`, trialOf(seed, language, language === 'glsl' ? shaders : undefined));
    }
  }
  for (const [name, fault] of await faultsOf(trials, true)) await report(name, trials.get(name) as Trial, fault);
}
for (const [language, { trials, taken }] of tally)
  console.log(`${language}: ${trials} mutants, ${taken} of them taken`);
for (const [kind, count] of kinds) console.log(`${count} times: ${kind}`);
console.log(`fuzz: ${kinds.size} kinds of failure`);
process.exitCode = kinds.size > 0 || tally.size === 0 ? 1 : 0;
