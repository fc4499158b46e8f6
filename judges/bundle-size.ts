/** How large the packed package's entries are once a user's bundler has minified them. */
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { install, scratchFolder } from './packed.js';
import { Score } from './setup.js';

/** Kilobytes after gzip, as docs/internals/performance.md gives them. They are measurements, not goals. */
const BASELINE: Record<string, Record<string, number>> = {
  tepui: { esbuild: 251, vite: 242 },
  'tepui/webgpu': { esbuild: 183, vite: 176 },
};

/** A size that strays further from its baseline, either way, means that the baseline and the manual are out of date. */
const TOLERANCE = 0.05;

const project = scratchFolder();
install(project, []);

const BUNDLERS: Record<string, (input: string) => Promise<string>> = {
  async esbuild(input) {
    const settings = { bundle: true, minify: true, format: 'esm', write: false } as const;
    const { outputFiles, warnings } = await esbuild.build({ entryPoints: [input], ...settings });
    assert.equal(warnings.length, 0, 'esbuild warns');
    return outputFiles[0].text;
  },
  async vite(input) {
    const build = { write: false, rolldownOptions: { input, preserveEntrySignatures: 'strict' } } as const;
    const result = await vite.build({ root: project, configFile: false, logLevel: 'error', build });
    return (result as vite.Rollup.RollupOutput).output[0].code;
  },
};

const score = new Score();
for (const [entry, baselines] of Object.entries(BASELINE)) {
  const input = join(project, 'main.js');
  writeFileSync(input, `export * from '${entry}';`);
  for (const [name, bundle] of Object.entries(BUNDLERS)) {
    await score.check(`${entry} by ${name}`, async () => {
      const size = gzipSync(await bundle(input), { level: 9 }).length / 1000;
      console.log(`${entry} by ${name}: ${size.toFixed(1)} kB gzipped`);
      assert(Math.abs(size / baselines[name] - 1) <= TOLERANCE, `the baseline is ${baselines[name]} kB`);
    });
  }
}
score.finish('bundle size');
