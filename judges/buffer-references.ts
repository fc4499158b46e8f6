/**
 * Shaders with buffer references must leave the same words on lavapipe as glslang's unoptimized build does, whether
 * tepui reads their GLSL or that build. They are those in `vulkan/references/`, and random programs.
 *
 *     npx tsx judges/buffer-references.ts --from 5000 --count 100
 *     npx tsx judges/buffer-references.ts --show 17
 */
import { deepStrictEqual, fail, ok } from 'node:assert';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import type { CompileOptions } from '../src/index.js';
import { randomNumbers } from '../test/support/random-program.js';
import { referenceProgram } from '../test/support/random-programs/references.js';
import { indented } from '../test/support/random-programs/tree.js';
import { compile } from './packed.js';
import { installed, Score } from './setup.js';
import { glslang, readWords } from './vulkan/glslang.js';
import { VulkanProcess } from './vulkan/run-compute.js';
import { validateSpirv } from './vulkan/spirv-val.js';

const FOLDER = 'judges/vulkan/references';
const WORDS = 64;

const { values: flags } = parseArgs({
  options: {
    from: { type: 'string', default: '0' },
    count: { type: 'string' },
    show: { type: 'string' },
    slice: { type: 'boolean' },
  },
});

interface Way {
  readonly from: 'glsl' | 'spirv';
  readonly options: CompileOptions & { vulkan: NonNullable<CompileOptions['vulkan']> };
}

const WAYS: Record<string, Way> = {
  GLSL: { from: 'glsl', options: { vulkan: '1.3' } },
  'SPIR-V': { from: 'spirv', options: { vulkan: '1.2' } },
  'GLSL, unoptimized': { from: 'glsl', options: { vulkan: '1.1', optimize: false } },
  'GLSL, inlined': { from: 'glsl', options: { vulkan: '1.1', inline: 'all' } },
  'SPIR-V, unoptimized': { from: 'spirv', options: { vulkan: '1.3', optimize: false } },
};

const score = new Score();
const driver = new VulkanProcess();
const scratch = mkdtempSync(join(tmpdir(), 'tepui-references-'));
/** What tepui wrote, for each version of Vulkan. */
const written = new Map<string, Map<string, Uint32Array>>();

function assembled(file: string): Uint32Array {
  const output = join(scratch, 'assembled.spv');
  execFileSync(installed('bin/spirv-as'), ['--target-env', 'vulkan1.2', file, '-o', output]);
  return readWords(output);
}

async function compare(name: string, file: string, seed: number, ways: readonly string[]): Promise<void> {
  const isGlsl = file.endsWith('.comp');
  const theirs = isGlsl ? glslang(file, '1.2') : assembled(file);
  const below = randomNumbers(seed);
  const input = Uint32Array.from({ length: 16 }, () => below(1000));
  const run = (code: Uint32Array) => driver.run({ code, input, outputWords: WORDS, addressWords: 2 * WORDS });
  let expected: Uint32Array | undefined;
  for (const way of ways) {
    const { from, options } = WAYS[way];
    if (from === 'glsl' && !isGlsl) continue;
    await score.check(`${name}, ${way}`, async () => {
      expected ??= await run(theirs).catch((error) => fail(`with the original, ${error.message}`));
      ok(expected.some(Boolean), 'the shader writes nothing');
      const source = from === 'glsl' ? readFileSync(file, 'utf8') : theirs;
      const { code } = compile(source, { ...options, stage: 'compute', target: 'spirv' });
      written.set(options.vulkan, (written.get(options.vulkan) ?? new Map()).set(`${name}, ${way}`, code));
      deepStrictEqual(await run(code), expected);
    });
  }
}

async function judge(): Promise<void> {
  const ways = Object.keys(WAYS);
  for (const name of readdirSync(FOLDER))
    await compare(name, join(FOLDER, name), 1, flags.slice ? ways.slice(0, 2) : ways);
  const first = Number(flags.from);
  for (let seed = first; seed < first + Number(flags.count ?? (flags.slice ? 2 : 100)); seed++) {
    const file = join(scratch, 'random.comp');
    writeFileSync(file, referenceProgram(seed));
    await compare(`seed ${seed}`, file, seed, [ways[0], ways[1 + ((seed % 5) % 4)]]);
  }
  for (const [vulkan, modules] of written)
    await score.check(`spirv-val for Vulkan ${vulkan}`, () => deepStrictEqual([...validateSpirv(modules, vulkan)], []));
  score.finish('buffer-references');
}

try {
  if (flags.show === undefined) await judge();
  else console.log(indented(referenceProgram(Number(flags.show))));
} finally {
  driver.close();
  rmSync(scratch, { recursive: true });
}
