/**
 * Runs the passes that each file in this folder names, and compares the IR with the expected file beside it. The program
 * is also interpreted before and after, so that an expected file cannot bless a wrong result. See `README.md`.
 */
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, it } from 'vitest';
import { createContext } from '../../src/driver/options.js';
import type { Module } from '../../src/ir/module.js';
import { parseModule } from '../../src/ir/parse.js';
import { printModule } from '../../src/ir/print.js';
import { EARLY_FOREST } from '../../src/opt/rules/index.js';
import { createRunner } from '../../src/pass/runner.js';
import { Diagnostics } from '../../src/source/diagnostics.js';
import { WGSL_TARGET } from '../../src/targets/wgsl/index.js';
import { findPasses } from '../support/pass-tests/descriptors.js';
import { Inputs } from '../support/pass-tests/inputs.js';
import { type Behaviour, differences, observe } from '../support/pass-tests/observe.js';
import {
  expectedPath,
  readModules,
  readTestFile,
  type Step,
  type TestFile,
  testPaths,
  usesPrelude,
} from '../support/pass-tests/test-file.js';
import { checkEachPass } from '../support/run-ir.js';

const PASSES = await findPasses();
/** The options that a test file does not give. */
const DEFAULTS = { ...createContext({}, WGSL_TARGET), ...WGSL_TARGET.costs, rules: [EARLY_FOREST] };
const SEEDS = [1, 2, 3, 4, 5, 6, 7, 8];

function print(modules: readonly Module[]): string {
  return modules.map((module) => printModule(module)).join('\n');
}

/** Returns the progress that the pass reports, which must be true of the IR. */
function runStep({ name, options: given }: Step, modules: readonly Module[], diagnostics = new Diagnostics()): boolean {
  const found = PASSES.get(name);
  if (!found) throw new Error(`there is no pass called ${name}`);
  const before = print(modules);
  const run = createRunner(modules, { diagnostics, targetName: 'the target' }, checkEachPass);
  const options = typeof given === 'function' ? given(modules[0]) : given;
  const isRecord = typeof (options ?? {}) === 'object' && !Array.isArray(options);
  const progress = run(found.pass, isRecord ? { ...DEFAULTS, ...(options as object) } : options);
  if (!progress) expect(print(modules), `${name} reports no progress`).toBe(before);
  return progress;
}

function compare(file: TestFile, expected: readonly Behaviour[], found: readonly Behaviour[]): string[] {
  return SEEDS.flatMap((seed, i) =>
    differences(expected[i], found[i], file.tolerance).map((difference) => `seed ${seed}, ${difference}`),
  );
}

/** Runs the steps on `modules`, and checks after each that they behave as the file says. */
function runAndInterpret(file: TestFile, steps: readonly Step[], modules: Module[], diagnostics: Diagnostics): void {
  const inputs = SEEDS.map((seed) => new Inputs(seed, file));
  const behaviourOf = (program: readonly Module[]): Behaviour[] => inputs.map((given) => observe(program, given));
  const original = behaviourOf(modules);
  const expected = file.changes ? behaviourOf(readModules(file, 'reference')) : original;
  if (file.changes) expect(compare(file, original, expected), 'what the header says changes').not.toEqual([]);
  const isSeen = ({ exact, floats }: Behaviour): boolean => Object.keys({ ...exact, ...floats }).length > 0;
  expect(expected.some(isSeen), 'the program has an effect').toBe(true);
  const last = steps.findLastIndex(({ role }) => role === 'pass');
  for (const [i, step] of steps.entries()) {
    const progress = runStep(step, modules, diagnostics);
    if (step.role !== 'tidy') expect(progress, `${step.name} reports progress`).toBe(step.role === 'pass');
    // Until the last pass has run, a meaning that changes on purpose is neither the old one nor the new.
    if (file.changes && i < last) continue;
    expect(compare(file, expected, behaviourOf(modules)).slice(0, 10), `after ${step.name}`).toEqual([]);
  }
}

it.each(testPaths())('%s', async (path) => {
  const file = readTestFile(path);
  const diagnostics = new Diagnostics();
  const modules = readModules(file, 'input', diagnostics);
  const show = (): string =>
    usesPrelude(file)
      ? print(modules)
          .replace(/^(stage|global @(in|out):).*\n/gm, '')
          .trimStart()
      : print(modules);
  const preparation = file.steps.filter(({ role }) => role === 'prepare');
  const steps = file.steps.filter(({ role }) => role !== 'prepare');
  for (const module of modules) checkEachPass('reading', module);
  for (const step of preparation) runStep(step, modules, diagnostics);
  const before = path.endsWith('.ir') && preparation.length === 0 ? '' : `// before\n${show()}\n// after\n`;

  runAndInterpret(file, steps, modules, diagnostics);

  const warnings = diagnostics.list.map(({ severity, message }) => `// ${severity}: ${message}\n`);
  // Vitest would take a relative path from this file's folder, find nothing there, and write it in silence.
  const expected = resolve(expectedPath(path));
  if (expect.getState().snapshotState.snapshotUpdateState !== 'all')
    expect(existsSync(expected), 'the expected file exists (vitest -u writes it)').toBe(true);
  await expect(before + warnings.join('') + show()).toMatchFileSnapshot(expected);

  const empty = [parseModule('stage compute\nentry @main() {\n  return\n}')];
  for (const step of steps) {
    const text = print(empty);
    expect(runStep(step, empty), `the progress of ${step.name} on an empty shader`).toBe(print(empty) !== text);
  }
});

it('has a test for every lowering', () => {
  const steps = testPaths().flatMap((path) => readTestFile(path).steps);
  const tested = new Set(steps.filter(({ role }) => role === 'pass').map(({ name }) => name));
  const lowerings = [...PASSES.values()].filter(({ file }) => /^(lower|targets)\//.test(file));
  expect(lowerings.length).toBeGreaterThan(0);
  expect(lowerings.map(({ pass }) => pass.name).filter((name) => !tested.has(name))).toEqual([]);
});
