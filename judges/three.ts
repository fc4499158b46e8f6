/**
 * three.js in Chromium draws one scene with its own shaders, and with each of them minified by tepui. Each of its programs
 * must also make a pipeline on WebGPU. `--keep FOLDER` writes the pictures.
 *
 * The scene is drawn again with a feature taken out of what tepui is given, and must then differ: so the check can fail,
 * and the picture does depend on that feature. `--slice` leaves this out.
 */
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { PNG } from 'pngjs';
import { openDevice, validated } from '../src/shader-test/webgpu/dawn.js';
import { compileProgram, createProgram, entryFile } from './packed.js';
import { difference, isFlat, STRAY_PIXELS } from './pictures/compare.js';
import { Score, useLavapipe } from './setup.js';
import type { Drawing } from './three/page.js';
import { launch, serve, visit } from './web/browser.js';

const FEATURES = ['USE_SKINNING', 'USE_INSTANCING', 'USE_SHADOWMAP', 'USE_CLEARCOAT'];
const FORMATS: Record<string, GPUVertexFormat> = { i: 'sint32x4', u: 'uint32x4' };

const { values: flags } = parseArgs({ options: { slice: { type: 'boolean' }, keep: { type: 'string' } } });
const score = new Score();

async function checkPictures(folder: string): Promise<Drawing['programs']> {
  await build({
    entryPoints: ['judges/three/page.ts'],
    outdir: folder,
    alias: { tepui: entryFile('tepui') },
    bundle: true,
    format: 'esm',
  });
  writeFileSync(
    join(folder, 'index.html'),
    '<link rel="icon" href="data:,"><script type="module" src="page.js"></script>',
  );
  const server = await serve({ '/': folder });
  const browser = await launch();
  try {
    const { page, faults } = await visit(browser, `${server.origin}/`);
    // three.js logs a shader that does not compile, and WebGL a draw that it refuses, and both carry on.
    page.on('console', (message) => {
      if (message.type() === 'error' || /INVALID_/.test(message.text())) faults.push(message.text().slice(0, 600));
    });
    const draw = async (throughTepui: boolean, without = '') => {
      const { pixels, programs } = await page.evaluate<Drawing>(`draw(${throughTepui}, '${without}')`);
      const side = Math.sqrt(pixels.length / 4);
      const png = Object.assign(new PNG({ width: side, height: side }), { data: Buffer.from(pixels) });
      if (flags.keep)
        writeFileSync(join(flags.keep, `${without || (throughTepui ? 'tepui' : 'own')}.png`), PNG.sync.write(png));
      assert.deepEqual(faults.splice(0), []);
      const characters = programs.reduce((sum, program) => sum + program.characters, 0);
      return { picture: Float32Array.from(pixels, (byte) => byte / 255), programs, characters };
    };
    const own = await draw(false);
    const percent = (share: number): string => `${(100 * share).toFixed(2)}% of pixels differ`;
    await score.check('the picture', async () => {
      const { picture, programs, characters } = await draw(true);
      const share = difference(own.picture, picture);
      console.log(
        `${programs.length} programs, ${own.characters} characters minified to ${characters}: ${percent(share)}`,
      );
      assert(!isFlat(own.picture), 'the picture shows nothing');
      assert(characters < own.characters / 2, 'WebGL was not given the minified shaders');
      assert(share <= STRAY_PIXELS, 'the pictures differ');
    });
    for (const feature of flags.slice ? [] : FEATURES) {
      await score.check(`the picture without ${feature}`, async () => {
        const share = difference(own.picture, (await draw(true, feature)).picture);
        console.log(`without ${feature}: ${percent(share)}`);
        assert(share > STRAY_PIXELS, 'the check does not notice');
      });
    }
    return own.programs;
  } finally {
    await browser.close();
    server.close();
  }
}

/** With the layout that `tepui/webgpu` makes, from its modules and from minified ones. */
function checkPipeline(device: GPUDevice, sources: { vertex: string; fragment: string }): Promise<void> {
  return validated(device, () => {
    const program = createProgram(device, sources);
    const attributes = program.vertex.reflection.inputs
      .filter(({ used }) => used)
      .map(({ location, type }) => ({
        shaderLocation: location as number,
        offset: 0,
        format: FORMATS[type[0]] ?? 'float32x4',
      }));
    const descriptor = program.renderPipelineDescriptor({
      buffers: [{ arrayStride: 16, attributes }],
      targets: [{ format: 'rgba8unorm' }],
      depthStencil: { format: 'depth24plus', depthWriteEnabled: true, depthCompare: 'less' },
    });
    device.createRenderPipeline(descriptor);
    const minified = compileProgram(sources, { flipY: 'fragCoord', depthRange: 'minus-one-to-one', minify: true });
    for (const stage of ['vertex', 'fragment'] as const)
      Object.assign(descriptor[stage] as object, { module: device.createShaderModule({ code: minified[stage].code }) });
    device.createRenderPipeline(descriptor);
  });
}

const folder = mkdtempSync(join(tmpdir(), 'tepui-three-'));
const programs = await checkPictures(folder).finally(() => rmSync(folder, { recursive: true }));
useLavapipe();
const device = await openDevice(flags.slice ? ['backend=null'] : []);
for (const [i, { vertex, fragment }] of programs.entries()) {
  const name = /#define SHADER_TYPE (\w+)/.exec(vertex)?.[1];
  await score.check(`a pipeline for program ${i}, ${name}`, () => checkPipeline(device, { vertex, fragment }));
}
device.destroy();
score.finish('three');
