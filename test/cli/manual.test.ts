/** Runs the `console` blocks of docs/cli.md in order, in a copy of examples/. `...` in their output stands for anything. */
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { scratchFolder } from '../support/folders.js';
import { tepui } from './call.js';

const folder = scratchFolder({}, afterAll);
cpSync('examples', folder, { recursive: true });

const blocks = [...readFileSync('docs/cli.md', 'utf8').matchAll(/^```console\r?\n(.*?)^```/gms)];
const steps = blocks
  .flatMap(([, block]) => block.split(/^\$ /m).slice(1))
  .map((step) => step.trimEnd().split(/\r?\n/))
  .map(([line, ...output]) => ({ line, output: output.join('\n') }));

let status: unknown;
const PROGRAMS: Record<string, (rest: string) => string | Promise<string>> = {
  ls: (path) => readdirSync(join(folder, path)).sort().join(' '),
  cat: (path) => readFileSync(join(folder, path), 'utf8'),
  echo: () => `${status}`,
  tepui: async (line) => {
    const run = await tepui(line, folder);
    status = run.status;
    return run.stderr + run.stdout;
  },
};

it.each(steps.map((step, i) => ({ ...step, mayFail: steps[i + 1]?.line === 'echo $?' })))(
  '$line',
  async ({ line, output, mayFail }) => {
    const [program, rest] = line.split(/ (.*)/);
    const pattern = output.split('...').map((text) => text.replace(/[^\w\s]/g, '\\$&'));
    expect((await PROGRAMS[program](rest)).trimEnd()).toMatch(new RegExp(`^${pattern.join('.*')}$`, 's'));
    if (program === 'tepui' && !mayFail) expect(status).toBe(0);
  },
);
