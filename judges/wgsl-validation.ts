/**
 * `check` must give the verdicts of the WebGPU conformance suite: on each module, on whether it warns, and on the
 * pipeline that some lines make from it. It must also accept every real WGSL file.
 *
 * A verdict that differs must be listed with its cause in `wgsl-validation-differences.tsv`, and a listed one must
 * differ. `--slice` takes every eighth module, and every one that is listed or has a warning.
 */
import { ok } from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CompileOptions, Diagnostic } from '../src/index.js';
import { loadEntry } from './packed.js';
import { Score, SHARED } from './setup.js';
import { wgslFiles } from './wgsl/real-files.js';

interface Line {
  test: string;
  params?: string;
  code: string;
  valid: boolean;
  /** Dawn's first error. */
  error?: string;
  warning?: boolean;
  pipeline?: { entryPoint: string; constants: Record<string, number>; valid: boolean };
}

const { check } = await loadEntry('tepui');
const SUITE = join(SHARED, 'corpus/wgsl-cts');
const LEAST_AGREEMENT = 0.99;
const step = process.argv.includes('--slice') ? 8 : 1;

const linesOf = (file: string): string[] => readFileSync(file, 'utf8').trim().split('\n');
const caseOf = ({ test, params }: Line): string => `${test}\t${params ?? ''}`;
const errorOf = (diagnostics: Diagnostic[]): Diagnostic | undefined =>
  diagnostics.find(({ severity }) => severity === 'error');

const listed = new Set(
  linesOf('judges/wgsl-validation-differences.tsv')
    .slice(1)
    .map((row) => row.split('\t', 2).join('\t')),
);

const tally = new Map<string, { agreed: number; asked: number }>();

/** Counts one verdict, and says how it differs from the suite's if it does. */
function compare(what: string, expected: boolean, given: boolean, reason = ''): string | undefined {
  const { agreed, asked } = tally.get(what) ?? { agreed: 0, asked: 0 };
  tally.set(what, { agreed: agreed + Number(expected === given), asked: asked + 1 });
  return expected === given ? undefined : `${what}: the suite expects ${expected}. ${reason}`;
}

function differencesOf({ code, valid, error, warning, pipeline }: Line): string[] {
  const diagnostics = check(code, { language: 'wgsl' });
  const found = errorOf(diagnostics);
  const differences = [compare('modules', valid, !found, found?.message ?? error)];
  if (warning !== undefined) {
    const warns = diagnostics.some(({ severity }) => severity === 'warning');
    differences.push(compare('warnings', warning, warns));
  }
  if (pipeline) {
    const { entryPoint, constants: specialization } = pipeline;
    const options: CompileOptions = { language: 'wgsl', entryPoint, specialization };
    const refusal = errorOf(check(code, options));
    differences.push(compare('pipelines', pipeline.valid, !refusal, refusal?.message));
  }
  return differences.filter((difference) => difference !== undefined);
}

const lines = readdirSync(SUITE)
  .filter((name) => name.startsWith('validation-'))
  .flatMap((name) => linesOf(join(SUITE, name)))
  .map((line): Line => JSON.parse(line))
  .filter((line, i) => i % step === 0 || listed.has(caseOf(line)) || line.warning !== undefined);

const score = new Score();
const stale = new Set(listed);
for (const line of lines) {
  await score.check(caseOf(line), () => {
    const differences = differencesOf(line);
    if (differences.length > 0) stale.delete(caseOf(line));
    ok(differences.length === 0 || listed.has(caseOf(line)), `${differences.join('\n')}\n${line.code}`);
  });
}
await score.check('the list of differences', () => ok(stale.size === 0, `these now agree: ${[...stale].join(', ')}`));
for (const [what, { agreed, asked }] of tally) {
  console.log(`${what}: ${agreed} of ${asked} verdicts agree`);
  await score.check(what, () => ok(agreed >= LEAST_AGREEMENT * asked));
}

const files = wgslFiles().filter((_, i) => i % step === 0);
let accepted = 0;
for (const { path, file } of files) {
  await score.check(path, () => {
    const error = errorOf(check(readFileSync(file, 'utf8'), { fileName: path }));
    ok(!error, `${error?.line}: ${error?.message}`);
    accepted++;
  });
}
console.log(`real files: ${accepted} of ${files.length} accepted`);
score.finish('wgsl-validation');
