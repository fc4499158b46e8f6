/**
 * The built playground in Chromium. `--slice` draws one of the examples and leaves out Vite's server, and `--keep FOLDER`
 * writes screenshots.
 */
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import type { Page } from 'playwright-core';
import { build, createServer } from 'vite';
import { pack } from '../playground/link.js';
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

async function picture(on: Page = page): Promise<Float32Array> {
  await compiled(on);
  await on.waitForSelector('#preview-pane[aria-busy=false]');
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
    await page.waitForSelector('#preview-pane:is([aria-busy=false], [hidden])', { state: 'attached' });
    await page.waitForTimeout(500);
    await page.screenshot({ path: join(into, `${name}.png`), fullPage: true });
  };
  await page.setViewportSize({ width: 1440, height: 900 });
  for (const [i, tab] of TABS.entries()) {
    await page.emulateMedia({ colorScheme: i % 2 ? 'dark' : 'light' });
    await page.selectOption('#examples', { index: 1 + (i % 4) });
    await press(tab);
    await compiled();
    await (tab === 'Passes' ? press('promote-variables') : page.locator('#source .cm-line').nth(15).click());
    await shoot(`wide-${i}`);
  }
  await page.selectOption('#examples', { label: 'Prefix sum (WGSL, compute)' });
  await press('WGSL');
  await page.locator('#source .cm-line').nth(16).click();
  await page.keyboard.insertText(' workgroupBarrier();');
  await compiled();
  await shoot('uniformity');
  await page.selectOption('#examples', { label: 'Ripples (WGSL)' });
  await compiled();
  await page.setViewportSize({ width: 390, height: 800 });
  await shoot('narrow');
  await page.setViewportSize({ width: 1100, height: 700 });
  await page.emulateMedia({ colorScheme: 'dark' });
  await press('WGSL');
  await page.locator('#source .cm-line').nth(14).click();
  await page.keyboard.insertText(' float depth = 1;');
  await compiled();
  await shoot('error');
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
      if (await page.locator('#preview-pane').isVisible()) await checkBackendsAgree();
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
    const { byteLength } = compile(SOURCE, { stage: 'fragment', target: 'spirv' }).code;
    assert.equal(await textOf('.figures b'), byteLength.toLocaleString('en'));
    assert.equal(page.workers().length, 2);
  });

  await check('a pass shows as a diff', async () => {
    await press('Passes');
    await press('promote-variables');
    assert.match((await page.locator('#code .removed').allTextContents()).join('\n'), /store %/);
    await press('WGSL');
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
    await page.getByRole('slider').first().waitFor();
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

  await check('the link holds the source and the settings', async () => {
    const source = `${SOURCE}// naïve 山 🏔 ${HTML}`;
    await type(source);
    await page.getByLabel('Optimize').uncheck();
    await page.getByText('Copy link').click();
    await page.getByText('Copied').waitFor();
    const link = await page.evaluate<string>('navigator.clipboard.readText()');
    assert.match(link.slice(address.length), /^#[\w-]+$/);
    await page.goto('about:blank');
    await page.goto(link);
    await compiled();
    assert.equal((await page.locator('#source .cm-line').allTextContents()).join('\n'), source);
    assert(!(await page.getByLabel('Optimize').isChecked()));
  });

  await check('a damaged link gives a message, and stays', async () => {
    const link = (await linkTo(SOURCE)).slice(0, -20);
    await page.goto('about:blank');
    await page.goto(link);
    await compiled();
    assert.match(await textOf('#notice'), /damaged/);
    assert.equal(page.url(), link);
  });

  await check('a narrow window does not scroll sideways, and its controls fit', async () => {
    await page.setViewportSize({ width: 340, height: 700 });
    for (const tab of TABS) {
      await press(tab);
      assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 340);
    }
    for (const id of ['share', 'settings']) {
      const fits = `${id}.scrollWidth <= ${id}.clientWidth && ${id}.scrollHeight <= ${id}.clientHeight`;
      assert(await page.evaluate(fits), `#${id} is cut off`);
    }
  });

  await check('it works from a file', async () => {
    await page.goto(pathToFileURL(join(folder, 'index.html')).href);
    assert(!isFlat(await picture()));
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
