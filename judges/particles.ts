/**
 * Particles, fans, loops and flat varyings in Chromium: WebGL 2 draws each scene from its source, and WebGPU from the same
 * shaders through tepui. `--slice` draws each scene in one of the four ways, in turn. `--keep FOLDER` writes the pictures.
 */
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { PNG } from 'pngjs';
import { INSTALLATION, scratchFolder } from './packed.js';
import type { Way } from './particles/page.js';
import { HEIGHT, SCENES, WIDTH } from './particles/scenes.js';
import { difference, isFlat, percent, STRAY_PIXELS } from './pictures/compare.js';
import { Score } from './setup.js';
import { launch, serve, visit } from './web/browser.js';

const WAYS: Way[] = [
  { flipY: 'fragCoord' },
  { flipY: 'position', ahead: true },
  { flipY: 'position' },
  { flipY: 'fragCoord', ahead: true },
];

/**
 * Compares lines, which WebGL and WebGPU rasterize by different rules. A pixel differs only if the other picture has its
 * colour neither there nor at a neighbour.
 */
function differenceNearby(a: Float32Array, b: Float32Array): number {
  const around = [-1, 0, 1].flatMap((y) => [-1, 0, 1].map((x) => 4 * (y * WIDTH + x)));
  const isFound = (from: Float32Array, among: Float32Array, at: number): boolean =>
    from[at + 3] === 0 ||
    around.some((step) => [0, 1, 2].every((i) => Math.abs(from[at + i] - among[at + step + i]) < 0.02));
  let count = 0;
  for (let at = 0; at < a.length; at += 4) if (!isFound(a, b, at) || !isFound(b, a, at)) count++;
  return count / (WIDTH * HEIGHT);
}

const { values: flags } = parseArgs({ options: { slice: { type: 'boolean' }, keep: { type: 'string' } } });
const folder = scratchFolder();
const dist = join(INSTALLATION, 'node_modules/tepui/dist');
await build({
  entryPoints: ['judges/particles/page.ts'],
  outdir: folder,
  alias: { tepui: `${dist}/index.js`, 'tepui/runtime': `${dist}/runtime.js`, 'tepui/webgpu': `${dist}/webgpu.js` },
  bundle: true,
  format: 'esm',
});
writeFileSync(
  join(folder, 'index.html'),
  '<link rel="icon" href="data:,"><script type="module" src="page.js"></script>',
);

const score = new Score();
const server = await serve({ '/': folder });
const browser = await launch();
try {
  const { page, faults } = await visit(browser, server.origin);
  await page.waitForFunction('window.onWebGpu').catch((error) => assert.fail(faults[0] ?? error));
  const draw = async (title: string, call: string): Promise<Float32Array> => {
    // Playwright passes one string far sooner than a list of numbers.
    const bytes: number[] = JSON.parse(await page.evaluate(`Promise.resolve(${call}).then(JSON.stringify)`));
    const png = Object.assign(new PNG({ width: WIDTH, height: HEIGHT }), { data: Buffer.from(bytes) });
    if (flags.keep) writeFileSync(join(flags.keep, `${title}.png`), PNG.sync.write(png));
    return Float32Array.from(bytes, (byte) => byte / 255);
  };
  let worst = 0;
  for (const [i, name] of Object.keys(SCENES).entries()) {
    const expected = await draw(name, `onWebGl(${JSON.stringify(name)})`);
    for (const way of flags.slice ? [WAYS[i % WAYS.length]] : WAYS) {
      const title = `${name}, flipY ${way.flipY}${way.ahead ? ', ahead of time' : ''}`;
      await score.check(title, async () => {
        assert(!isFlat(expected), 'the picture shows nothing');
        const compare = SCENES[name].topology.startsWith('line') ? differenceNearby : difference;
        const share = compare(expected, await draw(title, `onWebGpu(...${JSON.stringify([name, way])})`));
        worst = Math.max(worst, share);
        assert(share <= STRAY_PIXELS, `${percent(share)} of the pixels differ`);
      });
    }
  }
  console.log(`at most ${(100 * worst).toFixed(2)}% of the pixels differ`);
} finally {
  await browser.close();
  server.close();
}
score.finish('particles');
