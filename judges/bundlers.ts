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
import { promisify } from 'node:util';
import { runInNewContext } from 'node:vm';
import type { Page } from 'playwright-core';
import { openDevice } from '../test/support/dawn.js';
import { PROJECT_PAGES } from '../test/support/manual.js';
import { CHECKOUT } from './packed.js';
import { Score } from './setup.js';
import { launch, PATIENCE, visit } from './web/browser.js';
import { enterProject, typeErrors, write } from './web/project.js';
import { wgslErrors } from './wgsl/validate.js';

const project = enterProject(PROJECT_PAGES.bundlers, ['vite', 'esbuild', 'rollup', 'webpack', 'wesl']);
// The development server refuses a link that leads out of the project, so the library of shaders is copied.
fs.cpSync(`${CHECKOUT}/judges/node_modules/lygia`, 'node_modules/lygia', { recursive: true });

const PALETTE = fs.readFileSync('src/palette.glsl', 'utf8');

/** The checks look for `depth` in the output, so nothing can be folded into it. */
const palette = (depth: string): string => PALETTE.replace('0.5', depth);
const MISTAKE = palette('0.5').replace('height) *', 'hieght) *');
const MISTAKE_MESSAGE = /^(?=.*src\/palette\.glsl:5:2[45]\b).*'hieght' is not declared/s;

const HAZE = fs.readFileSync('src/haze.wesl', 'utf8');

const REPORT = `import { code } from './fallback.js';
import sky from './sky.wgsl';
import { sources } from './sky-fallback.js';
globalThis.built = { water, loadWater, fallback: code, sky, sources };
`;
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
    built?: {
      water: { code: string };
      loadWater(device: GPUDevice): { values: Float32Array };
      fallback: string;
      sky: { code: string };
      sources: { vertex: string; fragment: string };
    };
  } = {};
  runInNewContext(fs.readFileSync('dist/main.js', 'utf8').replace(/^export .*/m, ''), page);
  return page.built as Required<typeof page>['built'];
}

/**
 * Makes a change, and waits for its effect. A bundler does not say when its watcher has started, and may miss a change
 * that comes earlier. So the change is repeated, at intervals that double so that a slow build gets to finish.
 */
async function changeUntil(what: string, change: () => void, effect: Promise<unknown>): Promise<void> {
  const seen = effect.then(() => true);
  for (let interval = 2000; interval < PATIENCE; interval *= 2) {
    change();
    const timer = new AbortController();
    const late = sleep(interval, false, { signal: timer.signal });
    if (await Promise.race([seen, late]).finally(() => timer.abort())) return;
  }
  assert.fail(`never ${what}`);
}

/** A deletion can be repeated only after the file is back. */
function deletePalette(): void {
  if (!fs.existsSync('src/palette.glsl')) write('src/palette.glsl', palette('0.5'));
  fs.rmSync('src/palette.glsl');
}

