/** How large the packed package's entries are once a user's bundler has minified them. */
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { Baseline } from './baseline.js';
import { install, scratchFolder } from './packed.js';
import { Score } from './setup.js';

const ENTRIES = ['tepui', 'tepui/webgpu', 'tepui/wgsl-to-glsl'];

/** Kilobytes by which a size may stray from its baseline, since zlib's output depends on its version. */
const TOLERANCE = 1;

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

const [baseline, score] = [new Baseline('bundle-size'), new Score()];
for (const entry of ENTRIES) {
  const input = join(project, 'main.js');
  writeFileSync(input, `export * from '${entry}';`);
  for (const [name, bundle] of Object.entries(BUNDLERS)) {
    await score.check(`${entry} by ${name}`, async () => {
      const size = gzipSync(await bundle(input), { level: 9 }).length / 1000;
      console.log(`${entry} by ${name}: ${size.toFixed(1)} kB gzipped`);
      baseline.hold(`${entry} by ${name}`, [size.toFixed(1)], ([old]) => Math.abs(size - Number(old)) <= TOLERANCE);
    });
  }
}
baseline.close();
score.finish('bundle size');
