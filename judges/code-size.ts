/**
 * The bench sets as tepui leaves them beside `spirv-opt -O`: instructions in function bodies, and for the compute
 * shaders the instructions that RADV makes of those. `--list` prints each shader, and `--slice` takes every fourth.
 */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compile } from './packed.js';
import { type CorpusFile, corpus, GLSLC_FLAGS, installed, Score } from './setup.js';
import { bodyInstructions, bytesOf, differences, geometricMean, type Pair, sourceOf, summary } from './sizes.js';
import { radv } from './vulkan/radv.js';

const MOST_INSTRUCTIONS = { glsl: 0.81, spirv: 0.88 };
const MOST_ON_RADV = 1.01;
/** It takes minutes over a shader whose loops ask to be unrolled to thousands of trips. */
const RADV_SECONDS = 20;

const folder = mkdtempSync(join(tmpdir(), 'tepui-size-'));
const isTaken = (_: CorpusFile, i: number): boolean => i % 4 === 0 || !process.argv.includes('--slice');
const score = new Score();

function bySpirvOpt({ file, language, dialect }: CorpusFile): Uint8Array {
  const [plain, optimized] = [join(folder, 'plain.spv'), join(folder, 'optimized.spv')];
  if (language === 'glsl')
    execFileSync(installed('bin/glslc'), ['-w', ...GLSLC_FLAGS[dialect], file, '-o', plain], { stdio: 'pipe' });
  const input = language === 'glsl' ? plain : file;
  execFileSync(installed('bin/spirv-opt'), ['-O', '--skip-validation', input, '-o', optimized]);
  return readFileSync(optimized);
}

async function judge(title: string, pairs: Pair[], most: number): Promise<void> {
  if (process.argv.includes('--list')) console.log(differences(pairs).join('\n'));
  console.log(`${title}: ${summary(pairs)}`);
  await score.check(title, () => {
    if (!(geometricMean(pairs) <= most)) throw new Error(`the mean is over ${most}`);
  });
}

try {
  const onRadv = radv(folder);
  const machine: Pair[] = [];
  for (const language of ['glsl', 'spirv'] as const) {
    const pairs: Pair[] = [];
    for (const shader of corpus(language)
      .filter(({ bench }) => bench)
      .filter(isTaken)) {
      const { path, stage } = shader;
      const theirs = bySpirvOpt(shader);
      const ours = bytesOf(compile(sourceOf(shader), { stage, target: 'spirv', inline: 'all' }).code);
      pairs.push({ path, before: bodyInstructions(theirs), after: bodyInstructions(ours) });
      const before = stage === 'compute' ? onRadv(theirs, RADV_SECONDS) : undefined;
      if (before) machine.push({ path, before, after: onRadv(ours, 10 * RADV_SECONDS) ?? Number.NaN });
      else if (stage === 'compute') console.log(`RADV does not compile spirv-opt's ${path} in ${RADV_SECONDS} s`);
    }
    await judge(`from ${language}`, pairs, MOST_INSTRUCTIONS[language]);
  }
  await judge('on RADV', machine, MOST_ON_RADV);
} finally {
  rmSync(folder, { recursive: true });
}
score.finish('code size');
