/**
 * A short tour of every entry and command of the packed package, on Node 20, Node 24, Deno and Bun. Each stop checks the
 * values that it gets, and those with threads check that the threads ran. `--match` chooses stops by their names.
 */
import assert from 'node:assert/strict';
import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { PNG } from 'pngjs';
import { writeFiles } from '../test/support/folders.js';
import {
  GROUPS,
  MANY_TRIPS,
  ROWS,
  sumOf,
  sumsOf,
  WAITING_COMPUTE,
  WAITING_FRAGMENT,
} from '../test/support/waiting-shaders.js';
import { CHECKOUT, compile, install, loadShader, scratchFolder } from './packed.js';
import { Score, useLavapipe } from './setup.js';

const judgesBin = (name: string): string => join(CHECKOUT, 'judges/node_modules/.bin', name);

/** Each is started by its full path, so that the PATH cannot put one Node in the other's place. */
const RUNTIMES: [name: string, version: RegExp, command: string[]][] = [
  ['Node 20', /^v20\./, [process.execPath]],
  ['Node 24', /^v24\./, [judgesBin('node')]],
  ['Deno', /^deno 2\./, [judgesBin('deno'), 'run', '--allow-all', '--unstable-webgpu']],
  ['Bun', /^1\./, [judgesBin('bun'), '--no-install']],
];

const ENTRIES = ['tepui', 'tepui/cpu', 'tepui/webgpu', 'tepui/babylon', 'tepui/plugin'];
const HANG_MS = 90_000;

const fragment = (color: string): string =>
  `#version 310 es\nprecision highp float;\nlayout(location = 0) out vec4 color;\nvoid main() { color = ${color}; }\n`;
const script = (probe: string): string =>
  `[fragment shader]\nvoid main() { gl_FragColor = vec4(0, 1, 0, 1); }\n[test]\ndraw rect -1 -1 2 2\nprobe rgba 1 1 ${probe}\n`;

const FILES = {
  'tinted.frag': fragment('vec4(0.2, 0.4, 0.8, 1)').replace('310', '300'),
  'red.frag': fragment('vec4(1, 0, 0, 1)'),
  'wrong.frag': fragment('missing'),
  'waiting.comp': WAITING_COMPUTE,
  'waiting.frag': WAITING_FRAGMENT,
  'right.shader_test': script('0 1 0 1'),
  'wrong.shader_test': script('1 0 0 1'),
};

const { values: flags } = parseArgs({
  options: { slice: { type: 'boolean' }, match: { type: 'string', default: '' } },
});
useLavapipe();
const project = scratchFolder();
install(project, ['esbuild', 'webgpu']);
const entryPoints = ['judges/tour/entries.ts', 'judges/tour/count-threads.ts'];
await build({ entryPoints, outdir: project, bundle: true, format: 'esm', platform: 'node', packages: 'external' });
const bin = fs.realpathSync(join(project, 'node_modules/.bin/tepui'));
const env = {
  ...process.env,
  TEPUI_COMMAND: bin,
  DENO_DIR: scratchFolder(),
  DENO_NO_UPDATE_CHECK: '1',
  DO_NOT_TRACK: '1',
};

/** A runtime at work in a new folder of the project, which holds `FILES`. */
class Visit {
  readonly folder = writeFiles(fs.mkdtempSync(join(project, 'visit-')), FILES);

  constructor(private readonly runtime: string[]) {}

  start(...args: string[]): ChildProcessWithoutNullStreams {
    const [program, ...rest] = [...this.runtime, ...args];
    return spawn(program, rest, { cwd: this.folder, env, timeout: HANG_MS, killSignal: 'SIGKILL' });
  }

