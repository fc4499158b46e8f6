/** Reads the test files in `test/passes`. `test/passes/README.md` describes their form. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { profiles } from '../../../src/driver/targets.js';
import { glslToIr } from '../../../src/front/glsl/index.js';
import type { Stage } from '../../../src/ir/interface.js';
import type { Module } from '../../../src/ir/module.js';
import { parseModule } from '../../../src/ir/parse.js';
import { F32 } from '../../../src/ir/types.js';
import { findSpine } from '../../../src/lower/control/barriers.js';
import { MACHINE_COSTS } from '../../../src/opt/costs.js';
import { EARLY_FOREST, LATE_FOREST } from '../../../src/opt/rules/index.js';
import { Diagnostics } from '../../../src/source/diagnostics.js';
import type { InputSettings } from './inputs.js';

const FOLDER = 'test/passes';

/** An IR file with no `stage` line starts with these lines. The expected file leaves them out. */
const PRELUDE = `stage compute
global @in: storage array<u32, 16> {"binding":0,"layout":"std430"}
global @out: storage array<u32, 16> {"binding":1,"layout":"std430"}
`;

export interface Step {
  /**
   * A `prepare` step makes the IR before, and a `tidy` step shortens the IR after. A `pass` step must change the IR, and
   * an `idle` step must leave it alone.
   */
  readonly role: 'prepare' | 'pass' | 'idle' | 'tidy';
  readonly name: string;
  readonly options: unknown;
}

export interface TestFile extends InputSettings {
  /** Relative to `FOLDER`. */
  readonly path: string;
  readonly text: string;
  readonly steps: readonly Step[];
  /** How the passes change the meaning, if they do so on purpose. */
  readonly changes: string | undefined;
  /** By how much a float may differ: absolutely up to 1, and relatively beyond. */
  readonly tolerance: number;
  /** Options for the GLSL front end. */
  readonly frontEnd: object;
}

const FIELDS = ['prepare', 'pass', 'idle', 'tidy', 'changes', 'tolerance', 'given', 'numbers', 'front-end'];
const VARIANT = /^#ifdef AFTER\n(.*?)(?:^#else\n(.*?))?^#endif\n/gms;

export function testPaths(): string[] {
  return readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })
    .filter((path) => /(?<!\.expected)\.ir$|\.glsl$/.test(path))
    .sort();
}

export function expectedPath(path: string): string {
  return join(FOLDER, path.replace(/\.\w+$/, '.expected.ir'));
}

const SCOPE = { profiles, EARLY_FOREST, LATE_FOREST, MACHINE_COSTS, F32, findSpine };

function evaluate<T>(expression: string | undefined): T | undefined {
  return expression
    ? new Function(...Object.keys(SCOPE), `return (${expression});`)(...Object.values(SCOPE))
    : undefined;
}

export function readTestFile(path: string): TestFile {
  const text = readFileSync(join(FOLDER, path), 'utf8');
  const header = /^(\/\/.*\n)*/.exec(text)?.[0] ?? '';
  const lines = [...header.matchAll(/^\/\/ ([a-z-]+): (.*)/gm)].filter(([, field]) => field !== 'stage');
  const stray = lines.find(([, field]) => !FIELDS.includes(field));
  if (stray) throw new Error(`${path}: unknown field '${stray[1]}'`);
  const field = (name: string): string | undefined => lines.find((line) => line[1] === name)?.[2];
  const steps = lines.flatMap(([, role, value]): Step[] => {
    if (role !== 'prepare' && role !== 'pass' && role !== 'idle' && role !== 'tidy') return [];
    const [name, ...options] = value.split(' ');
    return [{ role, name, options: evaluate(options.join(' ')) }];
  });
  if (!steps.some(({ role }) => role === 'pass' || role === 'idle'))
    throw new Error(`${path}: the header names no pass`);
  if ((field('changes') === undefined) !== text.search(VARIANT) < 0)
    throw new Error(`${path}: 'changes' and '#ifdef AFTER' go together`);
  return {
    path,
    text,
    steps,
    changes: field('changes'),
    tolerance: Number(field('tolerance') ?? 0),
    given: evaluate(field('given')) ?? {},
    wide: field('numbers') === 'wide',
    frontEnd: evaluate(field('front-end')) ?? {},
  };
}

export function usesPrelude({ path, text }: TestFile): boolean {
  return path.endsWith('.ir') && !/^stage /m.test(text);
}

/** The text as the passes get it, or the reference that says how they must make it behave. */
export function sourceOf(file: TestFile, variant: 'input' | 'reference'): string {
  return (usesPrelude(file) ? PRELUDE : '') + file.text.replace(VARIANT, variant === 'input' ? '$2' : '$1');
}

/** Gives a module for each stage in the file. */
export function readModules(file: TestFile, variant: 'input' | 'reference', diagnostics = new Diagnostics()): Module[] {
  const source = sourceOf(file, variant);
  if (file.path.endsWith('.ir')) {
    if (/^signature /m.test(source)) return [parseModule(source, diagnostics)];
    const stages = source.split(/^(?=stage )/m).filter((text) => text.startsWith('stage '));
    return stages.map((text) => parseModule(text, diagnostics));
  }
  const stages = [...source.matchAll(/^\/\/ stage: (\w+)\n(.*?)(?=^\/\/ stage: |(?!.))/gms)];
  if (stages.length === 0) throw new Error(`${file.path}: GLSL needs a line such as '// stage: fragment'`);
  return stages.map(([, stage, text]) =>
    glslToIr([{ name: stage, text }], { stage: stage as Stage, fullPrecision: true, ...file.frontEnd }, diagnostics),
  );
}
