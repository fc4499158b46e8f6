/** `tepui/cpu` in Chromium: on an ordinary page, on one that may share memory, and under content security policies. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { GROUPS, MANY_TRIPS, sumsOf, WAITING_COMPUTE } from '../test/support/waiting-shaders.js';
import { INSTALLATION, loadShader } from './packed.js';
import { Score } from './setup.js';
import { launch } from './web/browser.js';

/** The README's picture, which the page that has threads draws on them. */
const PICTURE = readFileSync('examples/tepui.glsl', 'utf8');
const [width, height] = process.argv.includes('--slice') ? [200, 80] : [800, 320];
const SCENE = { width, height, uniforms: { iResolution: [width, height, 1] } };

/** A worker starts only while the page is idle, so there are several tries. */
const SCRIPT = `import { loadShader, ShaderError } from 'tepui/cpu';
Object.defineProperty(navigator, 'hardwareConcurrency', { value: 2 });
const shader = loadShader(${JSON.stringify(WAITING_COMPUTE)}, { stage: 'compute', maxSteps: 2e9 });
const run = async (trips, waits) => {
  const words = new Uint32Array(${4 + 4 * GROUPS});
  words.set([trips, waits]);
  await shader.dispatch([${GROUPS}], { buffers: { 0: words } });
  return words;
};
globalThis.picture = async (source, scene) => (await loadShader(source, { stage: 'fragment' }).render(scene)).data.join();
globalThis.outcome = async (tries) => {
  const words = await run(5, 0);
  const engine = words[3] === 4 ? 'simd' : 'interpreter';
  let threads = 1;
  for (; engine === 'simd' && threads === 1 && tries > 0; tries--) {
    threads = await run(${MANY_TRIPS / 4}, 1).then(() => 2, (error) => { if (error instanceof ShaderError && error.message.includes('atomicOr')) return 1; throw error; });
    await new Promise((resume) => setTimeout(resume, 100));
  }
  return { engine, threads, sums: [...words.subarray(4)] };
};`;

const ISOLATED = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };
const policy = (sources: string): Record<string, string> => ({ 'content-security-policy': `script-src ${sources}` });

const PAGES: [name: string, headers: Record<string, string>, engine: string, threads: number][] = [
  ['an ordinary page', {}, 'simd', 1],
  ['an isolated page', ISOLATED, 'simd', 2],
  ['a page that forbids workers', { ...ISOLATED, ...policy("'self' 'wasm-unsafe-eval'") }, 'simd', 1],
  ['a page that forbids WebAssembly', policy("'self'"), 'interpreter', 1],
];

const [{ text: bundle }] = buildSync({
  stdin: { contents: SCRIPT, resolveDir: INSTALLATION },
  ...{ bundle: true, minify: true, write: false },
}).outputFiles;
const sums = sumsOf(5);
const score = new Score();
const browser = await launch();
for (const [name, headers, engine, threads] of PAGES) {
  await score.check(name, async () => {
    const page = await browser.newPage();
    await page.route('http://localhost/**', (route) =>
      route.request().url().endsWith('.js')
        ? route.fulfill({ contentType: 'text/javascript; charset=utf-8', body: bundle })
        : route.fulfill({ headers, contentType: 'text/html', body: '<script src="main.js"></script>' }),
    );
    await page.goto('http://localhost/');
    // A second thread ends the tries, so a page that should get one may have many.
    assert.deepEqual(await page.evaluate(`outcome(${threads > 1 ? 20 : 2})`), { engine, threads, sums });
    if (threads > 1) {
      const drawn = await page.evaluate(`picture(${JSON.stringify(PICTURE)}, ${JSON.stringify(SCENE)})`);
      const { data } = await loadShader(PICTURE, { stage: 'fragment', threads: 1 }).render(SCENE);
      assert(new Set(data).size > 100, 'the picture shows nothing');
      assert(drawn === data.join(), 'the picture differs from what one thread draws in Node');
    }
    await page.close();
  });
}
await browser.close();
score.finish('cpu-in-browser');
