/**
 * A new user's project: the packed package in an empty folder, the files of the guide, and four bundlers. `--slice`
 * takes Vite and esbuild, and leaves out their watch modes, but not Vite's server.
 */
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { runInNewContext } from 'node:vm';
import type { Page } from 'playwright-core';
import { openDevice } from '../test/support/dawn.js';
import { PROJECT_PAGES } from '../test/support/manual.js';
import { CHECKOUT } from './packed.js';
import { Score } from './setup.js';
import { launch, PATIENCE, visit } from './web/browser.js';
import { enterProject, typeErrors, write } from './web/project.js';
import { wgslErrors } from './wgsl/validate.js';

const project = enterProject(PROJECT_PAGES.bundlers, ['vite', 'esbuild', 'rollup', 'webpack']);
// The development server refuses a link that leads out of the project, so the library of shaders is copied.
fs.cpSync(`${CHECKOUT}/judges/node_modules/lygia`, 'node_modules/lygia', { recursive: true });

const PALETTE = fs.readFileSync('src/palette.glsl', 'utf8');

/** The checks look for `depth` in the output, so nothing can be folded into it. */
const palette = (depth: string): string => PALETTE.replace('0.5', depth);
const MISTAKE = palette('0.5').replace('height) *', 'hieght) *');
const MISTAKE_MESSAGE = /^(?=.*src\/palette\.glsl:5:2[45]\b).*'hieght' is not declared/s;

const REPORT = "import { code } from './fallback.js';\nglobalThis.built = { water, loadWater, fallback: code };\n";
fs.appendFileSync('src/main.js', REPORT);

const use = createRequire(join(project, 'package.json'));
const load = (name: string) => import(pathToFileURL(use.resolve(name)).href);
const configOf = async (name: string) => (await load(`./${name}`)).default;

/** Hears how each build ends: with nothing, or with its errors. */
type Listener = (errors?: string) => void;

/** Builds into dist/, once or at each change. Gives the way to stop. */
type Bundler = (watch: boolean, done: Listener) => Promise<(() => unknown) | undefined>;

function rollupEvents(watcher: { on(name: string, hear: unknown): void; close(): unknown }, done: Listener) {
  let errors: string | undefined;
  watcher.on('event', ({ code, error }: { code: string; error: Error }) => {
    if (code === 'START' || code === 'ERROR') errors = error?.message;
    if (code === 'END') done(errors);
  });
  return () => watcher.close();
}

const BUNDLERS: Record<string, Bundler> = {
  async vite(watch, done) {
    const { build } = await load('vite');
    const output = { entryFileNames: 'main.js' };
    const settings = { modulePreload: false, watch: watch ? {} : null, rollupOptions: { output } };
    const result = await build({ logLevel: 'silent', build: settings });
    return watch ? rollupEvents(result, done) : void done();
  },
  async rollup(watch, done) {
    const [rollup, config] = [use('rollup'), await configOf('rollup.config.js')];
    if (watch) return rollupEvents(rollup.watch(config), done);
    await (await rollup.rollup(config)).write(config.output);
    return void done();
  },
  async esbuild(watch, done) {
    const [esbuild, config] = [use('esbuild'), await configOf('esbuild.config.js')];
    const onEnd = async ({ errors }: { errors: object[] }) => {
      done((await esbuild.formatMessages(errors, { kind: 'error' }))[0]);
    };
    const listener = { name: 'listener', setup: (build: { onEnd(hear: unknown): void }) => build.onEnd(onEnd) };
    const plugins = [...config.plugins, listener];
    // esbuild keeps the working folder that it was loaded in, and tsx may have loaded it in the checkout.
    const context = await esbuild.context({ ...config, absWorkingDir: project, logLevel: 'silent', plugins });
    await (watch ? context.watch() : context.rebuild().catch(() => {}));
    return () => context.dispose();
  },
  async webpack(watch, done) {
    const config = { ...use('./webpack.config.cjs'), watch, devtool: 'source-map', optimization: { minimize: false } };
    const compiler = use('webpack')(config, (error?: Error, stats?: { toString(preset: string): string }) =>
      done(error?.message ?? (stats?.toString('errors-warnings').match(/(ERROR|WARNING).*/s)?.[0] || undefined)),
    );
    return () => new Promise((closed) => compiler.close(closed));
  },
};

/** Resolves with the build's errors, if any. */
async function buildOnce(bundler: Bundler): Promise<string | undefined> {
  fs.rmSync('dist', { recursive: true, force: true });
  let started: ReturnType<Bundler> | undefined;
  const errors = await new Promise<string | undefined>((done) => {
    started = bundler(false, done).catch((error) => void done(error.message));
  });
  await (await started)?.();
  return errors;
}

function runBundle() {
  const page: {
    built?: { water: { code: string }; loadWater(device: GPUDevice): { values: Float32Array }; fallback: string };
  } = {};
  runInNewContext(fs.readFileSync('dist/main.js', 'utf8').replace(/^export .*/m, ''), page);
  return page.built as Required<typeof page>['built'];
}

async function until(what: string, holds: () => unknown): Promise<void> {
  for (const start = Date.now(); !holds(); await sleep(50)) assert(Date.now() - start < PATIENCE / 3, `never ${what}`);
}

