/** First use in a browser: a new page loads a compiler from a local server, and compiles some shaders. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { entryFile, scratchFolder } from '../judges/packed.js';
import { SHARED } from '../judges/setup.js';
import { launch, serve } from '../judges/web/browser.js';
import type { BenchFile, Duration } from './samples.js';

/** Statements that compile `shaders`. */
const PAGES: Record<string, string> = {
  tepui: `const { compile } = await import('/tepui.js');
    for (const { source, stage } of shaders) compile(source, { stage });`,
  naga: `const api = await import('/naga/naga.js');
    await api.default();
    for (const { source, stage } of shaders) {
      const parse = typeof source !== 'string' ? api.parseSpirv : stage ? api.parseGlsl : api.parseWgsl;
      const module = parse(source, { stage });
      api.writeWgsl(module, api.validate(module), {});
    }`,
};

/** The shaders are fetched before the clock starts. */
const timed = (compiler: string, files: BenchFile[]): string => `(async () => {
  const shaders = await Promise.all(${JSON.stringify(files)}.map(async ({ path, language, stage }) => {
    const response = await fetch('/corpus/' + path);
    return { stage, source: language === 'spirv' ? await response.bytes() : await response.text() };
  }));
  const start = performance.now();
  ${PAGES[compiler]}
  return { wall: performance.now() - start };
})()`;

export interface Chromium {
  measure(compiler: string, files: BenchFile[]): Promise<Duration>;
  close(): Promise<void>;
}

export async function openChromium(): Promise<Chromium> {
  const folder = scratchFolder();
  const outfile = join(folder, 'tepui.js');
  buildSync({ entryPoints: [entryFile('tepui')], outfile, bundle: true, minify: true, format: 'esm' });
  writeFileSync(join(folder, 'index.html'), '<!doctype html>');
  const naga = 'bench/node_modules/naga-wasm/dist/wasm';
  const server = await serve({ '/naga/': naga, '/corpus/': join(SHARED, 'corpus'), '/': folder });
  const browser = await launch();
  return {
    async measure(compiler, files) {
      // A page of its own context shares no cache.
      const page = await browser.newPage();
      await page.goto(server.origin);
      return page.evaluate<Duration>(timed(compiler, files)).finally(() => page.close());
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
