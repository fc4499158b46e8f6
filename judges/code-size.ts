/**
 * The bench sets as tepui leaves them beside `spirv-opt -O`: instructions in function bodies, and for the compute
 * shaders the instructions that RADV makes of those. `--list` prints each shader, and `--slice` takes every fourth.
 * The corpus of modern Vulkan must meet its bar in the mean and in the total, since its many small tests weigh on the mean.
 */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compile } from './packed.js';
import { type CorpusFile, corpus, GLSLC_FLAGS, installed, Score, vulkanCorpus } from './setup.js';
import { bodyInstructions, bytesOf, differences, geometricMean, type Pair, sourceOf, summary } from './sizes.js';
import { glslang } from './vulkan/glslang.js';
import { radv } from './vulkan/radv.js';

const MOST_INSTRUCTIONS = { glsl: 0.81, spirv: 0.88 };
const MOST_IN_MODERN_VULKAN = 0.9;
const MOST_ON_RADV = 1.01;
/** It takes minutes over a shader whose loops ask to be unrolled to thousands of trips. */
const RADV_SECONDS = 20;

const folder = mkdtempSync(join(tmpdir(), 'tepui-size-'));
const isSlice = process.argv.includes('--slice');
const [plain, optimized] = [join(folder, 'plain.spv'), join(folder, 'optimized.spv')];
const isTaken = (_: unknown, i: number): boolean => i % 4 === 0 || !isSlice;
const score = new Score();

function bySpirvOpt({ file, language, dialect }: CorpusFile): Uint8Array {
  if (language === 'glsl')
    execFileSync(installed('bin/glslc'), ['-w', ...GLSLC_FLAGS[dialect], file, '-o', plain], { stdio: 'pipe' });
  return optimizedFrom(language === 'glsl' ? plain : file);
}

function optimizedFrom(input: string): Uint8Array {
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

async function judgeModernVulkan(): Promise<void> {
  const sets = { glsl: [] as Pair[], spirv: [] as Pair[] };
  // Most of glslang's tests are a few instructions that neither optimizer can change, so a slice leaves them out.
  const shaders = vulkanCorpus().filter(({ path }, i) => !isSlice || (i % 4 === 0 && !path.startsWith('glslang/')));
  for (const { path, file, stage } of shaders) {
    const module = glslang(file, '1.3');
    writeFileSync(plain, module);
    const before = bodyInstructions(optimizedFrom(plain));
    for (const language of ['glsl', 'spirv'] as const) {
      const source = language === 'glsl' ? readFileSync(file, 'utf8') : module;
      const { code } = compile(source, { stage, target: 'spirv', vulkan: '1.3', inline: 'all' });
      sets[language].push({ path, before, after: bodyInstructions(bytesOf(code)) });
    }
  }
  for (const [language, pairs] of Object.entries(sets)) {
    await judge(`modern Vulkan from ${language}`, pairs, MOST_IN_MODERN_VULKAN);
    const excess = pairs.reduce((sum, { before, after }) => sum + after - MOST_IN_MODERN_VULKAN * before, 0);
    await score.check(`the total from ${language}`, () => assert(excess <= 0, `it is over ${MOST_IN_MODERN_VULKAN}`));
  }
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
  await judgeModernVulkan();
} finally {
  rmSync(folder, { recursive: true });
}
score.finish('code size');
