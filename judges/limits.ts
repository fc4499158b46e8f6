/**
 * Past a limit, the refusal names it and its line within 2 seconds of CPU time and 1 GB. Inputs that are merely long
 * compile to WGSL that Dawn and naga accept.
 */
import { equal, ok } from 'node:assert/strict';
import { EXCESSES, include, LENGTHS } from '../test/support/large-inputs.js';
import { WGSL_EXCESSES, WGSL_LENGTHS } from '../test/support/large-wgsl.js';
import { CompileError, compile } from './packed.js';
import { Score } from './setup.js';
import { wgslErrors } from './wgsl/validate.js';

const [MOST_SECONDS, MOST_BYTES] = [2, 2 ** 30];
/** In CI other judges run beside this one, so times are only printed. */
const isShared = process.argv.includes('--slice');
const REQUIRED_LENGTHS = { terms: 5000, 'else ifs': 500, statements: 50_000, functions: 5000, levels: 200 };

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

const INPUTS = [
  { language: 'glsl', excesses: EXCESSES, lengthy: (unit: string) => LENGTHS[unit][0] },
  { language: 'wgsl', excesses: WGSL_EXCESSES, lengthy: (unit: string) => WGSL_LENGTHS[unit] },
] as const;

function refusalOf(source: string, language: 'glsl' | 'wgsl'): InstanceType<typeof CompileError> {
  try {
    compile(source, { language, stage: 'fragment', include });
  } catch (error) {
    if (error instanceof CompileError) return error;
    throw error;
  }
  throw new Error('it is not refused');
}

const score = new Score();
let slowest = { name: '', seconds: 0 };
for (const { language, excesses } of INPUTS) {
  for (const [what, limit, line, make] of excesses) {
    const name = `${what} in ${language}`;
    await score.check(name, () => {
      const [source, start] = [make(), cpuSeconds()];
      const [first] = refusalOf(source, language).diagnostics;
      const seconds = cpuSeconds() - start;
      if (seconds > slowest.seconds) slowest = { name, seconds };
      ok(first.message.includes(`limit of ${limit}`), first.message);
      equal(first.line, line);
      ok(isShared || seconds <= MOST_SECONDS, `it takes ${seconds.toFixed(1)} s`);
    });
  }
}
const bytes = process.resourceUsage().maxRSS * 1024;
console.log(
  `slowest refusal: ${slowest.name}, ${slowest.seconds.toFixed(2)} s; most memory: ${(bytes / 2 ** 20).toFixed(0)} MB`,
);
await score.check('memory', () => ok(bytes <= MOST_BYTES));
// The slice leaves out long WGSL, which the same passes and the same printer handle.
for (const { language, lengthy } of isShared ? INPUTS.slice(0, 1) : INPUTS) {
  for (const [unit, count] of Object.entries(REQUIRED_LENGTHS)) {
    await score.check(`${count} ${unit} in ${language}`, async () => {
      const [error] = await wgslErrors(compile(lengthy(unit)(count), { language, stage: 'fragment' }).code);
      equal(error?.slice(0, 200), undefined);
    });
  }
}
score.finish('limits');
