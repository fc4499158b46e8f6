/**
 * What the web targets lack and tepui emulates, on Dawn and in Chromium. Each result is compared with one that plain
 * JavaScript works out. The resources are made as docs/guide/atomics.md tells an application to make them.
 */
import { RemoteGl } from '../src/shader-test/webgl/remote-gl.js';
import { openDevice } from '../src/shader-test/webgpu/dawn.js';
import { ATOMICS } from './emulations/atomics.js';
import { DRAWS } from './emulations/draws.js';
import { Gpu, ROUTES } from './emulations/gpu.js';
import { TEXELS } from './emulations/texels.js';
import { ON_WEBGL } from './emulations/webgl.js';
import { Score, useLavapipe } from './setup.js';

const isSlice = process.argv.includes('--slice');
const score = new Score();

useLavapipe();
const device = await openDevice();
for (const route of isSlice ? ROUTES.slice(0, 1) : ROUTES) {
  for (const [name, check] of Object.entries({ ...ATOMICS, ...TEXELS, ...DRAWS }))
    await score.check(`${name}, ${route}`, () => check(new Gpu(device, route)));
}

const gl = await RemoteGl.open();
for (const options of isSlice ? [{}] : [{}, { optimize: false }, { minify: true }]) {
  for (const [name, check] of Object.entries(ON_WEBGL))
    await score.check(`${name}, on WebGL with ${JSON.stringify(options)}`, () => check(gl, options));
}
await gl.close();
score.finish('emulations');
