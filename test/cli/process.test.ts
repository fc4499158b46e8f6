/** What only the built program shows: the code cache, threads, standard input, signals and watching. */
import { execFile, spawn, spawnSync } from 'node:child_process';
import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { afterAll, describe, expect, it, onTestFinished } from 'vitest';
import { bundle } from '../../scripts/bundle.js';
import { writeFiles } from '../support/folders.js';
import { BAD, folderWith, GOOD, shader, tepui } from './call.js';

const outdir = resolve('dist/test');
const program = join(outdir, 'tepui.cjs');

await bundle(outdir);
afterAll(() => rmSync(outdir, { recursive: true }));

const call = (line: string, cwd: string, input = '') =>
  spawnSync(process.execPath, [program, ...line.split(' ')], { cwd, input, encoding: 'utf8' });

it('has no pool, PNG code or CPU engine in the script that builds', () => {
  const script = readFileSync(join(outdir, 'cli-script.js'), 'latin1');
  const marks = ['commander.unknownOption', '__tinypool_state__', 'pngjs', 'WebAssembly'];
  expect(marks.filter((mark) => script.includes(mark))).toEqual(['commander.unknownOption']);
});

it('finds the packages that WESL needs from the script', () => {
  const folder = folderWith({
    'a.wesl': 'import package::k::K; @fragment fn main() -> @location(0) vec4f { return vec4f(K); }',
    'k.wesl': 'const K = 0.75;',
  });
  expect(call('compile a.wesl', folder)).toMatchObject({ status: 0, stdout: expect.stringContaining('0.75') });
});

describe('the code cache', () => {
  /** A project with a cache of its own. Each run must give the right output, and say nothing else. */
  function project() {
    const folder = folderWith({ 'a.frag': GOOD, 'large.frag': GOOD + '// Padding.\n'.repeat(2000) });
    const cache = join(folder, 'cache/tepui');
    const env = { ...process.env, XDG_CACHE_HOME: join(folder, 'cache') };
    const file = () => join(cache, readdirSync(cache)[0]);
    async function run(line = 'a.frag', flags: string[] = []) {
      const args = [...flags, program, 'compile', ...line.split(' ')];
      const printed = await promisify(execFile)(process.execPath, args, { cwd: folder, env });
      expect(printed).toEqual({ stdout: expect.stringContaining('(0.5)'), stderr: '' });
    }
    /** A file that is written again is a new file. */
    async function rewrites(line?: string, flags?: string[]) {
      const { ino, mtimeMs } = statSync(file());
      await run(line, flags);
      return statSync(file()).ino !== ino || statSync(file()).mtimeMs !== mtimeMs;
    }
    return { folder, cache, env, file, run, rewrites };
  }

  it('is made by processes that start at once, and trained again only by new work', async () => {
    const { cache, run, rewrites } = project();
    await Promise.all([run(), run(), run()]);
    expect(readdirSync(cache)).toHaveLength(1);
    expect(statSync(cache).mode & 0o777).toBe(0o700);
    expect(await rewrites()).toBe(false);
    expect(await rewrites('a.frag --target glsl-es')).toBe(true);
    expect(await rewrites('large.frag')).toBe(true);
    expect(await rewrites('large.frag')).toBe(false);
    expect(await rewrites('a.frag --target glsl-es')).toBe(false);
  });

  it('is apart for large builds, and still has to learn after one on threads', async () => {
    const { folder, cache, env, file, run } = project();
    async function build(...flags: string[]) {
      await promisify(execFile)(process.execPath, [program, 'check', '.', ...flags], { cwd: folder, env });
      return readFileSync(file());
    }
    const afterThreads = await build('-j', '2');
    const trained = await build();
    expect(trained.equals(afterThreads)).toBe(false);
    expect((await build()).equals(trained)).toBe(true);
    await run();
    expect(readdirSync(cache)).toHaveLength(2);
  });

  it('is replaced if it is damaged, or was made under other flags', async () => {
    const { file, run, rewrites } = project();
    await run();
    const bytes = readFileSync(file());
    bytes[bytes.length >> 1] ^= 1;
    for (const damaged of [bytes, '']) {
      writeFileSync(file(), damaged);
      expect(await rewrites()).toBe(true);
    }
    expect(await rewrites('a.frag', ['--no-opt'])).toBe(true);
  });

  it('is not used where others may write, or where it cannot be made', async () => {
    const { folder, cache, env, run } = project();
    mkdirSync(cache, { recursive: true });
    chmodSync(cache, 0o777);
    await run();
    expect(readdirSync(cache)).toEqual([]);
    env.XDG_CACHE_HOME = join(folder, 'a.frag');
    await run();
  });
});

it('reads standard input, which includes from the current folder', () => {
  const folder = folderWith({ 'k.h': '#define K 3 + 0' });
  const { stdout, status } = call(
    'compile - --stage fragment -MD -MF -',
    folder,
    shader('color = vec4(K);', '#include "k.h"'),
  );
  expect(stdout).toMatch(/^a\.wgsl: k\.h\n.*vec4f\(3\.0\)/s);
  expect(status).toBe(0);
});

