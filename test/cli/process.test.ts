/** What only the built program shows: threads, standard input and watching. */
import { spawn, spawnSync } from 'node:child_process';
import { readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { build } from 'esbuild';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { writeFiles } from '../support/folders.js';
import { BAD, folderWith, GOOD, shader, tepui } from './call.js';

const outdir = resolve('dist/test');
const program = join(outdir, 'cli.js');

const { metafile } = await build({
  entryPoints: { cli: 'src/cli/main.ts', 'cli-worker': 'src/cli/worker.ts' },
  ...{ outdir, bundle: true, splitting: true, format: 'esm', platform: 'node', packages: 'external' },
  metafile: true,
});
afterAll(() => rmSync(outdir, { recursive: true }));

const call = (line: string, cwd: string, input = '') =>
  spawnSync(process.execPath, [program, ...line.split(' ')], { cwd, input, encoding: 'utf8' });

it('loads no pool, watcher, PNG code or CPU engine to compile a shader', () => {
  const loaded = new Set(['src/cli/main.ts', 'src/cli/compile-command.ts']);
  for (const file of loaded) {
    for (const { path, kind } of metafile.inputs[file]?.imports ?? [])
      if (kind === 'import-statement') loaded.add(path);
  }
  expect(loaded).toContain('commander');
  expect([...loaded].filter((name) => /tinypool|chokidar|pngjs|^src\/cpu/.test(name))).toEqual([]);
});

it('reads standard input, which includes from the current folder', () => {
  const folder = folderWith({ 'k.h': '#define K 3' });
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

it('watches includes, files that were missing, and folders', async () => {
  const folder = folderWith({
    'src/a.frag': shader('color = vec4(K);', '#include "lib/deep/k.h"'),
    'src/b.frag': GOOD,
  });
  const child = spawn(process.execPath, [program, ...'compile src --out-dir out -I include --watch'.split(' ')], {
    cwd: folder,
  });
  onTestFinished(() => void child.kill());
  const lines = createInterface(child.stderr)[Symbol.asyncIterator]();
  const next = async (pattern = /^Compiled .*?failing/): Promise<string> =>
    pattern.exec((await lines.next()).value)?.[0] ?? next(pattern);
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
    save(name, `#define K ${value}`);
    expect(await next()).toBe('Compiled 1 of 2; 0 failing');
    expect(output()).toContain(`vec4f(${value}.0)`);
  }
  save('src/lib/deep/k.h', '#error');
  expect(await next()).toBe('Compiled 1 of 2; 1 failing');
  expect(output()).toContain('vec4f(3.0)');
  save('src/c.frag', GOOD);
  expect(await next()).toBe('Compiled 1 of 3; 1 failing');
  save('src/c.frag.glsl', GOOD);
  expect(await next(/would both be written/)).toBeTruthy();
  expect(statSync(join(folder, 'out/b.frag.wgsl')).ino).toBe(ino);
});
