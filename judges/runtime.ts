/**
 * The project of the guide on `tepui/runtime`: Vite builds its three pages from the packed package, and Chromium runs them.
 * The pictures must be those that the CPU draws from the sources, and the first page may ship 8 kB of tepui, gzipped.
 */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build, type Rollup } from 'vite';
import type { RenderOptions } from '../src/cpu/index.js';
import { PROJECT_PAGES } from '../test/support/manual.js';
import { CHECKOUT, loadEntry } from './packed.js';
import { difference, isFlat, percent } from './pictures/compare.js';
import { Score } from './setup.js';
import { launch, serve } from './web/browser.js';
import { enterProject, typeErrors, write } from './web/project.js';
import { screenshot } from './web/screenshot.js';

const MOST_BYTES = 8000;

const project = enterProject(PROJECT_PAGES.runtime, []);
const { loadShaderFile } = await loadEntry('tepui/node');
const HTML = readFileSync('index.html', 'utf8');

/** Builds the page with one script, and gives the gzipped size of tepui's modules, which get a chunk of their own. */
async function buildPage(script: string): Promise<number> {
  write('index.html', HTML.replace('rings', script));
  const output = { codeSplitting: { groups: [{ name: 'tepui', test: /node_modules.tepui/ }] } };
  const built = (await build({
    root: project,
    logLevel: 'error',
    build: { rolldownOptions: { output } },
  })) as Rollup.RollupOutput;
  const chunk = built.output.find(({ name }) => name === 'tepui') as Rollup.OutputChunk;
  const size = gzipSync(chunk.code, { level: 9 }).length;
  console.log(`${script}: ${size} bytes of tepui, gzipped`);
  return size;
}

const score = new Score();
const server = await serve({ '/': join(project, 'dist') });
const browser = await launch();

async function checkPicture(name: string, title: string, settings: Partial<RenderOptions>, stray: number) {
  const shader = loadShaderFile({ vertex: `src/${name}.vert`, fragment: `src/${name}.frag` });
  const { data } = await shader.render({ width: 128, height: 128, clearColor: [0, 0, 0, 1], ...settings });
  const expected = Float32Array.from(data, (byte) => byte / 255);
  assert(!isFlat(expected), 'the picture shows nothing');
  const share = difference(expected, await screenshot(browser, server.origin, title));
  console.log(`${name}: ${percent(share)} of the pixels differ`);
  assert(share <= stray, `${percent(share)} of the pixels differ`);
}

try {
  await score.check('the first page is small', async () => assert((await buildPage('rings')) <= MOST_BYTES));
  await score.check('it draws', () => {
    const sources = [
      { tint: [1, 0.5, 0], place: [30, 40] },
      { tint: [0, 0.5, 1], place: [100, 110] },
    ];
    return checkPicture('rings', 'Rings', { vertexCount: 3, uniforms: { spacing: 3, sources } }, 0);
  });
  await score.check('points are drawn', async () => {
    await buildPage('stars');
    // The rasterizers snap corners to different fractions of a pixel, which moves some edges.
    await checkPicture('stars', 'Stars', { topology: 'point-list', vertexCount: 40, uniforms: { size: 10 } }, 0.01);
  });
  await score.check('a block is packed, computed on and unpacked', async () => {
    await buildPage('move');
    await screenshot(browser, server.origin, '0 4 6');
  });
} finally {
  await browser.close();
  server.close();
}

await score.check('wrong names and values are type errors', () => {
  const mistakes = [
    'program.set({ spacng: 3 });',
    "program.set({ spacing: '3' });",
    'program.set({ sources: [{ tint: [1, 0] }] });',
    'program.compute;',
    'pack(move.bindings.world, { bodies: [{ sped: [1, 0, 0] }] });',
    'unpack(move.bindings.world, new ArrayBuffer(0)).steps.length;',
  ];
  const imports = "import { pack, unpack } from 'tepui/runtime'; import move from './move.wgsl';";
  write('src/wrong.ts', [...mistakes, imports, "import { program } from './rings';"].join('\n'));
  const webgpu = join(CHECKOUT, 'node_modules/@webgpu/types/dist/index.d.ts');
  const errors = typeErrors(webgpu, 'src/stars.ts', 'src/move.ts', 'src/wrong.ts');
  assert.deepEqual(
    errors.match(/^\S+\(\d+/gm),
    mistakes.map((_, i) => `src/wrong.ts(${i + 1}`),
    errors,
  );
});
score.finish('runtime');