it('gives on two threads what it gives on one', async () => {
  const files = { 'a.frag': BAD, 'b.frag': GOOD, 'c.frag': BAD, 'd.frag': shader('color = vec4(K);') };
  const line = 'compile . --out-dir out --target spirv -DK=2';
  const folder = folderWith(files);
  const alone = await tepui(line, files);
  expect(call(`${line} -j 2`, folder)).toMatchObject({ status: 1, stderr: alone.stderr });
  for (const name of ['out/b.frag.spv', 'out/d.frag.spv'])
    expect(readFileSync(join(folder, name))).toEqual(alone.bytes(name));
});

describe.each([
  ['compile . --out-dir out', 'b.frag.wgsl'],
  ['render a.frag --size 2 --frames 3 -o out/%d.png', '1.png'],
  ['run c.comp --save A=out/a.txt --save B=out/b.txt', 'b.txt'],
])('a signal while %s writes', (line, second) => {
  it.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('%s ends it, and leaves only whole outputs', async (signal) => {
    const files = {
      'a.frag': GOOD,
      'b.frag': GOOD,
      'c.comp': '#version 450\nbuffer A { int a; }; buffer B { int b; };\nvoid main() { a = b = 1; }',
      'out/.keep': '',
      // The signal comes while the second output is still a temporary file.
      'signal.cjs': `const fs = require('node:fs'), { renameSync } = fs;
        let count = 0;
        fs.renameSync = (...paths) => (++count === 2 && process.kill(process.pid, '${signal}'), renameSync(...paths));`,
    };
    const folder = folderWith(files);
    const ended = spawnSync(process.execPath, ['-r', './signal.cjs', program, ...line.split(' ')], { cwd: folder });
    expect(ended).toMatchObject({ status: null, signal });
    const whole = await tepui(line, files);
    const left = readdirSync(join(folder, 'out'));
    expect(left).toContain(second);
    for (const name of left) expect(readFileSync(join(folder, 'out', name))).toEqual(whole.bytes(`out/${name}`));
  });
});

it('adds to the file that standard output is, if it is named as /dev/stdout', () => {
  const folder = folderWith({ 'a.frag': GOOD, log: 'earlier\n' });
  spawnSync(`"${process.execPath}" "${program}" compile a.frag -o /dev/stdout >> log`, { cwd: folder, shell: true });
  expect(readFileSync(join(folder, 'log'), 'utf8')).toMatch(/^earlier\n@fragment/);
});

/** Starts `--watch`, and gives a function that waits for its next line that matches a pattern. */
function watching(line: string, cwd: string): (pattern?: RegExp) => Promise<string> {
  const child = spawn(process.execPath, [program, ...line.split(' '), '--watch'], { cwd });
  onTestFinished(() => void child.kill());
  const lines = createInterface(child.stderr)[Symbol.asyncIterator]();
  return async function next(pattern = /^Compiled .*?failing/): Promise<string> {
    const { value, done } = await lines.next();
    if (done) throw new Error('the watch has ended');
    return pattern.exec(value)?.[0] ?? next(pattern);
  };
}

it.each(['src', 'src/lib'])('watches %s when another folder is renamed to take its place', async (swapped) => {
  const project = (value: number) => ({
    'src/a.frag': shader('color = vec4(K);', '#include "lib/k.h"'),
    'src/lib/k.h': `#define K ${value} + 0`,
  });
  const folder = folderWith(project(1));
  const next = watching('compile src --out-dir out', folder);
  const output = () => readFileSync(join(folder, 'out/a.frag.wgsl'), 'utf8');
  await next();
  for (const value of [2, 3]) {
    writeFiles(join(folder, 'new'), project(value));
    renameSync(join(folder, swapped), join(folder, `old${value}`));
    renameSync(join(folder, 'new', swapped), join(folder, swapped));
    // A build may also start between the two renames.
    while (!output().includes(`vec4f(${value}.0)`)) await next();
    expect(output()).not.toContain(`vec4f(${value - 1}.0)`);
  }
});

it('goes on watching past a loop of links, and past an output that it may not overwrite', async () => {
  const folder = folderWith({ 'src/a.frag': GOOD, 'out/a.frag.wgsl': 'fn mine() {}' });
  symlinkSync('loop', join(folder, 'src/loop'));
  symlinkSync('.', join(folder, 'src/here'));
  const next = watching('compile src --out-dir out', folder);
  expect(await next()).toBe('Compiled 1 of 1; 1 failing');
  rmSync(join(folder, 'out/a.frag.wgsl'));
  expect(await next()).toBe('Compiled 1 of 1; 0 failing');
  symlinkSync('b.frag', join(folder, 'src/b.frag'));
  expect(await next()).toBe('Compiled 1 of 2; 1 failing');
  writeFiles(folder, { 'b.txt': GOOD });
  renameSync(join(folder, 'b.txt'), join(folder, 'src/b.frag'));
  expect(await next()).toBe('Compiled 1 of 2; 0 failing');
});

