/**
 * The plugin's target `text` beside vite-plugin-glsl: on the guide's three.js page in Chromium, and on the files of lygia.
 * `--slice` takes every tenth of those.
 */
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type Plugin, type Rollup } from 'vite';
import { PROJECT_PAGES } from '../test/support/manual.js';
import { CHECKOUT, loadEntry } from './packed.js';
import { difference, isFlat } from './pictures/compare.js';
import { Score } from './setup.js';
import { launch, serve } from './web/browser.js';
import { enterProject, write } from './web/project.js';
import { screenshot } from './web/screenshot.js';

const project = enterProject(PROJECT_PAGES['shader-text'], ['three', 'lygia']);
const tepui = await loadEntry('tepui/plugin');
const glsl = await import(pathToFileURL(join(CHECKOUT, 'judges/node_modules/vite-plugin-glsl/src/index.js')).href);
const peer = (): Promise<Plugin> => glsl.default({ warnDuplicatedImports: false });
const isSlice = process.argv.includes('--slice');
const score = new Score();

const server = await serve({ '/': join(project, 'dist') });
const browser = await launch();
try {
  const draw = async (settings: object): Promise<Float32Array> => {
    await build({ root: project, logLevel: 'error', ...settings });
    return screenshot(browser, server.origin, 'Marble');
  };
  const expected = await draw({ configFile: false, plugins: [peer()] });
  for (const mode of isSlice ? ['production'] : ['production', 'development']) {
    await score.check(`the page draws the same in ${mode}`, async () => {
      assert(!isFlat(expected), 'the picture shows nothing');
      assert.equal(difference(expected, await draw({ mode })), 0);
    });
  }
} finally {
  await browser.close();
  server.close();
}

const LYGIA = 'node_modules/lygia';

/** Whether all that a file includes is there. A few of lygia's are not, and neither plugin takes those. */
function isWhole(file: string, open: string[] = []): boolean {
  if (!fs.existsSync(file) || open.includes(file)) return false;
  const includes = fs.readFileSync(file, 'utf8').matchAll(/^\s*#include "(.*)"/gm);
  return [...includes].every(([, path]) => isWhole(resolve(file, '..', path), [...open, file]));
}

const files = fs
  .readdirSync(LYGIA, { recursive: true, encoding: 'utf8' })
  .filter((name) => /\.(glsl|wgsl)$/.test(name))
  .sort()
  .map((name) => resolve(LYGIA, name))
  .filter((file, i) => (!isSlice || i % 10 === 0) && isWhole(file));
write('all.js', files.map((file, i) => `export { default as _${i} } from ${JSON.stringify(file)};`).join('\n'));

async function importAll(title: string, plugin: Plugin | Promise<Plugin>): Promise<string[]> {
  const start = process.cpuUsage();
  const settings = { write: false, minify: false, lib: { entry: 'all.js', formats: ['es' as const] } };
  const result = await build({
    root: project,
    configFile: false,
    logLevel: 'error',
    plugins: [plugin],
    build: settings,
  });
  const { user, system } = process.cpuUsage(start);
  const [{ output }] = result as Rollup.RollupOutput[];
  const texts = await import(`data:text/javascript;base64,${Buffer.from(output[0].code).toString('base64')}`);
  const all: string[] = files.map((_, i) => texts[`_${i}`]);
  const milliseconds = Math.round((user + system) / 1000);
  console.log(`${title}: ${all.length} files, ${all.join('').length} characters, ${milliseconds} ms of CPU time`);
  return all;
}

/** The tokens of a text, and the ends of its directives. */
function tokensOf(text: string): string {
  const code = text.replace(/\\\r?\n/g, '').replace(/\/\/.*|\/\*[\s\S]*?\*\//g, ' ');
  const tokens = code.replace(/^[ \t]*#.*/gm, '$& ¶').match(/[\w.]+|[-+*/%<>=!&|^]+|\S/g);
  return tokens?.join(' ') ?? '';
}

const expected = await importAll('vite-plugin-glsl', peer());
for (const minify of [false, true]) {
  const actual = await importAll(`minify ${minify}`, tepui.vite({ target: 'text', minify, types: false }) as Plugin);
  await score.check(`lygia has the same tokens, with minify ${minify}`, () => {
    assert(files.length > 50, 'lygia is missing');
    assert.deepEqual(
      files.filter((_, i) => tokensOf(actual[i]) !== tokensOf(expected[i])),
      [],
    );
  });
}
score.finish('shader text');
