/** Plays Shadertoy projects with the packed `tepui render` and in Chromium's WebGL 2, and compares images and buffers. */
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { PNG } from 'pngjs';
import { COMMAND, scratchFolder } from './packed.js';
import { BUFFER_IDS, type Scene, scenes } from './shadertoy/scenes.js';
import { play } from './shadertoy/webgl-player.js';
import { launch, serve, visit } from './web/browser.js';

const isSlice = process.argv.includes('--slice');
const folder = scratchFolder();

/** Has the browser encode a picture of waves and sharp edges. Its JPEG files have subsampled colours. */
function paint({ side, seed, type }: { side: number; seed: number; type: string }): string {
  const canvas = Object.assign(document.createElement('canvas'), { width: side, height: side });
  const picture = new ImageData(side, side);
  for (let i = 0; i < picture.data.length; i++) {
    const [x, y, channel] = [(i >> 2) % side, Math.floor(i / 4 / side), i & 3];
    const wave = Math.sin(0.2 * x * (channel + 1) + 0.13 * y * (3 - channel) + seed);
    picture.data[i] = channel === 3 && type === 'image/jpeg' ? 255 : 110 + 90 * wave + (y > 2 * x ? 50 : 0);
  }
  canvas.getContext('2d')?.putImageData(picture, 0, 0);
  return canvas.toDataURL(type, 0.85);
}

async function writeMedia(page: Page): Promise<void> {
  const media = join(folder, 'media/a');
  mkdirSync(media, { recursive: true });
  const faces = [0, 1, 2, 3, 4, 5].map((i) => (i ? `sky_${i}.jpg` : 'sky.jpg'));
  for (const [seed, name] of ['photo.jpg', 'alpha.png', ...faces].entries()) {
    const type = name.endsWith('png') ? 'image/png' : 'image/jpeg';
    const url = await page.evaluate(paint, { side: faces.includes(name) ? 16 : 64, seed, type });
    writeFileSync(join(media, name), Buffer.from(url.split(',')[1], 'base64'));
  }
  const header = Uint32Array.of(0x4e4942, 8, 8, 8, 1);
  const texels = new Uint8Array(512).map((_, i) => (i * i * 37) % 251);
  writeFileSync(join(media, 'noise.bin'), Buffer.concat([new Uint8Array(header.buffer), texels]));
}

/** The largest difference between a picture with its top row first and one with its bottom row first. */
function distance(ours: ArrayLike<number>, theirs: number[], { width, height }: Scene, isRelative: boolean): number {
  if (ours.length !== theirs.length || new Set(theirs).size < 2) return Infinity;
  return theirs.reduce((worst, value, i) => {
    const at = (height - 1 - Math.floor(i / (4 * width))) * 4 * width + (i % (4 * width));
    return Math.max(worst, Math.abs(ours[at] - value) / (isRelative ? Math.max(1, Math.abs(value)) : 1));
  }, 0);
}

async function judge(page: Page, scene: Scene): Promise<boolean> {
  const { name, passes, width, height, cubeSize, frames, shots } = scene;
  const theirs = await page.evaluate(play, scene);
  const json = join(folder, 'project.json');
  writeFileSync(json, JSON.stringify({ ver: '0.1', renderpass: passes }));
  const render = (...flags: string[]): unknown =>
    execFileSync(process.execPath, [
      ...[COMMAND, 'render', scene.folder ?? json, '--size', `${width}x${height}`, '--cube-size', `${cubeSize}`],
      ...scene.flags,
      ...flags,
    ]);
  render('--frames', `${shots[0]}..${frames - 1}`, '-o', join(folder, '%d.png'));
  const bytes = shots.map((frame, i) =>
    distance(PNG.sync.read(readFileSync(join(folder, `${frame}.png`))).data, theirs.images[i], scene, false),
  );
  // The last buffer depends on all the others.
  const [pass, id] = Object.entries(BUFFER_IDS).findLast(([, one]) => one in theirs.buffers) as [string, string];
  render('--frames', `${frames - 1}..${frames - 1}`, '--pass', pass, '-o', join(folder, 'buffer.npy'));
  const stored = new Uint8Array(readFileSync(join(folder, 'buffer.npy')).subarray(-16 * width * height));
  const floats = distance(new Float32Array(stored.buffer), theirs.buffers[id], scene, true);
  const isSame = Math.max(...bytes) <= scene.byteTolerance && floats <= scene.floatTolerance;
  const differences = `images differ by ${bytes.join(', ')} of 255, and ${pass} by ${floats.toPrecision(2)}`;
  console.log(`${isSame ? 'ok  ' : 'FAIL'} ${name}, ${frames} frames of ${width}x${height}: ${differences}`);
  return isSame;
}

writeFileSync(join(folder, 'index.html'), '<!doctype html>');
const server = await serve({ '/': folder });
const browser = await launch();
try {
  const { page } = await visit(browser, `${server.origin}/`);
  await writeMedia(page);
  for (const scene of scenes(isSlice)) if (!(await judge(page, scene))) process.exitCode = 1;
} finally {
  await browser.close();
  server.close();
}