it('watches includes, files that were missing, and folders', async () => {
  const folder = folderWith({
    'src/a.frag': shader('color = vec4(K);', '#include "lib/deep/k.h"'),
    'src/b.frag': GOOD,
  });
  const next = watching('compile src --out-dir out -I include', folder);
  /** Whole, as editors save. */
  const save = (name: string, text: string): void => {
    writeFiles(folder, { [`${name}~`]: text });
    renameSync(join(folder, `${name}~`), join(folder, name));
  };
  const output = () => readFileSync(join(folder, 'out/a.frag.wgsl'), 'utf8');

  expect(await next()).toBe('Compiled 2 of 2; 1 failing');
  const { ino } = statSync(join(folder, 'out/b.frag.wgsl'));
  for (const [name, value] of [
    ['include/lib/deep/k.h', 1],
    ['include/lib/deep/k.h', 2],
    ['src/lib/deep/k.h', 3],
  ] as const) {
    save(name, `#define K ${value} + 0`);
    expect(await next()).toBe('Compiled 1 of 2; 0 failing');
    expect(output()).toContain(`vec4f(${value}.0)`);
  }
  save('src/lib/deep/k.h', '#error');
  expect(await next()).toBe('Compiled 1 of 2; 1 failing');
  expect(output()).toContain('vec4f(3.0)');
  save('src/c.frag', GOOD);
  expect(await next()).toBe('Compiled 1 of 3; 1 failing');
  save('src/d.frag', BAD);
  expect(await next()).toBe('Compiled 1 of 4; 2 failing');
  rmSync(join(folder, 'src/d.frag'));
  await next(/^Compiled 0 of 3; 1 failing/);
  save('src/c.frag.glsl', GOOD);
  expect(await next(/would both be written/)).toBeTruthy();
  expect(statSync(join(folder, 'out/b.frag.wgsl')).ino).toBe(ino);
});

it('builds the same variants on several threads as on one, and watches their matrix', async () => {
  const matrix = (values: number[]) => JSON.stringify({ defines: { K: values, UNUSED: [false, true] } });
  const folder = folderWith({ 'a.frag': shader('color = vec4(K);'), 'v.json': matrix([1, 2, 3]) });
  const manifest = (out: string) => readFileSync(join(folder, out, 'a.frag.wgsl.variants.json'), 'utf8');
  const next = watching('compile a.frag --variants v.json --out-dir one -j 1', folder);
  expect(call('compile a.frag --variants v.json --out-dir two -j 2', folder).status).toBe(0);
  await next();
  expect(manifest('two')).toBe(manifest('one'));
  writeFiles(folder, { 'v.json~': matrix([4]) });
  renameSync(join(folder, 'v.json~'), join(folder, 'v.json'));
  await next();
  expect([manifest('one').match(/K=\d/g), readdirSync(join(folder, 'one')).length]).toEqual([['K=4', 'K=4'], 2]);
});

describe('for Bazel', () => {
  it('takes its last arguments from a flag file', () => {
    const folder = folderWith({
      'a b.frag': shader('color = vec4(K);'),
      flags: '-DK=1 + 2\r\na b.frag\r\n',
      '@x.frag': GOOD,
    });
    expect(call('compile @flags', folder).stdout).toContain('vec4f(3.0)');
    expect(call('compile @x.frag', folder).stdout).toContain('vec4f(0.5)');
  });

  it('answers requests in turn, and reads the files anew for each', async () => {
    const folder = folderWith({ 'a.frag': shader('color = vec4(K);', '#include "k.h"'), 'box/a.frag': BAD });
    const child = spawn(process.execPath, [program, 'compile', '--persistent_worker'], { cwd: folder });
    onTestFinished(() => void child.kill());
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    const ask = async (request: object) => {
      child.stdin.write(`${JSON.stringify(request)}\n`);
      return JSON.parse((await lines.next()).value);
    };
    for (const value of [1, 2]) {
      writeFiles(folder, { 'k.h': `#define K ${value} + 0` });
      expect(await ask({ arguments: ['a.frag', '-o', 'a.wgsl'] })).toEqual({ exitCode: 0, output: '', requestId: 0 });
      expect(readFileSync(join(folder, 'a.wgsl'), 'utf8')).toContain(`vec4f(${value}.0)`);
      expect(await ask({ arguments: ['a.frag'], sandboxDir: 'box', requestId: value })).toEqual({
        exitCode: 1,
        output: expect.stringMatching(/^a.frag:5:11: error/),
        requestId: value,
      });
    }
    for (const args of [['-'], ['a.frag', '--watch'], ['--nonsense']])
      expect(await ask({ arguments: args })).toMatchObject({ exitCode: 2, output: expect.stringContaining('error') });
    for (const name of ['rules', 'passes']) {
      writeFiles(folder, { 'config.mjs': `throw new Error('no ${name}');` });
      expect((await ask({ arguments: ['a.frag', '--config', 'config.mjs'] })).output).toContain(`no ${name}`);
    }
    child.stdin.write('\x05\n\x03abc');
    expect(await new Promise((ended) => child.on('exit', ended))).toBe(2);
  });
});