async function checkWatching(bundler: Bundler): Promise<void> {
  // A build's output is read when it has just ended, and so never while the next one writes it.
  let onBuilt: Listener = () => {};
  const after = (change: () => void, what: string, holds: (errors?: string) => unknown): Promise<void> => {
    const built = new Promise<void>((done) => {
      onBuilt = (errors) => void (holds(errors) && done());
    });
    return changeUntil(what, change, built);
  };
  const writeMistake = (): void => void write('src/palette.glsl', MISTAKE);
  const failed = after(writeMistake, 'failed', (errors) => errors);
  const stop = await bundler(true, (errors) => onBuilt(errors));
  const save = (depth: string) =>
    after(
      () => write('src/palette.glsl', palette(depth)),
      `built with ${depth}`,
      (errors) => !errors && runBundle().water.code.includes(depth),
    );
  try {
    await failed;
    await save('0.625');
    await save('0.375');
    await after(deletePalette, 'missed the include', (errors) => errors?.includes('palette.glsl'));
    await save('0.875');
    await after(
      () => write('src/haze.wesl', HAZE.replace('0.125', '0.4375')),
      'built with the imported WESL',
      (errors) => !errors && runBundle().sky.code.includes('0.4375'),
    );
  } finally {
    write('src/haze.wesl', HAZE);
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
    const { water, loadWater, fallback, sky, sources } = runBundle();
    assert.deepEqual(await wgslErrors(sky.code), []);
    assert.match(sky.code, /0\.125/);
    assert.match(sources.fragment, /^#version 300 es.*\b0\.75\b/s);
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
  await score.check(`${name} names the imported WESL's line`, async () => {
    write('src/palette.glsl', PALETTE);
    write('src/haze.wesl', HAZE.replace('exp(-height)', 'exp(height > 0)'));
    const errors = (await buildOnce(bundler)) ?? '';
    write('src/haze.wesl', HAZE);
    assert.match(errors, /^(?=.*src\/haze\.wesl:5:(9|10)\b).*return exp\(height > 0\)/s);
  });
  if (!isSlice) await score.check(`${name} watches`, () => checkWatching(bundler));
}

/** A part of a shader, which an application joins to others. tepui could not compile it. */
const PART = 'fn part() -> f32 { return elsewhere(); }';

/** How a project already loads WGSL: the bundler, an import that must give `PART` or its URL, and the settings for it. */
const OTHER_WAYS: [bundler: string, line: string, settings?: object][] = [
  ['vite', "import part from './part.wgsl?raw';"],
  ['vite', "import part from './part.wgsl?url';"],
  ['vite', "import part from './part.wgsl';", { assetsInclude: '**/part.wgsl' }],
  ['webpack', "import part from './part.wgsl?raw';", { rules: [{ resourceQuery: /raw/, type: 'asset/source' }] }],
  ['webpack', "import part from './part.wgsl';", { rules: [{ oneOf: [{ test: /\.wgsl$/, type: 'asset/source' }] }] }],
  ['webpack', "const part = new URL('./part.wgsl', import.meta.url);"],
];

for (const [name, line, settings] of OTHER_WAYS.filter(([name]) => !isSlice || name === 'vite')) {
  await score.check(`${name} keeps ${line}`, async () => {
    write('src/part.wgsl', PART);
    write('src/other.js', `${line} globalThis.part = part;`);
    fs.rmSync('dist', { recursive: true, force: true });
    if (name === 'vite') {
      const build = { assetsInlineLimit: 0, rollupOptions: { input: 'src/other.js' } };
      await (await load('vite')).build({ logLevel: 'silent', build, ...settings });
    } else {
      const config = { ...use('./webpack.config.cjs'), entry: './src/other.js', module: settings };
      const stats = await promisify(use('webpack'))(config);
      assert(!stats.hasErrors(), stats.toString('errors-only'));
    }
    const files = fs.readdirSync('dist', { recursive: true, encoding: 'utf8' }).filter((file) => file.includes('.'));
    assert(files.some((file) => fs.readFileSync(join('dist', file), 'utf8').includes(PART)));
  });
}

await score.check('vite builds a worker that imports a shader', async () => {
  write('src/palette.glsl', palette('0.6875'));
  write('src/spawn.js', "new Worker(new URL('./worker.js', import.meta.url), { type: 'module' });");
  const build = { write: false, rollupOptions: { input: 'src/spawn.js' } };
  const { output } = await (await load('vite')).build({ logLevel: 'silent', build });
  const { source } = output.find(({ fileName }: { fileName: string }) => fileName.includes('worker'));
  let posted = '';
  runInNewContext(source, { postMessage: (code: string) => (posted = code) });
  assert.match(posted, /@fragment.*0\.6875|0\.6875.*@fragment/s);
});

await score.check("WGSL's tables make a pipeline, and its names have types", async () => {
  const { module } = await (await load('vite')).runnerImport('/src/sky.ts', await configOf('vite.config.js'));
  device.pushErrorScope('validation');
  module.skyPipeline(device);
  assert.equal((await device.popErrorScope())?.message, undefined);
  const mistakes = ['sky.entryPoints.pain;', 'sky.overrides.exposur;', 'const a: Constants = { exposur: 1 };'];
  write('src/wrong-sky.ts', [...mistakes, "import sky, { type Constants } from './sky.wgsl';"].join('\n'));
  const errors = typeErrors('src/sky.ts', 'src/wrong-sky.ts').match(/^\S+\(\d+/gm);
  assert.deepEqual(errors, ['src/wrong-sky.ts(1', 'src/wrong-sky.ts(2', 'src/wrong-sky.ts(3']);
});

await score.check('wrong names and values are type errors', () => {
  assert.equal(typeErrors('src/frame.ts', 'vite.config.js', 'vite.linked.config.js', 'esbuild.config.js'), '');
  const mistakes = [
    'water.bindings.riverBed;',
    'water.inputs.st;',
    'water.reflection.binding;',
    'const a: Partial<Uniforms> = { deepColour: [0, 0, 0] };',
    'const b: Partial<Uniforms> = { deepColor: [0, 0] };',
    "(await import('tepui/plugin')).vite({ inline: 'none' });",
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

function saveAndSee(page: Page, depth: string): Promise<void> {
  const shown = page.waitForFunction(`globalThis.built?.water.code.includes('${depth}')`);
  return changeUntil(`showed ${depth}`, () => write('src/palette.glsl', palette(depth)), shown);
}

await score.check("Vite's server shows errors in its overlay, and reloads", () => {
  write('src/palette.glsl', MISTAKE);
  return withServer('index.html', async (page) => {
    const overlay = page.locator('vite-error-overlay');
    assert.match(await overlay.locator('.file').innerText(), /src\/palette\.glsl:5:24$/);
    assert.match(await overlay.locator('.message').innerText(), MISTAKE_MESSAGE);
    await saveAndSee(page, '0.625');
    await changeUntil('missed the include', deletePalette, overlay.locator('.message').waitFor());
    assert.match(await overlay.locator('.message').innerText(), /src\/water\.frag:4:.*palette\.glsl/);
    await saveAndSee(page, '0.375');
    const shown = page.waitForFunction("globalThis.built?.sky.code.includes('0.4375')");
    await changeUntil('showed the WESL', () => write('src/haze.wesl', HAZE.replace('0.125', '0.4375')), shown);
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
