/**
 * Compares the working tree with another revision on the `web` shaders of the corpus, shader by shader. It is
 * no verdict on a release: it looks inside two checkouts, and takes both compilers from their src/.
 *
 *   npm run report -- [REVISION]
 */
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { compile } from '../src/index.js';
import { type CorpusFile, corpus } from './setup.js';
import { bodyInstructions, bytesOf, differences, type Pair, sourceOf, summary, tokenCount } from './sizes.js';

type Compile = typeof compile;

const MEASURES: Record<string, (using: Compile, shader: CorpusFile) => number> = {
  'SPIR-V instructions': (using, shader) =>
    bodyInstructions(bytesOf(using(sourceOf(shader), { stage: shader.stage, target: 'spirv', inline: 'all' }).code)),
  'WGSL tokens': (using, shader) => tokenCount(using(sourceOf(shader), { stage: shader.stage }).code),
};

/** It is built under node_modules, where it finds its dependencies. */
async function compilerAt(revision: string): Promise<Compile> {
  mkdirSync('node_modules/.cache', { recursive: true });
  const folder = mkdtempSync(resolve('node_modules/.cache/report-'));
  try {
    const input = execFileSync('git', ['archive', revision, 'src'], { maxBuffer: 2 ** 28 });
    execFileSync('tar', ['-x', '-C', folder], { input });
    const outfile = join(folder, 'index.mjs');
    await build({ entryPoints: [join(folder, 'src/index.ts')], outfile, bundle: true, format: 'esm' });
    return (await import(pathToFileURL(outfile).href)).compile;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function attempt(measure: () => number): number | Error {
  try {
    return measure();
  } catch (error) {
    return error as Error;
  }
}

const earlier = await compilerAt(process.argv[2] ?? 'HEAD');
const shaders = [...corpus('glsl'), ...corpus('spirv')].filter(({ web }) => web);
for (const [title, measure] of Object.entries(MEASURES)) {
  const pairs: Pair[] = [];
  for (const shader of shaders) {
    const [before, after] = [earlier, compile].map((using) => attempt(() => measure(using, shader)));
    if (typeof before === 'number' && typeof after === 'number') pairs.push({ path: shader.path, before, after });
    else if (typeof after === 'number') console.log(`gained ${shader.path}`);
    else if (typeof before === 'number') {
      console.log(`LOST ${shader.path}: ${after.message}`);
      process.exitCode = 1;
    }
  }
  console.log([...differences(pairs), `${title}: ${summary(pairs)}\n`].join('\n'));
}
