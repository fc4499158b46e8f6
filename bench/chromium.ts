/** Cold starts in a browser: a new page loads a compiler from a local server, and compiles one shader. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import type { CorpusFile } from '../judges/setup.js';
import { launch, serve } from '../judges/web/browser.js';

const RUNS = 5;
const FOLDER = 'node_modules/.cache/tepui/bench-chromium';

/** The body of an async function of `source` and `stage`. */
const PAGES = {
  tepui: `(await import('/tepui.js')).compile(source, { stage });`,
  naga: `const api = await import('/naga/naga.js');
    await api.default();
    const module = typeof source === 'string' ? api.parseGlsl(source, { stage }) : api.parseSpirv(source);
    api.writeWgsl(module, api.validate(module), {});`,
};

export async function coldInChromium({ file, stage }: CorpusFile): Promise<[compiler: string, milliseconds: number][]> {
  buildSync({
    entryPoints: ['dist/index.js'],
    bundle: true,
    logLevel: 'error',
    minify: true,
    format: 'esm',
    outfile: join(FOLDER, 'tepui.js'),
  });
  writeFileSync(join(FOLDER, 'index.html'), '<!doctype html>');
  const source = file.endsWith('.spv')
    ? `new Uint8Array([${readFileSync(file).join()}])`
    : JSON.stringify(readFileSync(file, 'utf8'));
  const server = await serve({ '/naga/': 'bench/node_modules/naga-wasm/dist/wasm', '/': FOLDER });
  const browser = await launch();
  const times: [string, number][] = [];
  for (const [compiler, body] of Object.entries(PAGES)) {
    let best = Number.POSITIVE_INFINITY;
    for (let run = 0; run < RUNS; run++) {
      // A page of its own context shares no cache.
      const page = await browser.newPage();
      await page.goto(server.origin);
      const timed = `const start = performance.now(); ${body} return performance.now() - start;`;
      best = Math.min(
        best,
        await page.evaluate<number>(`(async (source, stage) => { ${timed} })(${source}, '${stage}')`),
      );
      await page.close();
    }
    times.push([compiler, best]);
  }
  await browser.close();
  server.close();
  return times;
}
