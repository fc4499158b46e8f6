/**
 * The built playground in Chromium. `--slice` draws one of the examples and leaves out Vite's server, and `--keep FOLDER`
 * writes screenshots.
 */
import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { inflateSync } from 'node:zlib';
import type { Page } from 'playwright-core';
import { build, createServer } from 'vite';
import { pack } from '../playground/link.js';
import { RELEASED_LINKS } from '../test/playground/released-links.js';
import { codeBlocks } from '../test/support/manual.js';
import { compile } from './packed.js';
import { difference, isFlat } from './pictures/compare.js';
import { Score } from './setup.js';
import { launch, serve, visit } from './web/browser.js';

const { values: flags } = parseArgs({ options: { slice: { type: 'boolean' }, keep: { type: 'string' } } });

const BACKENDS = ['WebGPU', 'WebGL 2', 'CPU'];
const TABS = ['WGSL', 'GLSL ES', 'SPIR-V', 'Reflection', 'Passes'];

/** Edges and the rim of a fractal fall on either side by a rounding. */
const STRAY_PIXELS = 0.02;

/** The least with two columns, since every frame is drawn in software. */
const VIEWPORT = { width: 900, height: 560 };

const SMALL_SCREEN = { content: '#screen { flex: none; width: 64px; height: 48px }' };

const HTML = '</script><img class=injected src=x onerror=window.injected=1>&amp;<b class="injected">';

const WGSL = `@group(0) @binding(0) var<uniform> gain: f32; // 0..1 = 0.25 Gain
@group(1) @binding(0) var map: texture_2d<f32>;
@group(1) @binding(1) var smoothly: sampler;
@vertex fn corner() -> @builtin(position) vec4f { return vec4f(gain); }
@fragment fn paint(@builtin(position) at: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
  return vec4f(at.y / 48 * gain, uv.y, textureSample(map, smoothly, 0.1 * uv).b, 1);
}`;

const IMAGE = `@group(0) @binding(0) var image: texture_storage_2d<rgba8unorm, write>;
@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) {
  textureStore(image, id.xy, vec4f(vec2f(id.xy) / 255, 0, 1));
}`;

const VERTEX = 'attribute vec4 corner;\nvoid main() { gl_Position = corner; }';

const TRACED = `void mainImage(out vec4 color, in vec2 pixel) {
  float sum = 0.0;
  for (int i = 1; i <= 3; i++)
    sum += float(i);
  if (pixel.x > 1000.0)
    sum = 0.0;
  color = vec4(floor(pixel), sum, 64.0) / 64.0;
}`;

const folder = mkdtempSync(join(tmpdir(), 'tepui-playground-'));
await build({ root: 'playground', logLevel: 'error', build: { outDir: folder, emptyOutDir: true } });
const server = await serve({ '/any/folder/': folder });
const address = `${server.origin}/any/folder/`;
const browser = await launch();
// With reduced motion the preview starts paused.
const { page, faults } = await visit(browser, address, {
  viewport: VIEWPORT,
  reducedMotion: 'reduce',
  permissions: ['clipboard-read', 'clipboard-write'],
});

const compiled = (on: Page = page) => on.waitForSelector('body[aria-busy=false]');
const textOf = (selector: string, on: Page = page) => on.locator(selector).first().innerText();
const press = (name: string) => page.getByRole('radio', { name }).first().check();
const linkTo = async (source: string) =>
  `${address}#${await pack({ source, stage: 'fragment', optimize: true, minify: false })}`;

async function type(source: string): Promise<void> {
  await page.getByLabel('GLSL source').click();
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.insertText(source);
  await compiled();
}

async function previewed(on: Page = page): Promise<void> {
  await compiled(on);
  await on.waitForSelector('#preview-pane[aria-busy=false]');
}

/** Opens a link in a page that knows nothing of the last. */
async function openAnew(link: string): Promise<void> {
  await page.goto('about:blank');
  await page.goto(link);
  await page.addStyleTag(SMALL_SCREEN);
  await compiled();
}

/** Presses a button that copies. It says so only for a moment, which the page itself must catch on a busy machine. */
async function copyWith(selector: string): Promise<string> {
  await page.evaluate(`{
    const button = document.querySelector('${selector}');
    window.hasCopied = false;
    new MutationObserver(() => { window.hasCopied ||= button.textContent === 'Copied'; }).observe(button, { childList: true });
  }`);
  await page.locator(selector).click();
  await page.waitForFunction('window.hasCopied');
  return page.evaluate<string>('navigator.clipboard.readText()');
}

