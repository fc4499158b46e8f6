/**
 * Babylon.js in Chromium: each scene is drawn through `tepui/babylon` from the packed package, started as the guide
 * says, and through the glslang and twgsl in Babylon's own package. `--slice` takes the first two scenes, `--match` a
 * regular expression, and `--keep FOLDER` writes the pictures.
 */
import assert from 'node:assert/strict';
import { cpSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { PNG } from 'pngjs';
import { PROJECT_PAGES } from '../test/support/manual.js';
import { CHECKOUT } from './packed.js';
import { difference, isFlat, STRAY_PIXELS } from './pictures/compare.js';
import { Score } from './setup.js';
import { launch, serve, visit } from './web/browser.js';
import { enterProject, typeErrors } from './web/project.js';

const { values: flags } = parseArgs({
  options: { slice: { type: 'boolean' }, match: { type: 'string', default: '' }, keep: { type: 'string' } },
});

function png(data: Buffer): Buffer {
  const side = Math.sqrt(data.length / 4);
  return PNG.sync.write(Object.assign(new PNG({ width: side, height: side }), { data }));
}

const folder = enterProject(PROJECT_PAGES.babylon, ['@babylonjs']);
cpSync(join(CHECKOUT, 'judges/babylon'), folder, { recursive: true });
await build({ absWorkingDir: folder, entryPoints: ['page.ts'], outdir: folder, bundle: true, format: 'esm' });
writeFileSync(
  join(folder, 'index.html'),
  '<!doctype html><link rel="icon" href="data:,"><body><script type="module" src="page.js"></script>',
);
// OpenPBR asks for a picture of noise, which is not in the package.
const noise = Buffer.from(Array.from({ length: 4 * 32 * 32 }, (_, i) => (i * i * 40503) >> 7));
writeFileSync(join(folder, 'blue_noise_rgb.png'), png(noise));
const server = await serve({
  '/assets/blue_noise/': folder,
  '/assets/': 'node_modules/@babylonjs/core/assets',
  '/': folder,
});
const browser = await launch();

async function open(compiler: 'tepui' | 'own') {
  const visited = await visit(browser, `${server.origin}/?${compiler}`);
  // Babylon logs what WebGPU refuses, and carries on.
  visited.page.on('console', (message) => {
    if (['warning', 'error'].includes(message.type())) visited.faults.push(message.text().slice(0, 600));
  });
  async function draw(name: string): Promise<{ picture: Float32Array; compiled: number }> {
    const { pixels, compiled } = await visited.page.evaluate<{ pixels: number[]; compiled: number }>(`draw('${name}')`);
    if (flags.keep) writeFileSync(resolve(CHECKOUT, flags.keep, `${name}.${compiler}.png`), png(Buffer.from(pixels)));
    const [fault] = visited.faults.splice(0);
    assert(!fault, `with ${compiler === 'own' ? "Babylon's compilers" : 'tepui'}: ${fault}`);
    return { picture: Float32Array.from(pixels, (byte) => byte / 255), compiled };
  }
  return { ...visited, draw };
}

const score = new Score();
try {
  const [tepui, own] = [await open('tepui'), await open('own')];
  const names = (await tepui.page.evaluate<string[]>('names')).filter((name) => new RegExp(flags.match).test(name));
  for (const name of flags.slice ? names.slice(0, 2) : names) {
    await score.check(name, async () => {
      const [expected, actual] = [await own.draw(name), await tepui.draw(name)];
      const share = difference(expected.picture, actual.picture);
      console.log(`${name}: ${actual.compiled} shaders, ${(100 * share).toFixed(2)}% of pixels differ`);
      assert(actual.compiled > 0, 'no shader went through tepui');
      assert(!isFlat(expected.picture), 'the picture shows nothing');
      assert(share <= STRAY_PIXELS, 'the pictures differ');
    });
  }
  await score.check('only the page without tepui fetches compilers', () => {
    assert.deepEqual(
      tepui.requests.filter((path) => /\.(js|wasm)$/.test(path)),
      ['/page.js'],
    );
    assert.deepEqual(
      own.requests.filter((path) => path.endsWith('.wasm')),
      ['/assets/glslang/glslang.wasm', '/assets/twgsl/twgsl.wasm'],
    );
  });
  await score.check("a mistake reaches the material's onError", async () => {
    assert.match(await tepui.page.evaluate<string>('mistake()'), /fragment:\d+:\d+: error: .*'depht'.*\n.*depht, 1\.0/);
  });
} finally {
  await browser.close();
  server.close();
}
if (!flags.slice) await score.check("the options fit Babylon's types", () => assert.equal(typeErrors('engine.ts'), ''));
score.finish('babylon');
