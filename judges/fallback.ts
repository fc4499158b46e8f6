/**
 * The guide's WebGPU application, built with the packed package. Its page is opened in Chromium with and without WebGPU,
 * and the two must show the same picture on the screen.
 */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { PROJECT_PAGES } from '../test/support/manual.js';
import { difference, isFlat, percent, STRAY_PIXELS } from './pictures/compare.js';
import { Score } from './setup.js';
import { launch, serve } from './web/browser.js';
import { enterProject, write } from './web/project.js';
import { screenshot } from './web/screenshot.js';

const folder = enterProject(PROJECT_PAGES.fallback, []);
const build = (): void => void execFileSync(process.execPath, ['build.js']);
build();
write(
  'without.html',
  readFileSync('index.html', 'utf8').replace('<canvas', '<script>delete Navigator.prototype.gpu</script>$&'),
);
const server = await serve({ '/': folder });
const browser = await launch();

const shown = (file: string, title: string) => screenshot(browser, `${server.origin}/${file}`, title);

const score = new Score();
try {
  const expected = await shown('index.html', 'WebGPU');
  const differing = async (): Promise<number> => difference(expected, await shown('without.html', 'WebGL 2'));
  await score.check('the fallback shows what WebGPU does', async () => {
    assert(!isFlat(expected), 'the picture shows nothing');
    const share = await differing();
    assert(share <= STRAY_PIXELS, `${percent(share)} of the pixels differ`);
  });
  if (!process.argv.includes('--slice')) {
    await score.check('the default is upside down on a canvas, until a style turns it over', async () => {
      write('build.js', readFileSync('build.js', 'utf8').replace("flipY: 'fragCoord'", ''));
      build();
      assert((await differing()) > 0.1);
      write('without.html', `${readFileSync('without.html', 'utf8')}<style>canvas { transform: scaleY(-1) }</style>`);
      assert((await differing()) <= STRAY_PIXELS);
    });
  }
} finally {
  await browser.close();
  server.close();
}
score.finish('fallback');