async function checkWatching(bundler: Bundler): Promise<void> {
  let last: { errors?: string } | undefined;
  write('src/palette.glsl', MISTAKE);
  const stop = await bundler(true, (errors) => {
    last = { errors };
  });
  const after = async (change: () => void, what: string, holds: (errors?: string) => unknown): Promise<void> => {
    // A watcher needs a moment to start on the files of the last build.
    await sleep(700);
    last = undefined;
    change();
    await until(what, () => last && holds(last.errors));
  };
  const save = (depth: string) =>
    after(
      () => write('src/palette.glsl', palette(depth)),
      `built with ${depth}`,
      (errors) => !errors && runBundle().water.code.includes(depth),
    );
  try {
    await until('failed', () => last?.errors);
    await save('0.625');
    await save('0.375');
    await after(
      () => fs.rmSync('src/palette.glsl'),
      'missed the include',
      (errors) => errors?.includes('palette.glsl'),
    );
    await save('0.875');
  } finally {
    await stop?.();
  }
}

const isSlice = process.argv.includes('--slice');
const score = new Score();
const device = await openDevice(['backend=null']);
for (const [name, bundler] of Object.entries(BUNDLERS)) {
  if (isSlice && name !== 'vite' && name !== 'esbuild') continue;
  await score.check(`${name} builds`, async () => {
    write('src/palette.glsl', palette('0.5625'));
    assert.equal(await buildOnce(bundler), undefined);
    const { water, loadWater, fallback } = runBundle();
    assert.deepEqual(await wgslErrors(water.code), []);
    assert.match(water.code, /0\.5625/);
    assert.deepEqual([...loadWater(device).values], [0, 0, 0, 0, 0, 0.2, 0.4, 0].map(Math.fround));
    assert.match(fallback, /^#version 300 es.*\b0\.25\b/s);
    assert(!fs.readFileSync('dist/main.js', 'utf8').includes(project), "the bundle holds the machine's paths");
  });
  await score.check(`${name} names the included file's line`, async () => {
    write('src/palette.glsl', MISTAKE);
    const errors = (await buildOnce(bundler)) ?? '';
    assert.match(errors, MISTAKE_MESSAGE);
    assert.match(errors, /return mix\(bed, deep, hieght/);
    assert.doesNotMatch(errors, /\bat .*node_modules\/tepui/);
  });
  if (!isSlice) await score.check(`${name} watches`, () => checkWatching(bundler));
}

await score.check('wrong names and values are type errors', () => {
  assert.equal(typeErrors('src/frame.ts', 'vite.config.js', 'vite.linked.config.js', 'esbuild.config.js'), '');
  const mistakes = [
    'water.bindings.riverBed;',
    'water.inputs.st;',
    'water.reflection.binding;',
    'const a: Partial<Uniforms> = { deepColour: [0, 0, 0] };',
    'const b: Partial<Uniforms> = { deepColor: [0, 0] };',
    "(await import('tepui/plugin')).vite({ target: 'hlsl' });",
  ];
  write('src/wrong.ts', [...mistakes, "import water, { type Uniforms } from './water.frag';"].join('\n'));
  const lines = [...typeErrors('src/wrong.ts').matchAll(/^src\/wrong\.ts\((\d+),/gm)].map(([, line]) => Number(line));
  assert.deepEqual(lines, [1, 2, 3, 4, 5, 6]);
});

const browser = await launch();

async function withServer(html: string, action: (page: Page, origin: string) => Promise<void>): Promise<void> {
  const server = await (await load('vite')).createServer({
    logLevel: 'silent',
    server: { host: '127.0.0.1', port: 0 },
  });
  try {
    const [origin] = (await server.listen()).resolvedUrls.local;
    const { page } = await visit(browser, origin + html);
    await action(page, origin);
    await page.close();
  } finally {
    await server.close();
  }
}

async function saveAndSee(page: Page, depth: string): Promise<void> {
  write('src/palette.glsl', palette(depth));
  await page.waitForFunction(`globalThis.built?.water.code.includes('${depth}')`);
}

await score.check("Vite's server shows errors in its overlay, and reloads", () => {
  write('src/palette.glsl', MISTAKE);
  return withServer('index.html', async (page) => {
    const overlay = page.locator('vite-error-overlay');
    assert.match(await overlay.locator('.file').innerText(), /src\/palette\.glsl:5:24$/);
    assert.match(await overlay.locator('.message').innerText(), MISTAKE_MESSAGE);
    await saveAndSee(page, '0.625');
    fs.rmSync('src/palette.glsl');
    assert.match(await overlay.locator('.message').innerText(), /src\/water\.frag:4:.*palette\.glsl/);
    await saveAndSee(page, '0.375');
  });
});

await score.check("Vite's server swaps a shader that is accepted, and gives none from outside the project", () => {
  write('live.html', '<script type="module">globalThis.built = (await import("/src/live.js")).current</script>');
  return withServer('live.html', async (page, origin) => {
    await page.waitForFunction('globalThis.stayed = globalThis.built');
    await saveAndSee(page, '0.875');
    assert(await page.evaluate('globalThis.stayed'), 'the page was loaded again');
    const outside = await fetch(`${origin}@fs${CHECKOUT}/examples/water.frag?import`);
    assert.doesNotMatch(await outside.text(), /riverbed/);
  });
});

await browser.close();

await score.check('linked stages agree', async () => {
  write('src/palette.glsl', palette('0.5'));
  const VERTEX = 'uniform float zoom; in vec4 position; out vec2 unread, uv;';
  write(
    'src/water.vert',
    `#version 300 es\n${VERTEX} void main() { gl_Position = position * zoom; uv = unread = position.xy; }`,
  );
  const { runnerImport } = await load('vite');
  const { module } = await runnerImport('/src/water.frag', await configOf('vite.linked.config.js'));
  const { outputs } = module.vertex.reflection;
  assert.equal(outputs.find(({ name }: { name: string }) => name === 'uv').location, module.inputs.uv.location);
  assert.deepEqual(module.vertex.uniforms, module.uniforms);
});

score.finish('bundlers');
