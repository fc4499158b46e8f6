/** The time for a frame of the reaction-diffusion in examples/coral, against Chromium's WebGL 2 on SwiftShader. */
import { loadEntry } from '../judges/packed.js';
import { coral } from '../judges/shadertoy/scenes.js';
import { play } from '../judges/shadertoy/webgl-player.js';
import { launch } from '../judges/web/browser.js';
import { printTable } from './table.js';

const [WIDTH, HEIGHT] = [640, 360];
const [FEW, MANY] = [20, 220];

/** Subtracts a short run from a long one, which leaves out compiling and reading back. */
async function timeOfFrame(run: (frames: number) => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (const frames of [FEW, FEW, MANY]) {
    const start = performance.now();
    await run(frames);
    times.push(performance.now() - start);
  }
  return (times[2] - times[1]) / (MANY - FEW);
}

export async function shadertoy(): Promise<void> {
  const { loadShadertoyFile } = await loadEntry('tepui/node');
  const ours = await timeOfFrame(async (frames) => {
    const toy = await loadShadertoyFile('examples/coral', { width: WIDTH, height: HEIGHT });
    while (toy.frame < frames) await toy.render();
  });
  const browser = await launch();
  try {
    const page = await browser.newPage();
    // The page gets the player as text. A loader that keeps names has added calls of this function to it.
    await page.evaluate('globalThis.__name = (value) => value');
    const player = await page.evaluateHandle<typeof play>(`(${play})`);
    const theirs = await timeOfFrame((frames) =>
      player.evaluate(async (run, scene) => void (await run(scene)), { ...coral(WIDTH, HEIGHT, frames), shots: [] }),
    );
    printTable(`A Shadertoy project of three passes at ${WIDTH}x${HEIGHT}`, [
      ['', 'ms a frame', 'times tepui'],
      ['tepui', ours, 1],
      ["Chromium's SwiftShader", theirs, theirs / ours],
    ]);
  } finally {
    await browser.close();
  }
}