  /** Gives standard output, and after it standard error. */
  async run(file: string, words = '', exitCode = 0): Promise<string> {
    const child = this.start(file, ...(words.match(/\S+/g) ?? []));
    const [out, errors, [code, signal]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    assert.equal(signal ?? code, exitCode, `it ended with ${signal ?? code}\n${out}${errors}`);
    return out + errors;
  }

  read(name: string): Buffer {
    return fs.readFileSync(join(this.folder, name));
  }
}

const wgslOf = (source: string): string => compile(source, { stage: 'fragment' }).code;

const COMMANDS: Record<string, (visit: Visit) => Promise<void>> = {
  async 'compile -j 2'(visit) {
    const words = 'compile tinted.frag red.frag --out-dir out -j 2';
    assert.equal(await visit.run(join(project, 'count-threads.js'), words), '2 threads\n');
    for (const name of ['tinted.frag', 'red.frag'] as const)
      assert.equal(`${visit.read(`out/${name}.wgsl`)}`, wgslOf(FILES[name]));
  },

  async check(visit) {
    assert.equal(await visit.run(bin, 'check red.frag'), '');
    assert.match(await visit.run(bin, 'check wrong.frag', 1), /^wrong\.frag:4:23: error: .*'missing'/);
  },

  async 'in place of glslc'(visit) {
    await visit.run(bin, '-c -O red.frag');
    const { data } = await loadShader(visit.read('red.frag.spv')).render({ width: 1, height: 1 });
    assert.deepEqual([...data], [255, 0, 0, 255]);
  },

  async 'run on threads'(visit) {
    const data = JSON.stringify({ trips: MANY_TRIPS, waits: 1 });
    const printed = await visit.run(bin, `run waiting.comp --groups ${GROUPS} --buffer Data=${data} --json`);
    assert.deepEqual(JSON.parse(printed).Data.sums, sumsOf(MANY_TRIPS));
  },

  async 'render on threads'(visit) {
    await visit.run(bin, `render waiting.frag --size 1x${ROWS} --texture flag=1x1 -o out.png`);
    const red = sumOf(MANY_TRIPS) & 255;
    const expected = Array.from({ length: ROWS }, (_, row) => [red, row, 0, 255]);
    assert.deepEqual([...PNG.sync.read(visit.read('out.png')).data], expected.flat());
  },

  async test(visit) {
    for (const backend of ['interpreter', 'simd']) {
      const printed = await visit.run(bin, `test right.shader_test wrong.shader_test --backend ${backend}`, 1);
      assert.match(printed, /^PASS right\.shader_test\nFAIL wrong\.shader_test\n.*1 passed, 1 failed/s);
    }
  },

  async info(visit) {
    assert.match(await visit.run(bin, 'info red.frag'), /^red\.frag: fragment shader\n.*wgsl: compiles/s);
  },

  async '--watch'(visit) {
    const child = visit.start(bin, 'compile', 'red.frag', '-o', 'red.wgsl', '--watch');
    const closed = once(child, 'close');
    const lines = createInterface({ input: child.stderr })[Symbol.asyncIterator]();
    const expectBuild = async (source: string): Promise<void> => {
      assert.match(`${(await lines.next()).value}`, /^Compiled 1 of 1; 0 failing/);
      assert.equal(`${visit.read('red.wgsl')}`, wgslOf(source));
    };
    try {
      await expectBuild(FILES['red.frag']);
      // The file is replaced in one step, so that no build sees half of it.
      fs.renameSync(join(visit.folder, 'tinted.frag'), join(visit.folder, 'red.frag'));
      await expectBuild(FILES['tinted.frag']);
    } finally {
      child.kill('SIGINT');
    }
    const [code, signal] = await closed;
    assert(signal === 'SIGINT' || code === 130, `SIGINT ended it with ${signal ?? code}`);
  },
};

const score = new Score();
for (const [name, version, command] of RUNTIMES) {
  const stop = async (title: string, action: (visit: Visit) => Promise<void>, runtime = command): Promise<void> => {
    if (`${name}: ${title}`.match(flags.match))
      await score.check(`${name}: ${title}`, () => action(new Visit(runtime)));
  };
  await stop('its version', async (visit) => assert.match(await visit.run('--version'), version), [command[0]]);
  for (const entry of ENTRIES)
    await stop(entry, async (visit) => assert.match(await visit.run(join(project, 'entries.js'), entry), /^visited\n/));
  for (const [title, action] of Object.entries(COMMANDS)) await stop(title, action);
}
score.finish('tour');