const copyLink = () => copyWith('#share');

async function save(): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent('download'), page.locator('#save').click()]);
  return readFileSync(await download.path());
}

/** The last column of a buffer's table. */
async function valuesIn(buffer: string): Promise<number[]> {
  await previewed();
  const cells = page.getByRole('region', { name: buffer, exact: true }).locator('td:last-child');
  return (await cells.allTextContents()).map(Number);
}

async function picture(on: Page = page): Promise<Float32Array> {
  await previewed(on);
  assert(await on.locator('#refusal').isHidden(), (await on.locator('#refusal').textContent()) ?? '');
  const bytes = await on.evaluate<number[]>(`{
    const canvas = document.querySelector('canvas');
    [...canvas.getContext('2d').getImageData(0, 0, Math.min(64, canvas.width), Math.min(48, canvas.height)).data];
  }`);
  return Float32Array.from(bytes, (byte) => byte / 255);
}

async function checkBackendsAgree(): Promise<Float32Array> {
  const pictures: Float32Array[] = [];
  for (const backend of BACKENDS) {
    await press(backend);
    pictures.push(await picture());
    const share = difference(pictures[0], pictures[pictures.length - 1]);
    assert(share <= STRAY_PIXELS, `${(100 * share).toFixed(1)}% of the pixels on ${backend} differ from WebGPU's`);
  }
  assert(!isFlat(pictures[0]), 'the picture shows nothing');
  return pictures[0];
}

async function keepScreenshots(into: string): Promise<void> {
  const shoot = async (name: string): Promise<void> => {
    await previewed();
    await page.waitForTimeout(500);
    await page.screenshot({ path: join(into, `${name}.png`), fullPage: true });
  };
  const scenes: Record<string, [example: RegExp, tab: string, action?: () => Promise<unknown>]> = {
    trace: [/^Table/, 'WGSL', () => page.locator('#screen canvas').click()],
    passes: [/^Julia/, 'Passes', () => press('promote-variables')],
    buffers: [/^Histogram/, 'SPIR-V', () => page.locator('#code .cm-content').focus()],
    vertex: [/^Lighting/, 'Reflection'],
    image: [/^Prefix/, 'WGSL', () => type(IMAGE)],
    error: [/^Lighting/, 'GLSL ES', () => page.selectOption('#stage', 'fragment')],
  };
  const titles = await page.locator('#examples option').allTextContents();
  for (const [width, height] of [
    [1440, 900],
    [320, 640],
  ]) {
    await page.setViewportSize({ width, height });
    for (const [i, [name, [example, tab, action]]] of Object.entries(scenes).entries()) {
      await page.emulateMedia({ colorScheme: i % 2 ? 'dark' : 'light' });
      await page.selectOption('#examples', { index: titles.findIndex((title) => example.test(title)) });
      await press(tab);
      await previewed();
      await action?.();
      await shoot(`${width}-${name}`);
    }
  }
  await press('WGSL');
  await page.setViewportSize(VIEWPORT);
}

const score = new Score();
const check = (name: string, action: () => Promise<unknown>) =>
  score.check(name, async () => {
    await action();
    assert.deepEqual(faults.splice(0), []);
  });

