/**
 * The packed package: how large its entries are once a user's bundler has minified them, and that those bundles, whose
 * private properties the build has renamed, give just what the source gives. `--slice` compares a part of the corpus.
 */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { loadShader } from '../src/cpu/index.js';
import { type CompileOptions, compile } from '../src/index.js';
import { cases, corpus, Score } from './setup.js';
import { sourceOf } from './sizes.js';
import { packedPackage } from './web/project.js';

/** Bytes after gzip. Where a bundle misses its aim, the check only stops it from growing. */
const SIZES: Record<string, { aim: number; largest: Record<string, number> }> = {
  tepui: { aim: 220_000, largest: { esbuild: 230_000, vite: 220_000 } },
  'tepui/webgpu': { aim: 120_000, largest: { esbuild: 166_000, vite: 160_000 } },
};

const SETTINGS: CompileOptions[] = [
  { target: 'wgsl', sourceMap: true },
  { target: 'glsl-es', minify: true },
  { target: 'spirv', debug: true, inline: 'all' },
  { target: 'ir', optimize: false },
  { target: 'wgsl', lower: 'all', minify: true },
];
const SLICE = 16;

const { values: flags } = parseArgs({ options: { slice: { type: 'boolean' } } });
const score = new Score();
const project = mkdtempSync(join(tmpdir(), 'tepui-size-'));

function install(): void {
  const folder = join(project, 'node_modules/tepui');
  mkdirSync(folder, { recursive: true });
  execFileSync('tar', ['-xzf', packedPackage(project), '-C', folder, '--strip-components=1']);
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'));
}

const BUNDLERS: Record<string, (input: string) => Promise<string>> = {
  async esbuild(input) {
    const settings = { bundle: true, minify: true, format: 'esm', write: false } as const;
    const { outputFiles, warnings } = await esbuild.build({ entryPoints: [input], ...settings });
    assert.equal(warnings.length, 0, 'esbuild warns');
    return outputFiles[0].text;
  },
  async vite(input) {
    const build = { write: false, rolldownOptions: { input, preserveEntrySignatures: 'strict' } } as const;
    const result = await vite.build({ root: project, configFile: false, logLevel: 'error', build });
    return (result as vite.Rollup.RollupOutput).output[0].code;
  },
};

/** A module that uses all that an entry exports. */
function userOf(entry: string): string {
  const file = join(project, 'main.js');
  writeFileSync(file, `export * from '${entry}';`);
  return file;
}

async function loadBundled<Entry>(entry: string): Promise<Entry> {
  const file = join(project, `${entry.replace('/', '-')}.mjs`);
  writeFileSync(file, await BUNDLERS.esbuild(userOf(entry)));
  return import(pathToFileURL(file).href);
}

async function outcome(action: () => unknown): Promise<unknown> {
  try {
    return await action();
  } catch (error) {
    const { name, message, diagnostics } = error as Error & { diagnostics?: unknown };
    return { name, message, diagnostics };
  }
}

async function checkSame<Fn>(name: string, pair: [Fn, Fn], use: (fn: Fn) => unknown): Promise<void> {
  await score.check(name, async () =>
    assert.deepEqual(await outcome(() => use(pair[0])), await outcome(() => use(pair[1]))),
  );
}

async function checkSizes(): Promise<void> {
  for (const [entry, { aim, largest }] of Object.entries(SIZES)) {
    for (const [name, bundle] of Object.entries(BUNDLERS)) {
      await score.check(`${entry} by ${name}`, async () => {
        const size = gzipSync(await bundle(userOf(entry)), { level: 9 }).length;
        console.log(
          `${entry} by ${name}: ${size} bytes gzipped${size > aim ? `, which misses the aim of ${aim}` : ''}`,
        );
        assert(size <= largest[name], `it may be ${largest[name]} at most`);
      });
    }
  }
}

const isChosen = (_: unknown, i: number): boolean => !flags.slice || i % SLICE === 0;

async function checkCompiling(): Promise<void> {
  const bundled = await loadBundled<{ compile: typeof compile }>('tepui');
  for (const [i, shader] of [...corpus('glsl'), ...corpus('spirv')].filter(isChosen).entries()) {
    for (const settings of flags.slice ? [SETTINGS[i % SETTINGS.length]] : SETTINGS) {
      await checkSame(`${shader.path} with ${JSON.stringify(settings)}`, [bundled.compile, compile], (fn) =>
        fn(sourceOf(shader), { stage: shader.stage, ...settings }),
      );
    }
  }
}

async function checkRunning(): Promise<void> {
  const bundled = await loadBundled<{ loadShader: typeof loadShader }>('tepui/cpu');
  for (const { name, text, stage, input, output } of cases().filter(isChosen)) {
    for (const engine of ['interpreter', 'simd'] as const) {
      await checkSame(`${name} on ${engine}`, [bundled.loadShader, loadShader], async (load) => {
        const buffers = { 0: Uint32Array.from(input ?? []), 1: new Uint32Array(output?.length ?? 0) };
        await load(text, { stage, engine }).dispatch([1, 1, 1], { buffers });
        return buffers;
      });
    }
  }
}

/** Its workers are a file of their own, which only the build makes. */
function checkCommandLine(): void {
  const files = ['water.frag', 'lit.vert'];
  const flags = ['--out-dir', project, '--jobs', '2'];
  execFileSync(process.execPath, [join(project, 'node_modules/tepui/dist/cli.js'), 'compile', ...files, ...flags], {
    cwd: 'examples',
  });
  const { code } = compile(readFileSync('examples/water.frag', 'utf8'), { stage: 'fragment' });
  assert.equal(readFileSync(join(project, 'water.frag.wgsl'), 'utf8'), code);
}

try {
  install();
  await score.check('the command line', checkCommandLine);
  await checkSizes();
  await checkCompiling();
  await checkRunning();
} finally {
  rmSync(project, { recursive: true });
}
score.finish('bundle size');
