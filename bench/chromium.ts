/** First use in a browser: a new page loads a compiler from a local server, and compiles some shaders. */
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildSync } from 'esbuild';
import { entryFile, scratchFolder } from '../judges/packed.js';
import { SHARED } from '../judges/setup.js';
import { launch, serve } from '../judges/web/browser.js';
import { ONE_TRANSLATION } from './in-worker.js';
import type { BenchFile, Duration, Start } from './samples.js';

const COMPILE = 'for (const { source, stage } of shaders) api.compile(source, { stage });';

/** For each compiler, the statements that load it, that warm it up, and that compile `shaders`. */
const PAGES: Record<string, { load: string; warmUp?: string; compile: string }> = {
  tepui: { load: "const api = await import('/tepui.js');", warmUp: 'api.warmUp({ language });', compile: COMPILE },
  [ONE_TRANSLATION]: { load: "const api = await import('/dist/' + language + '-to-wgsl.js');", compile: COMPILE },
  naga: {
    load: "const api = await import('/naga/naga.js'); await api.default();",
    compile: `for (const { source, stage } of shaders) {
      const parse = typeof source !== 'string' ? api.parseSpirv : stage ? api.parseGlsl : api.parseWgsl;
      const module = parse(source, { stage });
      api.writeWgsl(module, api.validate(module), {});
    }`,
  },
};

/** The shaders are fetched before the clock starts. */
function timed(compiler: string, start: Start, files: BenchFile[]): string {
  const { load, warmUp = '', compile } = PAGES[compiler];
  return `(async () => {
    const language = '${files[0].language}';
    const shaders = await Promise.all(${JSON.stringify(files)}.map(async ({ path, stage }) => {
      const response = await fetch('/corpus/' + path);
      return { stage, source: language === 'spirv' ? await response.bytes() : await response.text() };
    }));
    let start = performance.now();
    ${load}
    ${start === 'ready' ? `${warmUp} start = performance.now();` : ''}
    ${compile}
    return { wall: performance.now() - start };
  })()`;
}

export interface Chromium {
  measure(compiler: string, start: Start, files: BenchFile[]): Promise<Duration>;
  close(): Promise<void>;
}

export async function openChromium(): Promise<Chromium> {
  const folder = scratchFolder();
  const outfile = join(folder, 'tepui.js');
  buildSync({ entryPoints: [entryFile('tepui')], outfile, bundle: true, minify: true, format: 'esm' });
  writeFileSync(join(folder, 'index.html'), '<!doctype html>');
  const naga = 'bench/node_modules/naga-wasm/dist/wasm';
  const server = await serve({
    '/naga/': naga,
    '/corpus/': join(SHARED, 'corpus'),
    '/dist/': dirname(entryFile('tepui')),
    '/': folder,
  });
  const browser = await launch();
  return {
    async measure(compiler, start, files) {
      // A page of its own context shares no cache.
      const page = await browser.newPage();
      await page.goto(server.origin);
      return page.evaluate<Duration>(timed(compiler, start, files)).finally(() => page.close());
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