try {
  await compiled();
  if (flags.keep) await keepScreenshots(flags.keep);
  await page.addStyleTag(SMALL_SCREEN);

  const titles = await page.locator('#examples option:not([hidden])').allTextContents();
  for (const label of flags.slice ? titles.slice(0, 1) : titles) {
    await check(label, async () => {
      await page.selectOption('#examples', { label });
      await compiled();
      assert.match(await textOf('#code'), /^(struct|@|fn|const|var|enable|diagnostic)/m);
      assert.equal(await page.locator('#problems li').count(), 0);
      if (await page.locator('#screen').isVisible()) await checkBackendsAgree();
    });
  }

  const [{ code: SOURCE }] = codeBlocks('docs/guide/playground.md');
  await check('the tabs show what compile gives, from a worker', async () => {
    await page.selectOption('#stage', 'fragment');
    await type(SOURCE);
    for (const [tab, target] of [
      ['GLSL ES', 'glsl-es'],
      ['WGSL', 'wgsl'],
    ] as const) {
      await press(tab);
      const lines = await page.locator('#code .cm-line').allTextContents();
      assert.equal(lines.join('\n'), compile(SOURCE, { stage: 'fragment', target }).code);
    }
    await press('Reflection');
    assert.match(await textOf('#report'), /bands\s+int\s+\d+\s+4/);
    await press('SPIR-V');
    const words = compile(SOURCE, { stage: 'fragment', target: 'spirv' }).code;
    assert((await textOf('#spirv')).includes(`${words.byteLength.toLocaleString('en')} bytes`));
    assert.match(await textOf('#code'), /OpEntryPoint Fragment/);
    assert.deepEqual(new Uint8Array(await save()), new Uint8Array(words.buffer, words.byteOffset, words.byteLength));
    assert.equal(page.workers().length, 2);
  });

  await check('a pass shows as a diff, and stays chosen', async () => {
    await press('Passes');
    await press('promote-variables');
    await page.locator('#code .removed', { hasText: 'store %' }).first().waitFor();
    assert.match(`${await save()}`, / 3\.1416\b/);
    for (const tab of ['GLSL ES', 'Passes']) await press(tab);
    assert(await page.getByRole('radio', { name: 'promote-variables' }).first().isChecked());
    await page.locator('#code .removed').first().waitFor();
    await press('WGSL');
  });

  await check('Copy and Save give the output, and nothing while the source has errors', async () => {
    const { code } = compile(SOURCE, { stage: 'fragment' });
    assert.equal(await copyWith('#copy'), code);
    await type(SOURCE.replace('uv.y', 'uv.q.q'));
    for (const tab of ['GLSL ES', 'WGSL']) {
      await press(tab);
      assert((await page.locator('#save').isDisabled()) && (await page.locator('#copy').isDisabled()));
    }
    await type(SOURCE);
    assert.equal(`${await save()}`, code);
  });

  await check('the keyboard reaches the output, and its focus shows', async () => {
    const ring = "getComputedStyle(document.querySelector('#code .cm-editor'), '::after').borderTopWidth";
    assert.equal(await page.evaluate(ring), '0px');
    await page.locator('#save').press('Tab');
    await page.waitForFunction(`${ring} === '2px'`);
  });

  await check('sliders set uniforms on each backend, and y counts upwards', async () => {
    const before = await checkBackendsAgree();
    await page.getByLabel('Stripes').fill('9');
    await page.getByLabel('Ink').fill('#ff0000');
    const after = await checkBackendsAgree();
    assert(difference(before, after) > 0.5);
    const [top, bottom] = [after.slice(0, 256), after.slice(-256)].map((row) =>
      Math.max(...row.filter((_, i) => i % 4 === 0)),
    );
    assert(top > 0.9 && bottom < 0.1);
  });

  await check('time moves while it plays', async () => {
    const before = await picture();
    await page.getByLabel('Play', { exact: true }).click();
    await page.waitForFunction("parseFloat(document.querySelector('#frame').value) > 0.3");
    await page.getByLabel('Pause').click();
    assert(difference(before, await picture()) > 0.1);
    await page.getByLabel('Rewind').click();
    assert.equal(difference(before, await picture()), 0);
  });

  await check('the link holds the source, the settings, the sliders, the backend and the tab', async () => {
    const source = `${SOURCE}// naïve 山 🏔 ${HTML}`;
    await type(source);
    await page.getByLabel('Optimize').uncheck();
    await page.getByLabel('Stripes').fill('7');
    for (const name of ['WebGL 2', 'GLSL ES', 'Passes']) await press(name);
    await page.locator('#passes input').nth(1).check();
    const [before, pass] = [await picture(), await textOf('#passes label:has(:checked)')];
    const link = await copyLink();
    assert.match(link.slice(address.length), /^#[\w-]+$/);
    await openAnew(link);
    assert.equal((await page.locator('#source .cm-line').allTextContents()).join('\n'), source);
    assert(!(await page.getByLabel('Optimize').isChecked()));
    assert.equal(difference(before, await picture()), 0);
    assert.equal(await page.getByLabel('Stripes').inputValue(), '7');
    assert.equal(await textOf('#backends label:has(:checked)'), 'WebGL 2');
    assert.match((await page.locator('#tabs label:has(:checked)').textContent()) ?? '', /^PassesGLSL ES/);
    assert.equal(await textOf('#passes label:has(:checked)'), pass);
    await press('WGSL');
  });

  await check('the links of 0.1.0 open', async () => {
    for (const { link, sketch } of RELEASED_LINKS) {
      await page.goto(`${address}#${link}`);
      await page.locator('#source', { hasText: sketch.source.split('\n')[1] }).waitFor();
      await previewed();
      const { source, ...options } = sketch;
      assert.equal(`${await save()}`, compile(source, options).code);
    }
    await page.getByLabel('Optimize').check();
    await page.getByLabel('Minify').uncheck();
  });

  await check('a click on a pixel shows its trace, which agrees with the picture of each backend', async () => {
    await type(TRACED);
    for (const [i, backend] of BACKENDS.entries()) {
      await press(backend);
      await previewed();
      const [x, row] = [10 + i, 7];
      await page.locator('#screen canvas').click({ position: { x: x + 0.5, y: row + 1.5 } });
      await page.keyboard.press('ArrowUp');
      const at = 4 * (64 * row + x);
      const drawn = Array.from((await picture()).slice(at, at + 3), (part) => Math.round(64 * part));
      await page.locator('#traced', { hasText: `Pixel (${drawn[0]}, ${drawn[1]})` }).waitFor();
      const annotations = await page.locator('.annotation').allTextContents();
      assert.equal(annotations.at(-1), `color = (${drawn.map((part) => part / 64).join(', ')}, 1)`);
      assert.deepEqual(
        annotations.filter((text) => text.startsWith('sum')),
        ['sum = 0', 'sum = 6×3'],
      );
    }
    await page.getByText('sum = 6').click();
    assert.deepEqual(await page.locator('#line-values li:not(.remark)').allTextContents(), [
      'sum = 1',
      'sum = 3',
      'sum = 6',
    ]);
    await type(TRACED.replace('<= 3', '<= 4'));
    await page.locator('.annotation', { hasText: 'sum = 10×4' }).waitFor();
    await page.getByLabel('Close the trace').click();
    assert.equal(await page.locator('.annotation').count(), 0);
  });

  await check('a pasted shader sets the stage, and one that cannot be drawn says why', async () => {
    await type(VERTEX);
    assert.equal(await page.inputValue('#stage'), 'vertex');
    assert.match(await textOf('#reason:visible'), /no picture of a vertex shader/);
    await page.selectOption('#stage', 'fragment');
    await page.getByText('This looks like a vertex shader').click();
    await compiled();
    assert.equal(await page.locator('#problems li').count(), 0);
  });

  await check('a compute shader shows its buffers and images, and the link holds its inputs', async () => {
    await page.selectOption('#examples', { label: 'Histogram (compute)' });
    const [samples, counts] = [await valuesIn('Samples'), await valuesIn('Histogram')];
    assert.equal(samples.length, 64);
    assert.deepEqual(
      counts,
      counts.map((_, bin) => samples.filter((x) => Math.floor(16 * x) === bin).length),
    );

    await page.selectOption('#examples', { label: 'Prefix sum (WGSL, compute)' });
    assert.deepEqual((await valuesIn('numbers')).slice(0, 4), [1, 3, 6, 10]);
    const fill = async (text: string): Promise<void> => {
      await page.getByLabel('numbers starts as').fill(text);
      await page.keyboard.press('Enter');
    };
    await fill('2, -1');
    assert.match(await textOf('#dispatch-error:visible'), /cannot hold -1/);
    await fill('2, 0');
    await page.getByLabel('Workgroups along x').fill('2');
    await openAnew(await copyLink());
    assert.deepEqual((await valuesIn('numbers')).slice(62, 67), [64, 64, 2, 2, 4]);

    await type(IMAGE);
    await previewed();
    const texel = "[...document.querySelector('figure canvas').getContext('2d').getImageData(12, 5, 1, 1).data]";
    assert.deepEqual(await page.evaluate(texel), [12, 5, 0, 255]);
  });

  await check(
    'WGSL is drawn on each backend with y counting downwards, and its entry points can be chosen',
    async () => {
      await type(WGSL);
      assert.equal(await textOf('#language'), 'WGSL');
      await page.getByLabel('Gain').fill('1');
      const drawn = await checkBackendsAgree();
      assert(drawn[0] < 0.1 && drawn[drawn.length - 4] > 0.9);
      const shown = async () => (await page.locator('#code .cm-line').allTextContents()).join('\n');
      assert.equal(await shown(), compile(WGSL).code);
      await page.selectOption('#entry-point', 'corner');
      await press('GLSL ES');
      await compiled();
      assert.equal(await shown(), compile(WGSL, { target: 'glsl-es', entryPoint: 'corner' }).code);
      await page.waitForURL(({ hash }) => inflateSync(Buffer.from(hash.slice(1), 'base64url')).includes(':"corner"'));
      await page.reload();
      await compiled();
      assert.equal(await page.inputValue('#entry-point'), 'corner');
      await page.addStyleTag(SMALL_SCREEN);
    },
  );

  await check('a uniformity error lists its causes', async () => {
    await type(WGSL.replace('  return vec4f(at.y', '  if uv.x > 0.5 { return vec4f(); }\n  return vec4f(at.y'));
    assert.equal(await textOf('.cm-lintRange-error'), 'textureSample');
    await page.locator('#problems .note button').last().click();
    assert.equal(await page.evaluate('String(getSelection())'), 'uv');
  });

  await check('an error is marked in place', async () => {
    await type('void main() {\n  gl_FragColor = vec4(depht);\n}');
    assert.equal(await textOf('.cm-lintRange-error'), 'depht');
    assert.match(await textOf('#problems'), /^2:23\s*'depht' is not declared/);
  });

  await check('a loop that never ends leaves the page working', async () => {
    await type(SOURCE);
    await press('CPU');
    await type('#version 300 es\nout lowp vec4 c; void main() { while (c.x < 1.0) c.y += 1.0; }');
    assert.match(await textOf('#refusal:visible'), /steps|instructions/);
    await type(SOURCE);
    await picture();
  });

  await check('HTML stays text', async () => {
    const source = `// ${HTML}\nuniform lowp float x; // ${HTML}\nvoid main() { gl_FragColor = vec4(x); }`;
    const isText = async (selector: string) => assert((await textOf(selector)).includes(HTML), selector);
    await page.goto(await linkTo(source));
    await page.locator('#sliders', { hasText: 'injected' }).waitFor();
    await isText('#source');
    await isText('#sliders span');
    for (const tab of TABS) await press(tab);
    await press('WGSL');

    // Only WGSL's target refuses this, so the line shows in its tab.
    await type(`void main() { gl_FragColor = gl_PointCoord.xyxy; } // ${HTML}`);
    for (const tab of ['WGSL', 'Reflection']) {
      await press(tab);
      await isText('#report');
    }
    await type(`#error ${HTML.replace(/["']/g, '')}`);
    assert.match(await textOf('#problems'), /<\s*img class/);
    await page.locator('.cm-lintRange-error').hover();
    assert.match(await textOf('.cm-tooltip-lint'), /<\s*img class/);
    await type(HTML);
    await page.goto(`${address}#${HTML}`);
    await page.locator('#notice:visible').waitFor();
    assert.equal(await page.locator('.injected').count(), 0);
    assert.equal(await page.evaluate('window.injected'), undefined);
  });

  await check('a damaged link gives a message, and stays', async () => {
    const link = (await linkTo(SOURCE)).slice(0, -20);
    await openAnew(link);
    assert.match(await textOf('#notice'), /damaged/);
    assert.equal(page.url(), link);
  });

  await check('a narrow window does not scroll sideways, and its controls fit', async () => {
    await page.setViewportSize({ width: 320, height: 700 });
    for (const tab of TABS) {
      await press(tab);
      assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 320);
    }
    const cutOff = `[...document.querySelectorAll('header > *, .bar, .bar > *, #sliders span')]
      .filter((one) => one.scrollWidth > one.clientWidth + 1 || one.scrollHeight > one.clientHeight + 1)
      .map((one) => one.outerHTML.slice(0, 60))`;
    for (const label of ['Table mountains (Shadertoy)', 'Histogram (compute)']) {
      await page.selectOption('#examples', { label });
      await previewed();
      assert.deepEqual(await page.evaluate(cutOff), []);
    }
  });

  await check('it works from a file', async () => {
    await page.goto(pathToFileURL(join(folder, 'index.html')).href);
    assert(!isFlat(await picture()));
    assert.equal(await page.evaluate('scrollY'), 0);
  });

  if (!flags.slice)
    await check("it works from Vite's server", async () => {
      const vite = await createServer({
        root: 'playground',
        logLevel: 'error',
        server: { host: '127.0.0.1', port: 0 },
      });
      try {
        const [url] = (await vite.listen()).resolvedUrls?.local ?? [];
        const served = await visit(browser, url, { viewport: { width: 340, height: 700 }, reducedMotion: 'reduce' });
        assert(!isFlat(await picture(served.page)));
        assert.deepEqual(served.faults, []);
      } finally {
        await vite.close();
      }
    });
} finally {
  await browser.close();
  server.close();
  rmSync(folder, { recursive: true });
}
score.finish('playground');
